#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "covey/sweep.h"

namespace covey {

/// One of `count` interleaved parts of a sweep. Part `count` is part 0, so job arrays may count from 0 or from 1.
struct Shard {
  std::int64_t index = 0, count = 1;

  bool has(std::int64_t run) const { return run % count == index % count; }
};

/// A sweep's table as it fills, in which a sweep that was stopped can go on; docs/sweeps.md describes it.
/// No other run can write to the file until it is closed. A failure to write is a `RunError`.
class SweepFile {
 public:
  /// Keeps the rows that the file has already, unless `overwrite` is set. Throws `InputError`, and changes nothing,
  /// if they are not this sweep's. To find that out it may do some runs again, with these `options`.
  SweepFile(const Sweep& sweep, const std::string& path, Shard shard = {}, bool overwrite = false,
            const Options& options = {});
  SweepFile(SweepFile&& other) noexcept;
  SweepFile& operator=(SweepFile&& other) noexcept;
  ~SweepFile();

  /// The file beside a table that records how it was made, and why any runs failed.
  static std::string record_path(const std::string& path);

  /// The rows so far.
  std::size_t size() const;
  /// Gives the result of each, in order of run. A table holds no `state_hash`, `error` or `stepping_seconds`.
  void read(const Experiment::TakeResult& take) const;
  /// The shard's runs that had no row at the start, in order.
  const std::vector<std::int64_t>& missing() const;
  /// Says so if rows of another release were kept.
  std::vector<Warning> warnings() const;

  /// Writes the row at once; to a pipe, once those before it are there. Throws `InputError` for a run that has a row
  /// or is not the shard's, and for one that was interrupted.
  void add(std::int64_t run, const RunResult& result);
  /// Leaves the rows in order of run, and the file to others.
  void close();

 private:
  struct Writing;

  std::unique_ptr<Writing> writing_;
};

}  // namespace covey
