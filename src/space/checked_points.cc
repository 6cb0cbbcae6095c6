#include "space/checked_points.h"

#include <fmt/format.h>

#include "covey/error.h"
#include "space/box.h"

namespace covey::detail {

std::vector<Vec> checked_points(std::span<const Vec> points, Vec period) {
  if (!is_finite(period) || period.x < 0 || period.y < 0 || period.z < 0) {
    throw InputError("a period must be finite and not negative");
  }
  std::vector<Vec> checked;
  checked.reserve(points.size());
  for (const Vec& point : points) {
    if (!is_finite(point)) throw InputError(fmt::format("point {} is not finite", checked.size()));
    checked.push_back(wrapped(point, period));
  }
  return checked;
}

}  // namespace covey::detail
