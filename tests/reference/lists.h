#pragma once

#include "grammar.h"

namespace covey::test {

/// The parts of a random scenario that concern lists and loops. Its texts are patterns of the grammar, and are empty
/// unless it is used. Every index is in range where it is used, and every stored number is bounded.
class ListWords {
 public:
  ListWords(Grammar& grammar, bool is_used) : g_(grammar), is_used_(is_used) {}

  /// Adds what may stand in any formula, and gives the parameters on which that rests, to follow others.
  std::string define_world_names(int dimensions);
  std::string functions() const;
  /// Adds an agent's own lists; then loops over senses and aggregates over species inside loops, and gives `let`s.
  void define_fields();
  std::string define_rule_names();

  /// Keys to follow others in `vars`, in `set`, in a birth's `vars`, and in a meal's `set` and `set_other`.
  std::string variables(bool with_rare) const;
  std::string assignments() const;
  std::string heirlooms() const;
  std::string meal_of_eater() const;
  std::string meal_of_prey() const;

  std::string measures() const;
  Grammar::Patterns planned_changes() const;

 private:
  std::string if_used(const std::string& pattern) const { return is_used_ ? pattern : ""; }
  void define_loop_variables();

  Grammar& g_;
  bool is_used_;
};

}  // namespace covey::test
