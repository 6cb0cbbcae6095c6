#pragma once

#include <vector>

#include "formula/program.h"
#include "plan/filter_term.h"

namespace covey::detail {

/// The terms of a filter, down to the inputs of the program that computes it.
std::vector<FilterTerm> filter_terms(const Graph& graph, Ref filter, const Program& program);

}  // namespace covey::detail
