#include "covey/stepping.h"

#include <array>
#include <chrono>

namespace covey {

std::string_view name_of(Ending ending) {
  return std::array{"steps", "until", "interrupted", "failed"}.at(static_cast<std::size_t>(ending));
}

Stepped step_to(Simulation& simulation, std::int64_t last_step, const StepHooks& hooks) {
  using std::chrono::steady_clock;
  steady_clock::time_point began = steady_clock::now();
  const auto ended = [&](Ending ending) {
    return Stepped{ending, std::chrono::duration<double>(steady_clock::now() - began).count()};
  };
  while (simulation.steps_done() < last_step) {
    if (hooks.stop && hooks.stop()) return ended(Ending::interrupted);
    if (simulation.step() == 0) return ended(Ending::until);
    if (!hooks.after_step) continue;
    const steady_clock::time_point paused = steady_clock::now();
    hooks.after_step();
    began += steady_clock::now() - paused;
  }
  return ended(Ending::steps);
}

}  // namespace covey
