#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "covey/sweep_file.h"
#include "sweep/record.h"

namespace covey::detail {

/// The rows that a sweep's file holds.
struct StoredTable {
  /// By run, each with its line end.
  std::map<std::int64_t, std::string> rows;
  /// How many of the file's bytes to keep: a sweep that was killed may have left half a line.
  std::uint64_t whole_bytes = 0;
  bool in_order = true;
  /// Those that made some of the rows, such as `covey 0.1.0`.
  std::set<std::string> other_releases;
};

/// Reads a table to go on in it. Throws `InputError` if it is not this sweep's or this shard's; where the records leave
/// that open, it does some runs again with these `options`.
StoredTable read_stored_table(const Sweep& sweep, const std::string& path, Shard shard, const SweepRecord& record,
                              const Options& options);

}  // namespace covey::detail
