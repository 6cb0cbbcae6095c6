#pragma once

#include <map>

#include "compiler/expansion.h"
#include "compiler/symbols.h"

namespace covey::detail {

/// A call of a function that is defined by a formula. An argument is written out where it is used.
struct CallFrame {
  const FunctionSpec* function = nullptr;
  /// Absent where the function is looked at apart from any call.
  const Expr* call = nullptr;
  const CallFrame* caller = nullptr;
  std::optional<int> caller_species;
};

/// Follows a function's arguments back to what the outermost caller wrote.
const Expr& written_as(const Expr& expr, const CallFrame* frame);

/// Where an expression stands, for the analyses that go by names alone.
struct ExprScope {
  std::optional<int> species;
  const CallFrame* frame = nullptr;

  NameScope names() const { return {species, frame != nullptr ? frame->function : nullptr}; }
};

/// Finds whether an expression is about a pair or an event, directly or through `let`s and functions.
class NeedsAnalysis {
 public:
  struct Needs {
    bool pair = false, event = false;
  };

  NeedsAnalysis(const Symbols& symbols, Expansion& expansion) : symbols_(symbols), expansion_(expansion) {}

  Needs of(const Expr& expr, const ExprScope& scope);
  /// Whether the source of a loop is known to be a sense.
  bool is_sense(const Expr& source, const ExprScope& scope) const;

 private:
  Needs of_name(const Expr& name, const ExprScope& scope);
  Needs of_body(const Formula& formula, const ExprScope& scope);

  const Symbols& symbols_;
  Expansion& expansion_;
  std::map<std::pair<const Formula*, std::optional<int>>, Needs> known_;
};

}  // namespace covey::detail
