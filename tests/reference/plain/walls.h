#pragma once

#include <vector>

#include "covey/geometry.h"

namespace covey::plain {

/// The point of each wall that is nearest to `from`, in the order of their numbers.
std::vector<Vec> nearest_points_of_walls(const Geometry& world, Vec from);

}  // namespace covey::plain
