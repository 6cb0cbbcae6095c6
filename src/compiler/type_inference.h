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

  Type of_parameter(std::size_t index);
  /// By its first value in the first species that has it.
  Type of_variable(const std::string& name);
  /// By the first value that is sent with it and is not passed on from another event; or else by the first that is.
  Type of_event(const std::string& name);

 private:
  struct Scope : ExprScope {
    /// The event that the rule waits for.
    const Name* event = nullptr;
  };

  Type of_definition(const Formula& formula, const Scope& scope);
  Type of(const Expr& expr, const Scope& scope);
  Type of_name(const Expr& expr, const Scope& scope);
  Type of_field(const Expr& expr, const Scope& scope);
  Type of_call(const Expr& call, const Scope& scope);
  /// The type that all share, or else number.
  Type common(const Expr& a, const Expr& b, const Scope& scope);

  const Symbols& symbols_;
  Expansion expansion_;
  NeedsAnalysis needs_;
  std::map<std::tuple<const Formula*, std::optional<int>, const Name*>, Type> definitions_;
  std::map<std::string, Type> events_;
};

}  // namespace covey::detail
