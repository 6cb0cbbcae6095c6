#pragma once

#include "engine/effects.h"

namespace covey::detail {

/// Carries out the `[[at]]` entries that are due, unless those of this step are done. Throws `InputError`.
void run_schedule(const Plan& plan, World& world, Perception& perception, Executor& executor, EventLog& log);

}  // namespace covey::detail
