#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "covey/geometry.h"

namespace covey {

/// The measures of one frame that `covey measure` writes, from `count` on.
struct FrameMeasures {
  struct Motion {
    double polarization = 0, milling = 0, speed = 0;
  };

  /// The side of a wrapped world along each axis, or 0.
  Vec period;
  /// Adds the columns `groups` and `largest_group`.
  std::optional<double> link_distance;
  /// Calls the speed `speed_per_frame`.
  bool per_frame = false;

  /// docs/measures.md defines them.
  std::vector<std::string> names() const;
  /// NaN for a value that the frame cannot give. There is a velocity for each position, NaN where it is unknown.
  std::vector<double> values(std::span<const Vec> positions, std::span<const Vec> velocities) const;
  /// The three of those values that come from the velocities, which need no search for neighbours.
  Motion motion(std::span<const Vec> positions, std::span<const Vec> velocities) const;
};

}  // namespace covey
