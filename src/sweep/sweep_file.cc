#include "covey/sweep_file.h"

#include <fmt/format.h>

#include <filesystem>
#include <optional>

#include "base/text.h"
#include "io/output_file.h"
#include "io/output_lock.h"
#include "sweep/rows.h"
#include "sweep/stored_table.h"

namespace covey {
namespace {

using detail::SweepRecord;

bool has_bytes(const std::string& path) {
  std::error_code error;
  return std::filesystem::file_size(path, error) > 0 && !error;
}

}  // namespace

struct SweepFile::Writing {
  void open_with_record(bool overwrite, const Options& options) {
    const std::string identity = detail::identity_of(sweep);
    const bool resumed = !overwrite && has_bytes(path);
    const SweepRecord earlier = resumed ? SweepRecord::read_beside(path) : SweepRecord();
    if (resumed) stored = detail::read_stored_table(sweep, path, shard, earlier, options);
    // The table is emptied first: old rows must never stand beside a new record.
    table.emplace(path, stored.whole_bytes);
    record.emplace(record_path(path), earlier.is_of(identity) ? earlier.text().size() : 0);
    if (!earlier.is_of(identity)) record->write(identity);
    if (earlier.other_release_of(identity)) record->write(earlier.notes(identity));
    for (const std::string& release : stored.other_releases)
      record->write(fmt::format("some rows are of {}\n", release));
  }

  Sweep sweep;
  std::string path;
  Shard shard;
  std::optional<detail::OutputLock> lock;
  /// A stream has no record.
  std::optional<detail::OutputFile> table, record;
  detail::StoredTable stored;
  std::vector<std::int64_t> missing;
  /// How many of `missing` have gone to a stream.
  std::size_t streamed = 0;
};

SweepFile::SweepFile(const Sweep& sweep, const std::string& path, Shard shard, bool overwrite, const Options& options)
    : writing_(new Writing{sweep, path, shard}) {
  if (shard.count < 1 || shard.index < 0 || shard.index > shard.count) {
    throw InputError(fmt::format("there is no shard {} of {}", shard.index, shard.count));
  }
  writing_->lock.emplace(path);
  if (detail::is_stream(path)) {
    writing_->table.emplace(path);
  } else {
    writing_->open_with_record(overwrite, options);
  }
  if (writing_->stored.whole_bytes == 0) writing_->table->write(sweep.csv_header());
  for (std::int64_t run = shard.index % shard.count; run < sweep.experiment().size(); run += shard.count) {
    if (!writing_->stored.rows.contains(run)) writing_->missing.push_back(run);
  }
}

SweepFile::SweepFile(SweepFile&& other) noexcept = default;
SweepFile& SweepFile::operator=(SweepFile&& other) noexcept = default;
SweepFile::~SweepFile() = default;

std::string SweepFile::record_path(const std::string& path) { return SweepRecord::path_beside(path); }
std::size_t SweepFile::size() const { return writing_->stored.rows.size(); }
const std::vector<std::int64_t>& SweepFile::missing() const { return writing_->missing; }

void SweepFile::read(const Experiment::TakeResult& take) const {
  for (const auto& [run, row] : writing_->stored.rows) take(run, detail::result_of_row(writing_->sweep, row).value());
}

std::vector<Warning> SweepFile::warnings() const {
  std::vector<Warning> messages;
  for (const std::string& release : writing_->stored.other_releases) {
    messages.push_back({{},
                        fmt::format("{} has rows of {}. They are kept, though this release may give other numbers for "
                                    "those runs. To do them again, add --overwrite (in Python, overwrite=True).",
                                    detail::printable(writing_->path), release)});
  }
  return messages;
}

void SweepFile::add(std::int64_t run, const RunResult& result) {
  Writing& file = *writing_;
  auto& rows = file.stored.rows;
  if (result.ending == Ending::interrupted || result.values.size() != file.sweep.experiment().value_names().size()) {
    throw InputError(fmt::format("the result of run {} is not that of a finished run of this sweep", run));
  }
  if (!file.shard.has(run)) throw InputError(fmt::format("run {} belongs to another shard", run));
  const auto [entry, fresh] = rows.try_emplace(run, file.sweep.csv_row(run, result));
  if (!fresh) throw InputError(fmt::format("run {} has a row already", run));
  file.stored.in_order &= run == rows.rbegin()->first;
  if (!file.record) {
    while (file.streamed < file.missing.size() && rows.contains(file.missing[file.streamed])) {
      file.table->write(rows[file.missing[file.streamed++]]);
    }
    return;
  }
  if (!result.error.empty()) file.record->write(fmt::format("run {} failed: {}\n", run, result.error));
  file.table->write(entry->second);
}

void SweepFile::close() {
  Writing& file = *writing_;
  if (!file.lock) return;
  file.table->close();
  if (file.record) {
    std::string text = file.sweep.csv_header();
    for (const auto& [run, row] : file.stored.rows) text += row;
    if (!file.stored.in_order) detail::replace_file(file.path, text);
    file.record->write(SweepRecord::checksum_line(text));
    file.record->close();
  }
  file.lock.reset();
}

}  // namespace covey
