#pragma once

#include <map>
#include <tuple>

#include "compiler/needs.h"

namespace covey::detail {

/// Finds the types of parameters, variables and events from their formulas. It reports no mistake of type or name: a
/// formula that has one gets some type, and lowering then refuses it.
class TypeInference {
 public:
  /// Reads the names of `symbols`, and none of its types.
  explicit TypeInference(const Symbols& symbols) : symbols_(symbols), needs_(symbols, expansion_) {}

  Type of_parameter(std::size_t index) { return of_world_formula(*symbols_.spec.parameters[index].formula); }
  Type of_world_formula(const Formula& formula) { return of_definition(formula, {}).outer(); }
  /// By its first value in the first species that has it.
  Type of_variable(const std::string& name) { return of_first_value(name).outer(); }
  /// By the first value that is sent with it and is not passed on from another event; or else by the first that is.
  Type of_event(const std::string& name);

 private:
  /// A type, inside so many lists.
  struct Inferred {
    Type type = Type::number;
    int lists = 0;

    Type outer() const { return lists > 0 ? Type::list : type; }
    /// Of a list's or a vector's items.
    Inferred inner() const { return lists > 0 ? Inferred{type, lists - 1} : Inferred{}; }
  };

  struct Scope : ExprScope {
    /// The event that the rule waits for.
    const Name* event = nullptr;
  };

  struct LoopVariable {
    std::string_view name;
    const CallFrame* frame = nullptr;
    Inferred type;
  };

  Inferred of_first_value(const std::string& variable);
  Inferred of_definition(const Formula& formula, const Scope& scope);
  Inferred of(const Expr& expr, const Scope& scope);
  Inferred of_name(const Expr& expr, const Scope& scope);
  Inferred of_field(const Expr& expr, const Scope& scope);
  Inferred of_call(const Expr& call, const Scope& scope);
  /// Nothing unless it combines the items of a list or the passes of a generator.
  std::optional<Inferred> of_call_on_items(const Expr& call, const Scope& scope);
  Inferred of_literal(const Expr& literal, const Scope& scope);
  /// Of what each pass of a comprehension or a generator gives.
  Inferred of_pass(const Expr& loop, const Scope& scope);
  /// That of the first, but numbers where truth values stand beside others.
  Inferred common(const Expr& a, const Expr& b, const Scope& scope);

  const Symbols& symbols_;
  Expansion expansion_;
  NeedsAnalysis needs_;
  std::map<std::tuple<const Formula*, std::optional<int>, const Name*>, Inferred> definitions_;
  std::map<std::string, Type> events_;
  /// Those of the loops under way, the innermost last.
  std::vector<LoopVariable> loop_variables_;
};

}  // namespace covey::detail
