#pragma once

#include <functional>

#include "compiler/context.h"

// Lowers agents as values, and their fields. `at` is what a refusal points to.
namespace covey::detail {

/// A column of the agent in scope, with the changes that its rules have made so far.
Scalar own_column(Context& context, const Scope& scope, ColumnId column, const Expr& at = {});
Vector own_vector(Context& context, const Scope& scope, ColumnId first, const Expr& at = {});
/// Formulas that are lowered from now on see this value.
void change(Context& context, AgentValues& agent, ColumnId first, const Typed& value);

/// The arguments of a service that reads others, and after them any that tell the engine who reads. See
/// `scan_argument`.
std::vector<Scalar> with_reader(Context& context, std::vector<Scalar> args);

Typed self_of(Context& context, const Scope& scope);
Typed no_agent(Context& context);
Typed agent_with_id(Context& context, Scalar id);
Typed agent_with_handle(Context& context, Scalar handle, const SpeciesSet& may_be);
/// A mask.
Scalar is_wall(const Typed& agent);
/// Nobody in place of a wall.
Typed unless_wall(Context& context, const Typed& agent);
/// The id of an agent that may be a wall, from the one that it has otherwise.
Scalar id_with_walls(const Typed& agent, Scalar otherwise);

/// `name` is a built-in field, or a variable of some species.
Typed field_of(Context& context, const Typed& agent, const std::string& name, const Scope& scope, const Expr& at);
/// Of a newborn's variable: the value that it was given, or else its formula's.
Typed first_value(Context& context, const std::string& name, AgentValues& newborn);

/// A mask. `state` may be a group.
Scalar is_in_state(Context& context, const Typed& agent, const std::string& state, const Scope& scope,
                   const Expr& at = {});
/// What `number_of` gives for the state that a formula such as `a if id < 5 else b` chooses.
Scalar state_choice(Context& context, const FormulaPtr& formula, const Scope& scope,
                    const std::function<double(const Name&)>& number_of);

/// A point itself, or an agent's position. Refuses any other value.
Vector place_of(Context& context, const Typed& value, const Scope& scope, const Expr& written);
/// To the nearest image, where the edges wrap.
Vector shortest_offset(Context& context, const Vector& from, const Vector& to);
/// The direction to the neighbour. Of two on one spot, it is along x, and opposite for the two.
Vector toward_other(Context& context, const Scope& scope, const Expr& at);

}  // namespace covey::detail
