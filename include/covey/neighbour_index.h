#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "covey/geometry.h"

namespace covey {

namespace detail {
class Tree;
}

/// Finds neighbours among a host's own points, however they are spread. It keeps a copy of them, never changes, and may
/// be asked from many threads. A point that stands at the centre of a search is found too.
class NeighbourIndex {
 public:
  struct Neighbour {
    /// The point's index in the list given to the constructor.
    std::size_t index = 0;
    Vec offset;
    double distance = 0;
  };

  /// `period` is the side of a wrapped world along each axis, or 0 for an axis that does not wrap.
  /// Throws `InputError` for a point that is not finite.
  explicit NeighbourIndex(std::span<const Vec> points, Vec period = {});

  /// Every point with `distance <= radius`, once, at its nearest image, in order of index.
  std::vector<Neighbour> within(Vec centre, double radius) const;
  /// The `k` nearest within `radius`, nearest first; a tie goes to the lower index.
  std::vector<Neighbour> nearest(Vec centre, std::size_t k,
                                 double radius = std::numeric_limits<double>::infinity()) const;

 private:
  std::vector<Vec> points_;
  std::shared_ptr<const detail::Tree> tree_;
};

}  // namespace covey
