#pragma once

#include <cstdint>
#include <map>

#include "covey/sweep.h"
#include "plot/figure.h"

namespace covey::detail {

/// Draws each measure, and each count that differs between runs: against one key as a curve with error bars, against
/// two as a map, and against more as one cloud of points for each. `results` are by run.
Figure sweep_figure(const Sweep& sweep, const std::map<std::int64_t, RunResult>& results);

}  // namespace covey::detail
