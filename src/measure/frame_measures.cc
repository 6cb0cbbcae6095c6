#include "covey/frame_measures.h"

#include <algorithm>

#include "covey/measure.h"
#include "measure/finite.h"

namespace covey {

using detail::is_finite;
using detail::unknown;

std::vector<std::string> FrameMeasures::names() const {
  std::vector<std::string> names = {"count", "polarization", "milling", "nearest_distance", "extent"};
  names.emplace_back(per_frame ? "speed_per_frame" : "speed");
  if (link_distance) names.insert(names.end(), {"groups", "largest_group"});
  return names;
}

FrameMeasures::Motion FrameMeasures::motion(std::span<const Vec> positions, std::span<const Vec> velocities) const {
  const bool moving = std::ranges::any_of(velocities, [](Vec one) { return is_finite(one) && one != Vec{}; });
  return {.polarization = moving ? polarization(velocities) : unknown,
          .milling = moving && positions.size() > 1 ? milling(positions, velocities, period) : unknown,
          .speed = std::ranges::any_of(velocities, is_finite) ? mean_speed(velocities) : unknown};
}

std::vector<double> FrameMeasures::values(std::span<const Vec> positions, std::span<const Vec> velocities) const {
  const Motion group = motion(positions, velocities);
  std::vector<double> values = {
      static_cast<double>(positions.size()),
      group.polarization,
      group.milling,
      positions.size() > 1 ? nearest_distance(positions, period) : unknown,
      positions.empty() ? unknown : extent(positions, period),
      group.speed,
  };
  if (link_distance) {
    const std::vector<std::size_t> sizes = group_sizes(positions, *link_distance, period);
    values.push_back(static_cast<double>(sizes.size()));
    values.push_back(sizes.empty() ? unknown : static_cast<double>(sizes.front()));
  }
  return values;
}

}  // namespace covey
