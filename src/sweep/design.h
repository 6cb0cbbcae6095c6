#pragma once

#include <cstdint>
#include <vector>

#include "covey/sweep.h"
#include "sweep/axis.h"

namespace covey::detail {

/// Which values and which seed each run of a sweep has.
class SweepDesign {
 public:
  /// Throws `InputError`.
  SweepDesign(const Scenario& scenario, SweepSettings settings);

  const SweepSettings& settings() const { return settings_; }
  const std::vector<Axis>& axes() const { return axes_; }
  std::int64_t size() const { return size_; }
  /// For each axis, the index of the run's value.
  std::vector<std::int64_t> indices(std::int64_t run) const;
  PlannedRun planned(std::int64_t run) const;

 private:
  void read_axes();
  void count_runs();

  SweepSettings settings_;
  std::vector<Axis> axes_;
  std::int64_t size_ = 1;
};

}  // namespace covey::detail
