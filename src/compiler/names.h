#pragma once

#include "compiler/context.h"

// Lowers what a name stands for.
namespace covey::detail {

Typed lower_name(Context& context, const Expr& name, const Scope& scope);
/// Lowers the formula of a name once for each scope that it can tell apart.
Typed lower_definition(Context& context, const FormulaPtr& formula, const Name& name, const Scope& scope);
Typed lower_let(Context& context, const Definition& let, const Scope& scope);
Typed lower_parameter(Context& context, std::size_t index);
Typed lower_measure(Context& context, std::size_t index);
Typed lower_defined_call(Context& context, const FunctionSpec& function, const Expr& call, const Scope& scope);

/// Carries a value about the neighbour `outer` into the aggregates that have been entered since, up to that of `inner`.
Typed carried_inward(const Graph& graph, Typed value, const Expr& written, const Neighbour* inner,
                     const Neighbour* outer);

/// What an agent hears of an event in this step: a mask, the sender's id, and the value's three parts.
std::vector<Scalar> hearing(Context& context, EventId event);
/// `event.sender` or `event.value`.
Typed lower_event_part(Context& context, const Expr& expr, const Scope& scope);

/// The scope of the world's size, its obstacles and the keys of `[run]`.
inline Scope world_shape_scope() { return {.before_agents = true, .before_obstacles = true}; }
Scalar time_step(Context& context);
Vector world_size(Context& context);
Vector world_center(Context& context);

}  // namespace covey::detail
