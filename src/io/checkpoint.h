#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "covey/run_writer.h"
#include "covey/simulation.h"

namespace covey::detail {

/// A checksum of the last part of a file's first `size` bytes, by which it is known again. Throws `InputError`.
std::uint64_t fingerprint_of(const std::string& path, std::uint64_t size);

/// When to write a checkpoint: every so many steps or, where that is 0, seconds.
struct Interval {
  std::int64_t steps = 0;
  double seconds = 300;
};

/// All that `covey resume` needs.
struct Checkpoint {
  static constexpr int format = 1;

  /// From `Simulation::save()`.
  std::string simulation;
  /// The step at which the run was to stop, and whether it has stopped of itself.
  std::int64_t last_step = 0;
  bool finished = false;
  Interval interval;
  std::int64_t every = 1;
  std::vector<std::string> variables;
  /// Of the tracks, the measures and the events.
  std::array<OutputMark, 3> marks;
  bool cells = false;
};

std::string checkpoint_bytes(const Checkpoint& checkpoint);
/// A checkpoint with no output files, which goes on to `run.steps` unless the run is past them.
std::string portable_checkpoint(const Simulation& simulation);
/// Throws `InputError`, naming `path`, for bytes that are cut short, altered, or of a newer format.
Checkpoint parse_checkpoint(std::string_view bytes, const std::string& path);

/// Replaces the file in one move. Outputs are noted relative to it, so that a folder can be moved or copied as a whole.
void write_checkpoint(const std::string& path, Checkpoint checkpoint);
Checkpoint read_checkpoint(const std::string& path);

/// `Simulation::restore`, with `path` in its refusals.
Simulation restore_checkpoint(const Checkpoint& checkpoint, const std::string& path, const Options& options);

}  // namespace covey::detail
