#include "cli/render_recording.h"

#include <fmt/format.h>

#include <vector>

#include "cli/interrupt.h"
#include "io/extension.h"
#include "io/output_file.h"
#include "render/replay.h"

namespace covey::cli {
namespace {

using detail::Playback;
using FrameIndexes = std::vector<std::size_t>;

/// The frames from the first step to the last that are at least `every` apart, and the last.
FrameIndexes frames_between(const Playback& recording, const RenderOptions& options, std::int64_t every) {
  FrameIndexes indexes;
  std::size_t last = 0;
  for (std::size_t index = 0; index < recording.frame_count(); ++index) {
    const std::int64_t step = recording.frame(index).step;
    if (step < options.first_step || step > options.last_step) continue;
    if (indexes.empty() || step - recording.frame(indexes.back()).step >= every) indexes.push_back(index);
    last = index;
  }
  if (!indexes.empty() && indexes.back() != last) indexes.push_back(last);
  return indexes;
}

/// Shows a painter the frames that the trails of a picture pass through, and then that picture's own.
class RecordingPainterFeed {
 public:
  RecordingPainterFeed(const Playback& recording, const detail::Scene& scene, const RenderOptions& options)
      : recording_(recording), painter_(scene, options.style), field_(scene.field()), trail_(scene.tempo.trail) {}

  /// Indexes must rise from one call to the next.
  detail::Painter& at(std::size_t index) {
    for (; next_ <= index; ++next_) {
      if (static_cast<double>(recording_.frame(index).step - recording_.frame(next_).step) > trail_) continue;
      detail::DisplayFrame frame = recording_.frame(next_);
      // A recording's frames always hold speeds, and a painter colours by whatever field it is given.
      frame.field = field_;
      painter_.show(std::move(frame));
    }
    return painter_;
  }

 private:
  const Playback& recording_;
  detail::Painter painter_;
  std::string field_;
  double trail_;
  std::size_t next_ = 0;
};

}  // namespace

Status render_recording(const Playback& recording, RenderOptions& options) {
  const FrameIndexes all = frames_between(recording, options, 1);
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
  const FrameIndexes indexes = frames_between(recording, options, options.every.value_or(1));

  const std::string format = detail::extension_of(options.path);
  RecordingPainterFeed feed(recording, scene, options);
  if (format == ".html") {
    detail::replace_file(options.path, detail::replay_html(recording, scene, indexes));
  } else if (is_picture(options.path)) {
    const std::string excess = format == ".svg" ? detail::Painter::svg_excess(agents) : "";
    if (!excess.empty()) throw InputError(excess);
    write_picture(feed.at(indexes.back()), options.path);
  } else {
    catch_interrupts();
    detail::Film film = open_film(options);
    for (const std::size_t index : indexes) {
      film.add(feed.at(index).pixels());
      options.last_step = recording.frame(index).step;
      if (interrupted()) break;
    }
    film.finish();
  }
  return interrupted() ? Status::interrupted : Status::done;
}

}  // namespace covey::cli
