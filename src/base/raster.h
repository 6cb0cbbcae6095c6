#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace covey::detail {

struct RasterShape {
  std::size_t columns = 0, rows = 0;

  friend bool operator==(const RasterShape&, const RasterShape&) = default;
};

/// The numbers of a map or a picture, row by row from the top. NaN stands where it has no data.
struct Raster {
  RasterShape shape;
  /// Its readers are told which shape is wanted, and leave this empty for any other.
  std::vector<double> values;
};

/// A pixel's number in a map. The weights are those of ITU-R 601, and a transparent pixel has no data.
constexpr double grey_level(int red, int green, int blue, int opacity) {
  return opacity == 0 ? std::numeric_limits<double>::quiet_NaN() : (299 * red + 587 * green + 114 * blue) / 1000.0;
}

}  // namespace covey::detail
