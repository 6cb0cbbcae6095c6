#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "covey/geometry.h"

namespace covey::detail {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A box along the axes; empty until something is added.
struct Box {
  Vec low{infinity, infinity, infinity};
  Vec high{-infinity, -infinity, -infinity};

  void add(Vec point) { add(Box{point, point}); }
  void add(const Box& box) {
    low = {std::min(low.x, box.low.x), std::min(low.y, box.low.y), std::min(low.z, box.low.z)};
    high = {std::max(high.x, box.high.x), std::max(high.y, box.high.y), std::max(high.z, box.high.z)};
  }
  Box grown(double margin) const { return {low - Vec{margin, margin, margin}, high + Vec{margin, margin, margin}}; }
  bool meets(const Box& box) const {
    return low.x <= box.high.x && box.low.x <= high.x && low.y <= box.high.y && box.low.y <= high.y &&
           low.z <= box.high.z && box.low.z <= high.z;
  }
  bool holds(Vec point) const { return meets({point, point}); }
  int longest_axis() const {
    const Vec side = high - low;
    return side.x >= side.y && side.x >= side.z ? 0 : side.y >= side.z ? 1 : 2;
  }
};

/// No more than the squared distance from `at` to any point of the box. With `Wraps`, both lie within the period.
template <bool Wraps>
double squared_gap(Vec at, const Box& box, Vec period) {
  const auto along = [](double from, double low, double high, double side) {
    const double direct = std::max(std::max(low - from, from - high), 0.0);
    if (!Wraps || side == 0) return direct;
    return std::min(direct, side - std::max(high - from, from - low));
  };
  const Vec gap = {along(at.x, box.low.x, box.high.x, period.x), along(at.y, box.low.y, box.high.y, period.y),
                   along(at.z, box.low.z, box.high.z, period.z)};
  return dot(gap, gap);
}

inline bool is_finite(Vec v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

/// The coordinate's image in `0 <= x < side`. A side of 0 does not wrap.
inline double wrapped(double at, double side) {
  if (side <= 0 || (at >= 0 && at < side)) return at;
  if (at < -side || at >= 2 * side) at = std::fmod(at, side);
  at += at < 0 ? side : at >= side ? -side : 0;
  // Adding the side to a tiny negative number rounds to the side itself.
  return at >= side ? 0 : at;
}

inline Vec wrapped(Vec point, Vec period) {
  return {wrapped(point.x, period.x), wrapped(point.y, period.y), wrapped(point.z, period.z)};
}

}  // namespace covey::detail
