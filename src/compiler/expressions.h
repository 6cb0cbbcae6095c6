#pragma once

#include "compiler/context.h"

// Lowers syntax: operators, and the types that they take.
namespace covey::detail {

Typed lower(Context& context, const Expr& expr, const Scope& scope);
/// Lowers a formula under its own key.
Typed lower(Context& context, const FormulaPtr& formula, Scope scope);
Scalar lower_number(Context& context, const FormulaPtr& formula, const Scope& scope);
Vector lower_vector(Context& context, const FormulaPtr& formula, const Scope& scope);
/// A mask; true for an absent formula.
Scalar lower_condition(Context& context, const FormulaPtr& formula, const Scope& scope);

/// The value as that of a variable, parameter or message of `type`. `what` names that in a message.
Typed as_stored(Context& context, Typed value, Type type, const Expr& expr, const std::string& what);

}  // namespace covey::detail
