#pragma once

#include <cstdint>

#include "covey/scenario.h"

namespace covey::detail {

/// Whether the scenario has any way to lose an agent: a rule that dies, a meal that kills, an edge that lets agents
/// escape, or an entry that removes. Without one, a run that starts past a limit on agents is sure to end past it.
bool can_lose_agents(const Scenario& scenario);

/// The frames of a film or replay of so many steps: the first, one at each `every`, and the last.
inline std::int64_t frames_in(std::int64_t steps, std::int64_t every) {
  return 1 + steps / every + (steps % every > 0 ? 1 : 0);
}

}  // namespace covey::detail
