#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/output_file.h"
#include "io/output_lock.h"
#include "sweep/record.h"
#include "sweep/sweep.h"

namespace covey::detail {

/// One of `count` interleaved parts of a sweep. Part `count` is part 0, so job arrays may count from 0 or from 1.
struct Shard {
  std::int64_t index = 0, count = 1;

  bool has(std::int64_t run) const { return run % count == index % count; }
};

/// A sweep's table as it fills. Beside it stands its `SweepRecord`.
class ResultsFile {
 public:
  /// Takes up the rows that the file has already, unless `overwrite` is set. Throws `InputError`, and changes nothing,
  /// if they are not this sweep's. To find that out it may do some runs again, with the `threads` and `simd` of
  /// `options`.
  ResultsFile(const Sweep& sweep, std::string path, Shard shard = {}, bool overwrite = false,
              const Options& options = {});

  static std::string record_path(const std::string& path) { return SweepRecord::path_beside(path); }

  /// By run, each with its line end.
  const std::map<std::int64_t, std::string>& rows() const { return rows_; }
  /// The runs that had no row at the start, in order.
  const std::vector<std::int64_t>& missing() const { return missing_; }
  /// Says so if rows of another release were taken up.
  std::vector<std::string> warnings() const;
  /// Writes the row at once; to a pipe, once those before it are there.
  void add(std::int64_t run, const SweepResult& result);
  /// Leaves the rows in run order, and the file to others.
  void close();

 private:
  struct RowPlace {
    std::int64_t run = 0, line = 0;
  };
  /// The stretches of a file that may each have come from another shard.
  using Parts = std::vector<std::vector<RowPlace>>;

  std::uint64_t take_up(const SweepRecord& record, std::string_view identity, const Options& options);
  /// Returns the row's run.
  std::int64_t take_row(std::string_view row, std::int64_t line);
  void check_by_running(const Parts& parts, const Options& options);
  [[noreturn]] void refuse(std::int64_t line, const std::string& why) const;

  const Sweep& sweep_;
  std::string path_;
  Shard shard_;
  std::optional<OutputLock> lock_;
  std::optional<OutputFile> table_, record_;
  std::map<std::int64_t, std::string> rows_;
  std::vector<std::int64_t> missing_;
  std::set<std::string> other_releases_;
  std::size_t streamed_ = 0;
  bool in_order_ = true;
};

/// The cells of a row from `stopped` on.
struct RowOutcome {
  bool failed = false;
  std::vector<double> values;
};

/// Nothing if the row is not whole.
std::optional<RowOutcome> outcome_of(const Sweep& sweep, std::string_view row);

}  // namespace covey::detail
