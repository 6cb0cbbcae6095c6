#pragma once

#include "grammar.h"

namespace covey::test {

/// The parts of a random scenario that concern links. Its texts are patterns of the grammar, and are empty unless kinds
/// of link have been chosen. Species of agents are numbered from 0.
class NetworkWords {
 public:
  explicit NetworkWords(Grammar& grammar) : g_(grammar) {}

  void choose_kinds(int species);
  bool is_used() const { return !kinds_.empty(); }

  void define_world_names();
  /// Gives the senses by links of a species, and adds them and what they give to the grammar, which has `<sense>`.
  std::string define_senses(int species);
  /// The keys `link` and `unlink` of a rule; and a whole rule, but for its header, that makes links early.
  std::string rule_keys(int species) const;
  std::string first_rule(int species) const;

  /// The tables `links` and `maps`. Edge lists name only species whose `counts` are known.
  std::string tables(const std::vector<int>& counts) const;

 private:
  struct Kind {
    std::string name;
    int from = 0, to = 0;
    bool directed = false;
  };

  std::vector<Kind> kinds_of(int species) const;
  std::string action(const std::vector<Kind>& kinds, bool makes) const;
  std::string edge_list(const Kind& kind, const std::vector<int>& counts) const;

  Grammar& g_;
  std::vector<Kind> kinds_;
};

}  // namespace covey::test
