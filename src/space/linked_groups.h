#pragma once

#include <vector>

#include "covey/geometry.h"

namespace covey::detail {

/// The sizes, in no fixed order, of the groups that form when points within `link_distance` of each other are linked.
/// The points lie within the period.
std::vector<std::size_t> linked_group_sizes(std::vector<Vec> points, double link_distance, Vec period);

}  // namespace covey::detail
