#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "covey/run_writer.h"

namespace covey::detail {

/// The files of a run, in the order of their marks.
enum OutputKind : std::uint8_t { tracks_file, measures_file, events_file };
inline constexpr std::array output_kinds = {tracks_file, measures_file, events_file};
inline constexpr std::array output_flags = {"--tracks", "--measures", "--events"};
inline constexpr std::array output_members = {&RunOutputs::tracks, &RunOutputs::measures, &RunOutputs::events};

/// The first line of a file, or nothing for events. Throws `InputError` if its columns cannot be made.
std::string header_of(OutputKind kind, const Scenario& scenario, const RunOutputs& outputs);

}  // namespace covey::detail
