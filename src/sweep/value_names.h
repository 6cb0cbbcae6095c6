#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "covey/scenario.h"

// The runs of an experiment share one table, though a list measure may be longer in some than in others.
namespace covey::detail {

/// The columns of a measures file, after `step` and `time`.
std::vector<std::string> value_names_of(const Scenario& scenario);

/// Adds the items of this scenario's list measures that the table lacks.
void widen_for(const Scenario& scenario, std::vector<std::string>& table);

/// The place in the table of each of the scenario's values. Nothing unless they are the table's, but for shorter lists.
std::optional<std::vector<std::size_t>> places_in(const std::vector<std::string>& table, const Scenario& scenario);

}  // namespace covey::detail
