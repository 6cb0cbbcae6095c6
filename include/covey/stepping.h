#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "covey/simulation.h"

namespace covey {

/// Why a run stopped: it reached its last step, its `run.until` held, its host stopped it, or it came to an error.
enum class Ending : std::uint8_t { steps, until, interrupted, failed };

/// The word that tables and summaries have under `stopped`.
std::string_view name_of(Ending ending);

/// Either may be empty.
struct StepHooks {
  /// Asked before each step; true interrupts the run.
  std::function<bool()> stop;
  std::function<void()> after_step;
};

struct Stepped {
  Ending ending = Ending::steps;
  /// On the clock, without the time in `after_step`.
  double seconds = 0;
};

/// Steps until `steps_done()` is `last_step`, or the run ends earlier. An error is thrown, not given as `failed`.
Stepped step_to(Simulation& simulation, std::int64_t last_step, const StepHooks& hooks = {});

}  // namespace covey
