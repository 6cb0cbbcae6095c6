#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "covey/recorded_start.h"
#include "covey/simulation.h"
#include "sweep/axis.h"

namespace covey::detail {

struct SweepSettings {
  /// Each is `KEY=a,b,c`, `KEY=from:to:step`, or with `samples` also `KEY=from:to`. The last key varies fastest.
  std::vector<std::string> vary;
  /// The points of a Latin hypercube over the keys given as `from:to`; 0 for none.
  std::int64_t samples = 0;
  std::int64_t replicates = 1;
  /// Counts and measures are means over this many last steps; 0 takes them from the end.
  std::int64_t average_last = 0;
  /// By default the scenario's.
  std::optional<std::int64_t> steps;
  /// The runs' seeds and the samples follow from this. By default the scenario's.
  std::optional<std::uint64_t> seed;
  std::shared_ptr<const RecordedStart> start;
};

struct SweepRun {
  std::int64_t run = 0, replicate = 0;
  std::uint64_t seed = 0;
  std::vector<Override> overrides;
};

struct SweepResult {
  /// The run's line of the table, with its line end.
  std::string row;
  /// Why the run failed, or empty.
  std::string error;
  double stepping_seconds = 0;
};

/// The runs of a sweep, each of which can be done alone, anywhere. It may be shared between threads.
class Sweep {
 public:
  static constexpr std::int64_t most_runs = 10'000'000;

  /// Tries whether the runs can start, with the `threads` and `simd` of `options`. Throws `InputError`.
  Sweep(Scenario scenario, SweepSettings settings, const Options& options = {});

  std::int64_t size() const { return size_; }
  SweepRun run(std::int64_t index) const;
  /// Complete messages about settings that are probably a slip, besides the scenario's own.
  std::vector<std::string> warnings() const;
  /// The table's first line, with its line end.
  std::string header() const;
  /// Does a run with the `threads` and `simd` of `options`. A run that fails gives a row that says so.
  /// Gives nothing if `stop`, which is asked several times a second, returns true.
  std::optional<SweepResult> execute(std::int64_t index, const Options& options = {.threads = 1},
                                     const std::function<bool()>& stop = {}) const;

  /// The start of a run's row: the fields that are known before it is done, and the comma after them.
  std::string row_start(std::int64_t index) const;
  /// Text that differs between any two sweeps that may give different rows.
  std::string identity() const;
  const std::vector<Axis>& axes() const { return axes_; }
  const SweepSettings& settings() const { return settings_; }
  /// The names of the columns of counts, then those of measures, which end a row.
  const std::vector<std::string>& outcomes() const { return outcomes_; }
  const Scenario& scenario() const { return scenario_; }
  /// The larger starting population of the first and the last run.
  std::size_t agents() const { return agents_; }
  /// For each axis, the place of a run's value on it.
  std::vector<std::int64_t> places(std::int64_t index) const;

 private:
  struct Compiled;

  void lay_out_runs();
  void try_starting(const Options& options);
  void note_warnings(const Scenario& of_run);
  Simulation start(const SweepRun& run, Options options) const;

  Scenario scenario_;
  SweepSettings settings_;
  std::vector<Axis> axes_;
  std::vector<std::string> outcomes_;
  /// Those of the runs that were tried, which the scenario alone does not give.
  std::vector<std::string> warnings_of_runs_;
  std::int64_t size_ = 1;
  std::uint64_t first_seed_ = 0;
  std::size_t agents_ = 0;
  /// The replicates of a point follow each other, and share one compiled scenario.
  std::shared_ptr<Compiled> compiled_;
};

}  // namespace covey::detail
