#pragma once

#include <memory>

#include "cli/scenario_options.h"
#include "server/recording_site.h"

namespace covey::cli {

/// Whether the arguments of `view` or `render` name a recording, and not a scenario. Throws `InputError` if a scenario
/// is followed by more.
bool names_recording(const ScenarioOptions& options);

/// Reads all of it, and tells what was skipped. Throws `InputError`, also for flags that only a scenario takes.
std::unique_ptr<server::RecordingSite> read_recording(const ScenarioOptions& options);

}  // namespace covey::cli
