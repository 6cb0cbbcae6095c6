#pragma once

#include "cli/scenario_options.h"
#include "render/playback.h"

namespace covey::cli {

/// Whether the arguments of `view` or `render` name a recording, and not a scenario. Throws `InputError` if a scenario
/// is followed by more.
bool names_recording(const ScenarioOptions& options);

/// Reads all of it, and tells what was skipped. Throws `InputError`, also for flags that only a scenario takes.
detail::Playback read_recording(const ScenarioOptions& options);

}  // namespace covey::cli
