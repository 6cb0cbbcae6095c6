#pragma once

#include <array>
#include <cstdint>

#include "base/simd.h"
#include "base/workers.h"
#include "space/box.h"

namespace covey::detail {

/// Positions, one padded column for each axis.
struct Points {
  std::array<double*, 3> axes{};
  std::size_t count = 0;
  int dimensions = 2;

  Vec operator[](std::size_t at) const { return {axes[0][at], axes[1][at], dimensions == 3 ? axes[2][at] : 0}; }
  Points part(std::size_t begin, std::size_t end) const {
    return {{axes[0] + begin, axes[1] + begin, dimensions == 3 ? axes[2] + begin : nullptr}, end - begin, dimensions};
  }
};

/// A regular grid of cells, numbered along x first. A point outside it belongs to the nearest cell.
struct CellLayout {
  Vec origin, scale;
  std::array<int, 3> count{1, 1, 1};

  int along(int axis, double at) const {
    const double cell = (at - origin[axis]) * scale[axis];
    const double last = count[axis] - 1;
    return static_cast<int>(cell > 0 ? (cell < last ? cell : last) : 0);
  }
};

Box bounds_of(const Points& points, Simd simd, Workers& workers);

/// Writes each point's cell to the padded column `out`.
void find_cells(const Points& points, const CellLayout& cells, std::uint32_t* out, Simd simd, Workers& workers);

/// Adds `paths` to the points that it leaves inside `bounds` and within `radius` of their middle. Lists the others,
/// unmoved, in `strays`, and returns how many they are.
std::size_t move_within(const Points& points, const Points& paths, const Box& bounds, double radius,
                        std::uint32_t* strays, Simd simd);

}  // namespace covey::detail
