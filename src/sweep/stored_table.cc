#include "sweep/stored_table.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "host/read_file.h"
#include "io/line_reader.h"
#include "sweep/rows.h"

namespace covey::detail {
namespace {

class StoredTableReader {
 public:
  StoredTableReader(const Sweep& sweep, const std::string& path, Shard shard)
      : sweep_(sweep), path_(path), shard_(shard) {}

  StoredTable read(const SweepRecord& record, const Options& options);

 private:
  struct RowLine {
    std::int64_t run = 0, line = 0;
  };
  /// The stretches of a file that may each have come from another shard.
  using Parts = std::vector<std::vector<RowLine>>;

  /// Returns the row's run.
  std::int64_t take_row(std::string_view row, std::int64_t line);
  void check_by_running(const Parts& parts, const Options& options);
  [[noreturn]] void refuse(std::int64_t line, const std::string& why) const;

  const Sweep& sweep_;
  const std::string& path_;
  Shard shard_;
  StoredTable table_;
};

StoredTable StoredTableReader::read(const SweepRecord& record, const Options& options) {
  const std::string header = sweep_.csv_header(), identity = identity_of(sweep_);
  const std::string bytes = read_file(path_, SweepRecord::largest_file);
  if (header.starts_with(bytes)) return {};
  if (!bytes.starts_with(header))
    refuse(1, "its columns are not this sweep's, or another program has saved it in a new form");
  if (const auto difference = record.difference_from(identity)) refuse(0, "it was made with " + *difference);

  const std::size_t whole = bytes.rfind('\n') + 1;
  std::string_view rest = std::string_view(bytes).substr(header.size(), whole - header.size());
  Parts parts(1);
  bool has_seam = false;
  for (std::int64_t line = 2; !rest.empty(); ++line) {
    const std::string_view row = take_line(rest);
    // Shards that were joined end to end repeat the header, leave a blank line, or at least go back to an earlier run.
    const std::int64_t run = row == header || row == "\n" ? -1 : take_row(row, line);
    if (run < 0 || (!parts.back().empty() && run <= parts.back().back().run)) parts.emplace_back();
    if (run >= 0) parts.back().push_back({run, line});
    has_seam |= run < 0;
  }
  table_.in_order = parts.size() == 1;
  // Without a checksum, the record is of a sweep that was killed.
  const bool as_left = record.has_checksum() ? record.is_checksum_of(bytes) : !has_seam;
  const std::optional<std::string> release = record.other_release_of(identity);
  if (release && !table_.rows.empty()) table_.other_releases.insert(*release);
  if (!(release || record.is_of(identity)) || !as_left) check_by_running(parts, options);
  table_.whole_bytes = whole;
  return std::move(table_);
}

std::int64_t StoredTableReader::take_row(std::string_view row, std::int64_t line) {
  const std::int64_t run = run_of_row(row);
  if (run < 0 || run >= sweep_.experiment().size() || !row.starts_with(row_start(sweep_, run))) {
    refuse(line, "this row is not one of this sweep's runs");
  }
  if (!shard_.has(run)) refuse(line, "this row belongs to another shard");
  if (!result_of_row(sweep_, row)) refuse(line, "this row is damaged");
  if (table_.rows.try_emplace(run, row).first->second != row)
    refuse(line, fmt::format("run {} has two different rows", run));
  return run;
}

// Rows that no record vouches for are checked by doing runs again. Both ends of each part are tried: the last row is
// the one that may be cut short, and a changed option may make no difference at one end of a range.
void StoredTableReader::check_by_running(const Parts& parts, const Options& options) {
  const RowOrigins origins = trace_rows(sweep_, path_, table_.rows);
  table_.other_releases.insert(origins.releases.begin(), origins.releases.end());
  std::map<std::int64_t, std::int64_t> lines;
  for (std::vector<RowLine> part : parts) {
    std::erase_if(part, [&](const RowLine& row) { return origins.vouched_for.contains(row.run); });
    for (const RowLine& row : part) {
      if (&row == &part.front() || &row == &part.back() || origins.doubted.contains(row.run)) lines[row.run] = row.line;
    }
  }
  std::vector<std::int64_t> runs;
  for (const auto& [run, line] : lines) runs.push_back(run);
  const auto compare = [&](std::int64_t run, const RunResult& result) {
    if (sweep_.csv_row(run, result) == table_.rows.at(run)) return;
    const auto doubt = origins.doubted.find(run);
    refuse(lines.at(run),
           fmt::format("run {} gives another result now; {}", run,
                       doubt != origins.doubted.end()
                           ? doubt->second
                           : "this row was cut short or changed, or made with other options or another release"));
  };
  sweep_.experiment().run_each(runs, compare, options);
}

void StoredTableReader::refuse(std::int64_t line, const std::string& why) const {
  throw InputError(line_location(path_, line), fmt::format("this sweep cannot go on in this file: {}. Choose another "
                                                           "file, or add --overwrite (in Python, overwrite=True).",
                                                           why));
}

}  // namespace

StoredTable read_stored_table(const Sweep& sweep, const std::string& path, Shard shard, const SweepRecord& record,
                              const Options& options) {
  return StoredTableReader(sweep, path, shard).read(record, options);
}

}  // namespace covey::detail
