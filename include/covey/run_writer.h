#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "covey/simulation.h"
#include "covey/stepping.h"

namespace covey {

/// Which files a run writes as it goes; docs/command-line.md gives their forms.
struct RunOutputs {
  struct File {
    /// Empty for none, and `-` for standard output.
    std::string path;
    /// To carry a file on after `Simulation::restore`: the bytes to keep, from `OutputMark::size`.
    std::uint64_t keep = 0;
    /// The present step's rows are written already, here or in an earlier part's file.
    bool resumed = false;
  };

  File tracks, measures, events;
  /// Tracks and measures have the steps that are multiples of this, and the last.
  std::int64_t every = 1;
  /// Further columns of the tracks, as for `TracksTable`.
  std::vector<std::string> variables;
  /// The tracks have rows for the cells of the grid too.
  bool cells = false;
};

/// How far an output had got.
struct OutputMark {
  /// Empty where the run had no such output.
  std::string path;
  std::uint64_t size = 0;
  /// A checksum of the bytes before that point, by which the file is known again.
  std::uint64_t fingerprint = 0;
};

/// Writes the tracks, measures and events of one run. A failure to write is a `RunError`.
/// To keep other runs from the files, hold an `OutputClaim`.
class RunWriter {
 public:
  /// Opens the files and records the present step. Throws `InputError` before it touches any.
  RunWriter(const Simulation& simulation, const RunOutputs& outputs);
  RunWriter(RunWriter&& other) noexcept;
  RunWriter& operator=(RunWriter&& other) noexcept;
  /// Drops what has not been written yet: call `close`.
  ~RunWriter();

  /// For `Simulation::record_events`.
  EventKinds events_wanted() const;
  /// Call it after each step, with that step's events.
  void record(const Simulation& simulation, std::span<const Event> events = {});
  /// Sends what has been recorded on its way to the files, without waiting for it.
  void flush();
  /// Makes all that has been recorded safe on disk, and says how far the tracks, measures and events have got.
  std::array<OutputMark, 3> sync();
  /// Records the last step if `every` passed it over. A longer run would not have it, so any `sync` comes first.
  void record_last(const Simulation& simulation);
  void close();

 private:
  struct Files;

  std::unique_ptr<Files> files_;
};

/// Steps to `last_step` and writes the files of `covey run`. It replaces the simulation's choice of `record_events`.
/// If a step fails, the files hold those before it.
Stepped write_run(Simulation& simulation, std::int64_t last_step, const RunOutputs& outputs);

/// Writes the present links of one kind as an edge list that `load` reads: `source,target`, then their variables.
/// The file appears only when it is whole; `-` is standard output. Throws `RunError`.
void write_links(const Simulation& simulation, int kind, const std::string& path);

}  // namespace covey
