#pragma once

#include <algorithm>
#include <cmath>

#include "formula/operations.h"
#include "space/box.h"

namespace covey::detail {

/// Bounds on a set of values; empty until something is added.
struct Interval {
  /// Of those that are not NaN.
  double low = infinity, high = -infinity;
  bool may_be_nan = false;

  static Interval anything() { return {-infinity, infinity, true}; }
  static Interval of(double value) { return std::isnan(value) ? anything() : Interval{value, value}; }

  void add(const Interval& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    may_be_nan |= other.may_be_nan;
  }
  bool holds_zero() const { return low <= 0 && high >= 0; }
  bool is_finite() const { return low > -infinity && high < infinity; }
};

/// Interval arithmetic: bounds on what an operation's kernel gives for any arguments within theirs. No margin is needed
/// for rounding, which keeps the order of results. An operation with fewer arguments is given its first again.
Interval bounds_of(Op op, const Interval& a, const Interval& b, const Interval& c);

}  // namespace covey::detail
