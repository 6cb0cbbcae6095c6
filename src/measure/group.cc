// The measures that sum up one frame of a group in a number.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include "base/maths.h"
#include "base/sum.h"
#include "covey/error.h"
#include "covey/measure.h"
#include "covey/neighbour_index.h"
#include "measure/finite.h"
#include "space/checked_points.h"
#include "space/linked_groups.h"

namespace covey {
namespace {

/// The mean of vectors no longer than about 1. It adds whole numbers, so their order cannot matter.
class UnitMean {
 public:
  void add(Vec value) {
    sums_[0] += static_cast<std::int64_t>(value.x * scale);
    sums_[1] += static_cast<std::int64_t>(value.y * scale);
    sums_[2] += static_cast<std::int64_t>(value.z * scale);
    ++count_;
  }

  Vec mean() const {
    if (count_ == 0) return {};
    const Vec sum{static_cast<double>(sums_[0]), static_cast<double>(sums_[1]), static_cast<double>(sums_[2])};
    return sum / (scale * static_cast<double>(count_));
  }

  double order() const { return std::min(length(mean()), 1.0); }

 private:
  static constexpr double scale = 0x1p62;

  std::array<__int128, 3> sums_{};
  std::size_t count_ = 0;
};

/// The unit vector at any scale, or zero where there is none.
Vec direction_of(Vec vector) {
  const double square = dot(vector, vector);
  // Headings are unit vectors already, and the root and division would be most of the work.
  if (std::abs(square - 1) < 0x1p-50) return vector;
  if (std::isnormal(square)) return vector / std::sqrt(square);
  if (!detail::is_finite(vector) || vector == Vec{}) return {};
  return unit(vector / std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)}));
}

template <class Term>
double mean_of(std::span<const Vec> vectors, Term term) {
  if (vectors.empty()) return 0;
  std::vector<double> terms(vectors.size());
  std::ranges::transform(vectors, terms.begin(), term);
  return detail::orderless_sum(terms) / static_cast<double>(terms.size());
}

double circular_mean(std::span<const Vec> positions, int axis, double side) {
  const double to_angle = 2 * std::numbers::pi / side;
  UnitMean points;
  for (const Vec& position : positions) {
    const double angle = position[axis] * to_angle;
    if (std::isfinite(angle)) points.add({detail::maths::cos(angle), detail::maths::sin(angle)});
  }
  const Vec mean = points.mean();
  return detail::wrapped(detail::maths::atan2(mean.y, mean.x) / to_angle, side);
}

}  // namespace

double polarization(std::span<const Vec> directions) {
  UnitMean headings;
  for (const Vec& direction : directions) {
    if (const Vec heading = direction_of(direction); heading != Vec{}) headings.add(heading);
  }
  return headings.order();
}

Vec centroid(std::span<const Vec> positions, Vec period) {
  Vec center;
  for (int axis = 0; axis < 3; ++axis) {
    center[axis] = period[axis] > 0 ? circular_mean(positions, axis, period[axis])
                                    : mean_of(positions, [axis](Vec position) { return position[axis]; });
  }
  return center;
}

double milling(std::span<const Vec> positions, std::span<const Vec> directions, Vec period) {
  if (positions.size() != directions.size()) throw InputError("milling needs one direction for each position");
  const Vec center = centroid(positions, period);
  UnitMean turns;
  for (std::size_t member = 0; member < positions.size(); ++member) {
    const Vec heading = direction_of(directions[member]);
    if (heading != Vec{}) turns.add(cross(direction_of(offset_between(center, positions[member], period)), heading));
  }
  return turns.order();
}

double nearest_distance(std::span<const Vec> positions, Vec period) {
  if (positions.size() < 2) return 0;
  const NeighbourIndex index(positions, period);
  // The nearest of the two is the member itself, or another on the same spot.
  return mean_of(positions, [&](Vec position) { return index.nearest(position, 2).back().distance; });
}

std::vector<std::size_t> group_sizes(std::span<const Vec> positions, double link_distance, Vec period) {
  std::vector<std::size_t> sizes =
      detail::linked_group_sizes(detail::checked_points(positions, period), link_distance, period);
  std::ranges::sort(sizes, std::greater{});
  return sizes;
}

double extent(std::span<const Vec> positions, Vec period) {
  const Vec center = centroid(positions, period);
  return std::sqrt(mean_of(positions, [&](Vec position) {
    const Vec offset = offset_between(center, position, period);
    return dot(offset, offset);
  }));
}

double mean_speed(std::span<const Vec> velocities) {
  std::vector<Vec> known;
  std::ranges::copy_if(velocities, std::back_inserter(known), detail::is_finite);
  return mean_of(known, length);
}

}  // namespace covey
