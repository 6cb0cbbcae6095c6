#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/workers.h"
#include "space/column_geometry.h"

namespace covey::detail {

/// Coordinate compression: maps each axis onto a shorter one, from 0, by cutting out the long stretches that hold no
/// point. The order of coordinates is kept, so a box maps to a box.
class CompressedAxes {
 public:
  /// Keeps up to `gap` of each empty stretch, so that crowds on separate spots stay apart.
  CompressedAxes(const Points& points, const Box& bounds, double gap, Workers& workers);

  double along(int axis, double at) const {
    const Stretch& stretch = stretches_[axis][parts_.along(axis, at)];
    return stretch.start + (std::min(std::max(at, stretch.low), stretch.high) - stretch.low);
  }
  template <int Dimensions>
  Box of(const Box& box) const {
    return {{along(0, box.low.x), along(1, box.low.y), Dimensions == 3 ? along(2, box.low.z) : 0},
            {along(0, box.high.x), along(1, box.high.y), Dimensions == 3 ? along(2, box.high.z) : 0}};
  }
  /// `along` for many coordinates, which must be those of points given to the constructor.
  void apply(int axis, std::span<const double> from, double* to) const;
  Vec extent() const { return extent_; }

 private:
  /// Each axis is divided into equal parts. This is the range of the points in one part.
  struct Stretch {
    double low = infinity, high = -infinity;
    /// What `low` maps to.
    double start = 0;
  };
  using Stretches = std::array<std::vector<Stretch>, 3>;

  CellLayout parts_;
  Stretches stretches_;
  Vec extent_;
};

}  // namespace covey::detail
