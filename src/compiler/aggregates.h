#pragma once

#include "compiler/context.h"

// Lowers senses, and reductions over a sense or a species.
namespace covey::detail {

/// Each agent of these species in turn, as `other`.
Neighbour any_neighbour(Context& context, const std::vector<int>& species);
const Sense& lower_sense(Context& context, int species, const SenseSpec& written);

/// Combines a term over the neighbours in a sense.
Scalar aggregate(Context& context, const Sense& over, Combine how, Scalar term);
/// Has a job list the neighbours, but no walls, of the agents for which `guard` holds. `where` is checked, if it is
/// given.
ListId list_neighbours(Context& context, JobId job, const Sense& over, Scalar guard, const FormulaPtr& where);

/// The same for all agents, and with the walls.
ListId list_with_walls(Context& context, JobId job, const Sense& over);
/// As `list_neighbours`, with the value of a pair formula for each, which must be finite.
ListId list_values(Context& context, JobId job, const Sense& over, Scalar guard, Scalar value,
                   const FormulaPtr& formula);

/// A reduction of a value that each member has, or of none. `q` is that of a quantile.
Typed global_reduction(Context& context, GlobalReduction::Kind kind, int species,
                       const std::optional<Typed>& of_member = {}, std::optional<Scalar> q = {}, const Expr& at = {});
/// `groups` or `largest_group`.
Typed group_reduction(Context& context, GlobalReduction::Kind kind, int species, Scalar link_distance);
/// A world formula's value, as it is when the reductions are made, though it reads cells that change later.
Typed held_value(Context& context, const Typed& value);

}  // namespace covey::detail
