#pragma once

#include <span>
#include <vector>

#include "covey/geometry.h"

namespace covey::detail {

/// A user's points, wrapped into the period. Throws `InputError` for a point or a period that cannot be used.
std::vector<Vec> checked_points(std::span<const Vec> points, Vec period);

}  // namespace covey::detail
