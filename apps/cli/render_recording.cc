#include "cli/render_recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "cli/interrupt.h"
#include "io/extension.h"
#include "io/output_file.h"
#include "render/page_data.h"
#include "render/replay.h"

namespace covey::cli {
namespace {

using server::RecordingSite;
/// Places among the recording's frames.
using FramePlaces = std::vector<std::size_t>;

/// The frames from the first step to the last that are at least `every` apart, and the last.
FramePlaces frames_between(const RecordingSite& recording, const RenderOptions& options, std::int64_t every) {
  FramePlaces places;
  std::size_t last = 0;
  for (std::size_t place = 0; place < recording.frame_count(); ++place) {
    const std::int64_t step = recording.frame(place).step;
    if (step < options.first_step || step > options.last_step) continue;
    if (places.empty() || step - recording.frame(places.back()).step >= every) places.push_back(place);
    last = place;
  }
  if (!places.empty() && places.back() != last) places.push_back(last);
  return places;
}

/// Shows a painter the frames that the trails of a picture pass through, and then that picture's own.
class RecordingEasel {
 public:
  RecordingEasel(const RecordingSite& recording, const detail::Scene& scene, const RenderOptions& options)
      : recording_(recording), painter_(scene, options.style), field_(scene.field()), trail_(scene.tempo.trail) {}

  /// Places must rise from one call to the next.
  detail::Painter& at(std::size_t place) {
    for (; next_ <= place; ++next_) {
      if (static_cast<double>(recording_.frame(place).step - recording_.frame(next_).step) > trail_) continue;
      detail::Snapshot frame = recording_.frame(next_);
      // A recording's frames always hold speeds, and a painter colours by whatever field it is given.
      frame.field = field_;
      painter_.show(std::move(frame));
    }
    return painter_;
  }

 private:
  const RecordingSite& recording_;
  detail::Painter painter_;
  std::string field_;
  double trail_;
  std::size_t next_ = 0;
};

/// A replay holds what the page would otherwise ask the site for.
std::string replay_of(RecordingSite& recording, const detail::Scene& scene, const FramePlaces& places) {
  double agent_frames = 0;
  for (const std::size_t place : places) agent_frames += detail::Replay::room_for(recording.frame(place).count());
  if (const std::string excess = detail::Replay::excess(agent_frames); !excess.empty()) throw InputError(excess);

  const auto ask = [&](const char* path, std::size_t index = 0) {
    return *recording.answer({.method = "GET", .path = path, .query = {{"index", std::to_string(index)}}}).body;
  };
  detail::Json world = detail::Json::parse(ask("/api/world"));
  world["colouring"] = scene.colouring;
  world["steps"].clear();
  std::string frames;
  for (const std::size_t place : places) {
    world["steps"].push_back(recording.frame(place).step);
    frames += ask("/api/frame", place);
  }
  return detail::replay_page({{"world", world},
                              {"series", detail::Json::parse(ask("/api/series"))},
                              {"csv", ask("/api/measures.csv")},
                              {"events", detail::Json::array()}},
                             frames);
}

}  // namespace

Status render_recording(RecordingSite& recording, RenderOptions& options) {
  const FramePlaces all = frames_between(recording, options, 1);
  if (all.empty()) {
    throw InputError(fmt::format("--from and --steps leave none of the recording's frames, which are {} to {}",
                                 recording.frame(0).step, recording.frame(recording.frame_count() - 1).step));
  }
  options.first_step = recording.frame(all.front()).step;
  options.last_step = recording.frame(all.back()).step;
  detail::Scene scene = recording.scene();
  scene.colour_by(options.colouring);
  const std::size_t agents = recording.frame(all.back()).count();
  choose_defaults(options, scene, agents);
  const FramePlaces places = frames_between(recording, options, options.every.value_or(1));

  const std::string format = detail::extension_of(options.path);
  RecordingEasel easel(recording, scene, options);
  if (format == ".html") {
    detail::replace_file(options.path, replay_of(recording, scene, places));
  } else if (is_picture(options.path)) {
    const std::string excess = format == ".svg" ? detail::Painter::svg_excess(agents) : "";
    if (!excess.empty()) throw InputError(excess);
    write_picture(easel.at(places.back()), options.path);
  } else {
    catch_interrupts();
    detail::Film film = open_film(options);
    for (const std::size_t place : places) {
      film.add(easel.at(place).pixels());
      options.last_step = recording.frame(place).step;
      if (interrupted()) break;
    }
    film.finish();
  }
  return interrupted() ? Status::interrupted : Status::done;
}

}  // namespace covey::cli
