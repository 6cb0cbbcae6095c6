#pragma once

#include <algorithm>
#include <cmath>

#include "formula/operations.h"
#include "space/box.h"

namespace covey::detail {

/// Bounds on a set of values; empty until something is added.
struct ValueRange {
  /// Of those that are not NaN.
  double low = infinity, high = -infinity;
  bool may_be_nan = false;

  static ValueRange anything() { return {-infinity, infinity, true}; }
  static ValueRange of(double value) { return std::isnan(value) ? anything() : ValueRange{value, value}; }

  void add(const ValueRange& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    may_be_nan |= other.may_be_nan;
  }
  bool holds_zero() const { return low <= 0 && high >= 0; }
  bool is_finite() const { return low > -infinity && high < infinity; }
};

/// Interval arithmetic: bounds on what an operation's kernel gives for any arguments within theirs. No margin is needed
/// for rounding, which keeps the order of results. An operation with fewer arguments is given its first again.
ValueRange bounds_of(Op op, const ValueRange& a, const ValueRange& b, const ValueRange& c);

}  // namespace covey::detail
