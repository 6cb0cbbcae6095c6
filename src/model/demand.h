#pragma once

#include <functional>
#include <map>
#include <span>

#include "formula/algebra.h"

namespace covey::detail {

/// For each term under `outputs` that `is_wanted` accepts, a truth value that holds wherever an output uses it: a term
/// in a branch that an agent does not choose is not used. It may hold in more places than that, but never in fewer.
std::map<Ref, Scalar> demand_for(Graph& graph, std::span<const Ref> outputs, const std::function<bool(Ref)>& is_wanted);

}  // namespace covey::detail
