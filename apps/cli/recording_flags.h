#pragma once

#include <string>
#include <vector>

#include "cli/flags.h"
#include "covey/recording.h"

namespace covey::cli {

/// --id and --fps, which are all that most recordings need.
void declare_common_recording_flags(Flags& flags, RecordingOptions& options);

/// Those, and --frame, --time, --x, --y, --z, --body-part, --min-likelihood, --species and --wrap.
void declare_recording_flags(Flags& flags, RecordingOptions& options);

/// A number above zero. Throws `InputError`.
double parse_positive(const std::string& text);

/// Writes what a reader skipped or chose to stderr.
void tell_notes(const std::vector<std::string>& notes);

}  // namespace covey::cli
