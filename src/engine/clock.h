#pragma once

#include <cstdint>

#include "base/fraction.h"

namespace covey::detail {

/// Turns steps into time. It counts from the last change of `dt`, so that it gathers no rounding.
class Clock {
 public:
  Clock() = default;
  /// `time` is that of `step`, from which on each step takes `dt`.
  Clock(std::int64_t step, double time, double dt)
      : epoch_step_(step), epoch_time_(time), epoch_(fraction_of(time)), dt_(fraction_of(dt)) {}

  std::int64_t epoch_step() const { return epoch_step_; }
  double epoch_time() const { return epoch_time_; }
  Fraction dt() const { return dt_; }

  /// The time once so many steps are done.
  double time_after(std::int64_t steps) const {
    const double since = static_cast<double>(steps - epoch_step_) * dt_.numerator;
    return (epoch_.numerator * dt_.denominator + since * epoch_.denominator) / (epoch_.denominator * dt_.denominator);
  }

 private:
  std::int64_t epoch_step_ = 0;
  double epoch_time_ = 0;
  Fraction epoch_{0, 1}, dt_;
};

}  // namespace covey::detail
