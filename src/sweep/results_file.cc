#include "sweep/results_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/text.h"
#include "host/read_file.h"
#include "io/cell_number.h"
#include "io/column_name.h"
#include "io/csv_reader.h"
#include "measure/finite.h"
#include "sweep/side_by_side.h"

namespace covey::detail {
namespace {

bool has_bytes(const std::string& path) {
  std::error_code error;
  return std::filesystem::file_size(path, error) > 0 && !error;
}

}  // namespace

std::optional<RowOutcome> outcome_of(const Sweep& sweep, std::string_view row) {
  const std::size_t stopped = 4 + sweep.axes().size();
  Cells cells;
  if (!split_cells(row.substr(0, row.find('\n')), ',', cells)) return std::nullopt;
  if (cells.size() != stopped + 1 + sweep.outcomes().size()) return std::nullopt;
  if (!is_among(cells[stopped], "steps until failed")) return std::nullopt;
  RowOutcome outcome{.failed = cells[stopped] == "failed"};
  for (const std::string& cell : std::span(cells).subspan(stopped + 1)) {
    const std::optional<double> value = plain_number(cell);
    if (!value && (!is_missing(cell) || cell.empty() != outcome.failed)) return std::nullopt;
    outcome.values.push_back(value.value_or(unknown));
  }
  return outcome;
}

ResultsFile::ResultsFile(const Sweep& sweep, std::string path, Shard shard, bool overwrite, const Options& options)
    : sweep_(sweep), path_(std::move(path)), shard_(shard), lock_(std::in_place, path_) {
  std::uint64_t kept = 0;
  if (!is_stream(path_)) {
    const std::string identity = sweep.identity();
    const bool resumed = !overwrite && has_bytes(path_);
    const SweepRecord record = resumed ? SweepRecord::read_beside(path_) : SweepRecord();
    if (resumed) kept = take_up(record, identity, options);
    // The table is emptied first: old rows must never stand beside a new record.
    table_.emplace(path_, kept);
    record_.emplace(record_path(path_), record.is_of(identity) ? record.text().size() : 0);
    if (!record.is_of(identity)) record_->write(identity);
    if (record.other_release_of(identity)) record_->write(record.notes(identity));
    for (const std::string& release : other_releases_) record_->write(fmt::format("some rows are of {}\n", release));
  } else {
    table_.emplace(path_);
  }
  if (kept == 0) table_->write(sweep.header());
  for (std::int64_t run = shard.index % shard.count; run < sweep.size(); run += shard.count) {
    if (!rows_.contains(run)) missing_.push_back(run);
  }
}

/// Returns how many of the file's bytes to keep: a sweep that was killed may have left half a line.
std::uint64_t ResultsFile::take_up(const SweepRecord& record, std::string_view identity, const Options& options) {
  const std::string header = sweep_.header();
  const std::string bytes = read_file(path_, SweepRecord::largest_file);
  if (header.starts_with(bytes)) return 0;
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
  in_order_ = parts.size() == 1;
  // Without a checksum, the record is of a sweep that was killed.
  const bool as_left = record.has_checksum() ? record.is_checksum_of(bytes) : !has_seam;
  const std::optional<std::string> release = record.other_release_of(identity);
  if (release && !rows_.empty()) other_releases_.insert(*release);
  if (!(release || record.is_of(identity)) || !as_left) check_by_running(parts, options);
  return whole;
}

std::int64_t ResultsFile::take_row(std::string_view row, std::int64_t line) {
  const std::int64_t run = run_of_row(row);
  if (run < 0 || run >= sweep_.size() || !row.starts_with(sweep_.row_start(run))) {
    refuse(line, "this row is not one of this sweep's runs");
  }
  if (!shard_.has(run)) refuse(line, "this row belongs to another shard");
  if (!outcome_of(sweep_, row)) refuse(line, "this row is damaged");
  if (rows_.try_emplace(run, row).first->second != row) refuse(line, fmt::format("run {} has two different rows", run));
  return run;
}

// Where no record vouches for a row, a run done again shows whether it is this sweep's. A part is tried at both ends:
// it is cut short at its last row, and a setting may change nothing at one end of a range.
void ResultsFile::check_by_running(const Parts& parts, const Options& options) {
  const RowOrigins origins = trace_rows(sweep_, path_, rows_);
  other_releases_.insert(origins.releases.begin(), origins.releases.end());
  std::map<std::int64_t, std::int64_t> lines;
  for (std::vector<RowPlace> part : parts) {
    std::erase_if(part, [&](const RowPlace& row) { return origins.vouched_for.contains(row.run); });
    for (const RowPlace& row : part) {
      if (&row == &part.front() || &row == &part.back() || origins.doubted.contains(row.run)) lines[row.run] = row.line;
    }
  }
  std::vector<std::int64_t> runs;
  for (const auto& [run, line] : lines) runs.push_back(run);
  const auto compare = [&](std::int64_t run, const SweepResult& result) {
    if (result.row == rows_.at(run)) return;
    const auto doubt = origins.doubted.find(run);
    refuse(lines.at(run),
           fmt::format("run {} gives another result now; {}", run,
                       doubt != origins.doubted.end()
                           ? doubt->second
                           : "this row was cut short or changed, or made with other options or another release"));
  };
  run_side_by_side(sweep_, runs, options, compare, {});
}

void ResultsFile::refuse(std::int64_t line, const std::string& why) const {
  throw InputError(line_location(path_, line), fmt::format("this sweep cannot go on in this file: {}. Choose another "
                                                           "file, or add --overwrite (in Python, overwrite=True).",
                                                           why));
}

std::vector<std::string> ResultsFile::warnings() const {
  std::vector<std::string> messages;
  for (const std::string& release : other_releases_) {
    messages.push_back(
        fmt::format("{} has rows of {}. They are kept, though this release may give other numbers for "
                    "those runs. To do them again, add --overwrite (in Python, overwrite=True).",
                    printable(path_), release));
  }
  return messages;
}

void ResultsFile::add(std::int64_t run, const SweepResult& result) {
  in_order_ &= rows_.empty() || run > rows_.rbegin()->first;
  rows_.emplace(run, result.row);
  if (!record_) {
    while (streamed_ < missing_.size() && rows_.contains(missing_[streamed_]))
      table_->write(rows_[missing_[streamed_++]]);
    return;
  }
  if (!result.error.empty()) record_->write(fmt::format("run {} failed: {}\n", run, result.error));
  table_->write(result.row);
}

void ResultsFile::close() {
  table_->close();
  if (record_) {
    std::string table = sweep_.header();
    for (const auto& [run, row] : rows_) table += row;
    if (!in_order_) replace_file(path_, table);
    record_->write(SweepRecord::checksum_line(table));
    record_->close();
  }
  lock_.reset();
}

}  // namespace covey::detail
