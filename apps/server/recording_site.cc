#include "server/recording_site.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "covey/frame_measures.h"
#include "render/look.h"
#include "render/page_data.h"
#include "server/reports.h"

namespace covey::server {
namespace {

std::size_t species_of(const Frame& frame, std::size_t member) {
  return frame.species.empty() ? 0 : std::max(frame.species[member], 0);
}

detail::Columns columns_of(const Frame& frame, const RecordingInfo& info, std::size_t species_count) {
  detail::Columns columns{.step = frame.number,
                          .time = std::isnan(frame.time) ? static_cast<double>(frame.number) : frame.time,
                          .dimensions = info.dimensions,
                          .counts = std::vector<std::size_t>(species_count),
                          .field = "speed"};
  for (std::size_t species = 0; species < species_count; ++species) {
    for (std::size_t member = 0; member < frame.ids.size(); ++member) {
      if (species_of(frame, member) != species) continue;
      ++columns.counts[species];
      columns.ids.push_back(static_cast<double>(frame.ids[member]));
      columns.values.push_back(length(frame.velocities[member]));
      if (!info.states.empty()) columns.states.push_back(frame.states[member]);
      for (int axis = 0; axis < info.dimensions; ++axis) {
        columns.positions.push_back(frame.positions[member][axis]);
        columns.velocities.push_back(frame.velocities[member][axis]);
      }
    }
  }
  return columns;
}

/// The median, so that jumps across a wrapped edge and a tracker's slips do not count.
double usual_move(const detail::Snapshot& before, const detail::Snapshot& after) {
  std::unordered_map<Id, Vec> places;
  for (std::size_t agent = 0; agent < before.count(); ++agent) places[before.id(agent)] = before.position(agent);
  std::vector<double> moves;
  for (std::size_t agent = 0; agent < after.count(); ++agent) {
    const auto place = places.find(after.id(agent));
    const double move = place == places.end() ? 0 : length(after.position(agent) - place->second);
    if (move > 0) moves.push_back(move / static_cast<double>(after.step - before.step));
  }
  std::sort(moves.begin(), moves.end());
  return moves.empty() ? 0 : moves[moves.size() / 2];
}

}  // namespace

RecordingSite::RecordingSite(Recording& recording, const std::string& name, Vec period, std::size_t position_limit)
    : period_(period) {
  // A frame takes about as much room as this many positions, even when it is empty.
  constexpr std::size_t overhead = 20;
  const RecordingInfo& info = recording.info();
  describe(info, name);
  std::size_t held = 0;
  Frame frame;
  for (; recording.next(frame); ++recorded_) {
    if (recorded_ % stride_ != 0) continue;
    keep(frame, info);
    held += frame.ids.size() + overhead;
    if (held <= position_limit || frames_.size() < 2) continue;
    for (std::size_t kept = 1; 2 * kept < frames_.size(); ++kept) frames_[kept] = std::move(frames_[2 * kept]);
    frames_.resize((frames_.size() + 1) / 2);
    stride_ *= 2;
    held = 0;
    for (const KeptFrame& kept : frames_) held += kept.snapshot.count() + overhead;
  }
  if (frames_.empty()) throw InputError(name + " holds no positions");
  choose_view(info);
}

void RecordingSite::describe(const RecordingInfo& info, const std::string& name) {
  const auto& palette = detail::look_of(detail::Theme::dark).palette;
  scene_ = {.name = name, .title = name, .about = "A recording.", .fields = {"speed"}};
  std::vector<std::string> columns = info.species.empty() ? std::vector<std::string>{"animals"} : info.species;
  for (const std::string& species : columns) {
    const std::string color = palette[scene_.species.size() % palette.size()].text();
    SpeciesInfo& added = scene_.species.emplace_back(SpeciesInfo{.name = species, .color = color});
    for (const std::string& state : info.states) added.states.push_back({.name = state, .color = color});
  }
  scene_.colour_by({});
  columns.insert(columns.end(), {"polarization", "milling", "mean_speed"});
  series_ = detail::Series(columns);
}

void RecordingSite::keep(const Frame& frame, const RecordingInfo& info) {
  const detail::Columns columns = columns_of(frame, info, scene_.species.size());
  auto& [snapshot, figures] = frames_.emplace_back();
  columns.pack(snapshot);
  figures.push_back(columns.time);
  figures.insert(figures.end(), columns.counts.begin(), columns.counts.end());
  const auto motion = FrameMeasures{.period = period_}.motion(frame.positions, frame.velocities);
  figures.insert(figures.end(), {motion.polarization, motion.milling, motion.speed});
  if (series_.wants(frame.number)) series_.add({frame.number, figures});
}

void RecordingSite::choose_view(const RecordingInfo& info) {
  // A recording does not say whether its world wraps, but a leap over half of it is never a path to draw.
  const bool flat = info.dimensions == 2, wraps = period_ != Vec{};
  Vec size = wraps ? period_ : info.highest - info.lowest;
  for (int axis = 0; axis < info.dimensions; ++axis) size[axis] = size[axis] > 0 ? size[axis] : 1 + length(size);
  const Shape bounded = flat ? Shape::rectangle : Shape::box, open = flat ? Shape::plane : Shape::space;
  scene_.geometry = {.shape = wraps ? bounded : open, .edges = Edges::wrap, .size = size};

  // The view stands still, unless a flock travels so far that it would be a speck.
  const std::size_t middle = frames_.size() / 2;
  detail::Snapshot& sample = frames_[middle].snapshot;
  const bool travels = sample.count() >= 20 && length(sample.high - sample.low) < length(size) / 6;
  for (std::size_t index = 0; !travels && index < frames_.size(); ++index) {
    frames_[index].snapshot.low = info.lowest + size * 0.08;
    frames_[index].snapshot.high = info.highest - size * 0.08;
  }
  const std::vector speeds(scene_.species.size(), middle > 0 ? usual_move(frames_[middle - 1].snapshot, sample) : 0);
  scene_.tempo = detail::tempo_for(scene_.geometry, sample, speeds);
  // Where frames are far apart, steps go by faster and trails are longer.
  const double gap = static_cast<double>(frames_.back().snapshot.step - frames_.front().snapshot.step) /
                     static_cast<double>(frames_.size());
  scene_.tempo = {std::max(scene_.tempo.pace, std::ceil(gap) * 5), std::max(scene_.tempo.trail, 3 * gap)};
}

Response RecordingSite::route(const Request& request) {
  if (request.method != "GET") return Response::not_found();
  if (request.path == "/api/world") {
    std::vector<std::int64_t> steps;
    for (const KeptFrame& frame : frames_) steps.push_back(frame.snapshot.step);
    return Response::json(recording_report(scene_, steps, recorded_));
  }
  if (request.path == "/api/series") return Response::json(series_report(series_));
  if (request.path == "/api/measures.csv") return Response::csv(series_.csv());
  const std::int64_t index = request.whole("index").value_or(0);
  if (request.path != "/api/frame" || index >= std::ssize(frames_)) return Response::not_found();
  std::string bytes;
  const auto& [snapshot, figures] = frames_[index];
  detail::append_frame(bytes, snapshot, {}, detail::json_for_page(detail::readings_json(figures)));
  return Response::of("application/octet-stream", std::move(bytes));
}

}  // namespace covey::server
