#include "covey/run_writer.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "covey/output_claim.h"
#include "covey/run_tables.h"
#include "io/checkpoint.h"
#include "io/event_line.h"
#include "io/ordered_writer.h"
#include "io/output_file.h"
#include "io/output_kinds.h"

namespace covey {
namespace {

using detail::OutputKind;
using enum detail::OutputKind;

constexpr std::size_t bytes_in_a_write = 1U << 16U;

/// Enough rows that handing them to a thread costs nothing beside them, and few enough that their text stays in cache.
std::size_t rows_in_a_piece(const TracksTable& table) {
  constexpr std::size_t most_rows = 4096, most_numbers = 1U << 16U;
  return std::clamp<std::size_t>(most_numbers / table.width(), 1, most_rows);
}

}  // namespace

struct RunWriter::Files {
  bool has(OutputKind kind) const { return open[kind].has_value(); }

  void write_text(OutputKind kind, std::size_t if_at_least = 1) {
    if (texts[kind].size() >= if_at_least) open[kind]->write(std::exchange(texts[kind], {}));
  }

  void record_measures(const Simulation& simulation) {
    if (!has(measures_file)) return;
    std::string& text = texts[measures_file];
    for (const double value : measures_row(simulation)) text += detail::number_text(value) + ',';
    text.back() = '\n';
    write_text(measures_file, bytes_in_a_write);
  }

  void record_tracks(const Simulation& simulation) {
    if (!has(tracks_file)) return;
    table->append(simulation, *pending);
    if (pending->ids.size() + pending->steps.size() >= rows_in_a_piece(*table)) flush_tracks();
  }

  void flush_tracks() {
    const std::shared_ptr<const TrackRows> rows = std::exchange(pending, std::make_shared<TrackRows>());
    for (std::size_t first = 0; first < rows->ids.size(); first += rows_in_a_piece(*table)) {
      tracks_writer->add([this, rows, first](std::string& scratch) {
        return table->format(*rows, first, std::min(first + rows_in_a_piece(*table), rows->ids.size()), scratch);
      });
    }
  }

  std::int64_t every = 1;
  std::optional<TracksTable> table;
  std::array<std::optional<detail::OutputFile>, 3> open;
  /// What waits to be written to each.
  std::array<std::string, 3> texts;
  std::shared_ptr<TrackRows> pending = std::make_shared<TrackRows>();
  // Last, so that its threads stop before what they use is destroyed.
  std::optional<detail::OrderedWriter> tracks_writer;
};

RunWriter::RunWriter(const Simulation& simulation, const RunOutputs& outputs) : files_(std::make_unique<Files>()) {
  if (outputs.every < 1) throw InputError("every must be 1 or more, not " + std::to_string(outputs.every));
  files_->every = outputs.every;
  std::vector<NamedPath> paths;
  for (const OutputKind kind : detail::output_kinds) {
    const RunOutputs::File& file = outputs.*detail::output_members[kind];
    paths.push_back({detail::output_flags[kind], file.path});
    if (!file.path.empty() && file.keep == 0) files_->texts[kind] = header_of(kind, simulation.scenario(), outputs);
  }
  if (!outputs.tracks.path.empty()) files_->table.emplace(simulation.scenario(), outputs.variables, outputs.cells);
  check_outputs(paths, {});

  for (const OutputKind kind : detail::output_kinds) {
    const RunOutputs::File& file = outputs.*detail::output_members[kind];
    if (file.path.empty()) continue;
    files_->open[kind].emplace(file.path, file.keep);
    files_->write_text(kind);
  }
  if (files_->has(tracks_file)) files_->tracks_writer.emplace(*files_->open[tracks_file], simulation.threads());

  if (simulation.steps_done() % outputs.every != 0) return;
  if (!outputs.tracks.resumed) files_->record_tracks(simulation);
  if (!outputs.measures.resumed) files_->record_measures(simulation);
}

RunWriter::RunWriter(RunWriter&& other) noexcept = default;
RunWriter& RunWriter::operator=(RunWriter&& other) noexcept = default;
RunWriter::~RunWriter() = default;

EventKinds RunWriter::events_wanted() const { return files_->has(events_file) ? EventKinds::all() : EventKinds{}; }

void RunWriter::record(const Simulation& simulation, std::span<const Event> events) {
  if (files_->has(events_file)) {
    for (const Event& event : events) {
      detail::append_event_line(files_->texts[events_file], event, simulation.scenario());
      files_->write_text(events_file, bytes_in_a_write);
    }
  }
  if (simulation.steps_done() % files_->every != 0) return;
  files_->record_tracks(simulation);
  files_->record_measures(simulation);
}

void RunWriter::record_last(const Simulation& simulation) {
  if (simulation.steps_done() % files_->every == 0) return;
  files_->record_tracks(simulation);
  files_->record_measures(simulation);
}

void RunWriter::flush() {
  files_->flush_tracks();
  files_->write_text(measures_file);
  files_->write_text(events_file);
}

std::array<OutputMark, 3> RunWriter::sync() {
  flush();
  if (files_->tracks_writer) files_->tracks_writer->wait();
  std::array<OutputMark, 3> marks;
  for (const OutputKind kind : detail::output_kinds) {
    if (!files_->has(kind)) continue;
    detail::OutputFile& file = *files_->open[kind];
    file.sync();
    marks[kind] = {file.path(), file.size()};
    try {
      if (!detail::is_stream(file.path())) marks[kind].fingerprint = detail::fingerprint_of(file.path(), file.size());
    } catch (const InputError& error) {
      throw RunError(error.what());
    }
  }
  return marks;
}

void RunWriter::close() {
  flush();
  if (files_->tracks_writer) files_->tracks_writer->wait();
  for (std::optional<detail::OutputFile>& file : files_->open) {
    if (file) file->close();
  }
}

Stepped write_run(Simulation& simulation, std::int64_t last_step, const RunOutputs& outputs) {
  RunWriter writer(simulation, outputs);
  simulation.record_events(writer.events_wanted());
  Stepped stepped;
  try {
    stepped =
        step_to(simulation, last_step, {.after_step = [&] { writer.record(simulation, simulation.take_events()); }});
    writer.record_last(simulation);
  } catch (const RunError&) {
    writer.close();
    throw;
  }
  writer.close();
  return stepped;
}

}  // namespace covey
