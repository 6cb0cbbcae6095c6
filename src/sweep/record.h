#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "covey/sweep.h"

namespace covey::detail {

/// Text that differs between any two sweeps that may give different rows.
std::string identity_of(const Sweep& sweep);

/// The file `PATH.sweep` beside a table. It holds the sweep's identity, the cause of each failure, and any other
/// release that made some of the rows. While the table is closed, the last line is the table's checksum.
class SweepRecord {
 public:
  static constexpr std::size_t largest_file = std::min<std::uint64_t>(std::uint64_t{16} << 30U, SIZE_MAX);

  static std::string path_beside(const std::string& table) { return table + ".sweep"; }
  static std::string checksum_line(std::string_view table);

  SweepRecord() = default;
  /// Empty where the table has no record. Throws `InputError`.
  static SweepRecord read_beside(const std::string& table);

  /// Without the checksum.
  const std::string& text() const { return text_; }
  bool has_checksum() const { return !checksum_line_.empty(); }
  bool is_checksum_of(std::string_view table) const { return checksum_line_ == checksum_line(table); }
  /// Whether it was made by the sweep of this identity, in this release.
  bool is_of(std::string_view identity) const { return text_.starts_with(identity); }
  /// The release that made it, such as `covey 0.1.0`, if that is its only difference from this identity.
  std::optional<std::string> other_release_of(std::string_view identity) const;
  /// What follows the identity, which must be this sweep's but for the release.
  std::string_view notes(std::string_view identity) const;
  /// What else it was made with, such as `another scenario, or another --set`. The release does not count, nor does
  /// what is missing from a record that was cut short.
  std::optional<std::string> difference_from(std::string_view identity) const;

 private:
  std::string text_, checksum_line_;
};

/// What the tables and records in a folder say about the rows of a table that may have been joined from them.
struct RowOrigins {
  /// Runs whose row stands in an unchanged table of this sweep.
  std::set<std::int64_t> vouched_for;
  /// The other releases that made some of those.
  std::set<std::string> releases;
  /// Runs whose row stands in a table of another sweep, with a sentence that says which and how it differs.
  std::map<std::int64_t, std::string> doubted;
};

/// Looks at the other tables in the folder of `table`. `rows` are by run, each with its line end.
RowOrigins trace_rows(const Sweep& sweep, const std::string& table, const std::map<std::int64_t, std::string>& rows);

/// Takes the first line, with its end, off the text.
std::string_view take_line(std::string_view& text);

}  // namespace covey::detail
