#pragma once

#include <functional>
#include <map>
#include <span>

#include "compiler/ir.h"

namespace covey::detail {

/// Conditions, ascending, each with the truth value that it must have.
using Branches = std::vector<std::pair<Ref, bool>>;
/// The rows that need a term: those that take any one of these. It may name more rows than need it, but never fewer.
using Demand = std::vector<Branches>;

/// The demand of each term under `roots` that `is_wanted` accepts. It follows from the roots' guards, and from the
/// conditions of the `select`s on the way down.
std::map<Ref, Demand> demand_for(const Graph& graph, std::span<const Guarded> roots,
                                 const std::function<bool(Ref)>& is_wanted);

/// The mask of those rows. A condition that is NaN counts as taken either way.
Ref mask_of(Graph& graph, const Demand& demand, const std::function<bool(Ref)>& is_never_nan = {});

/// Widens a demand by one more case.
void add_case(Demand& demand, const Branches& added);

}  // namespace covey::detail
