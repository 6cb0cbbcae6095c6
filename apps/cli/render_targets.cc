#include "cli/render_targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/text.h"
#include "cli/warnings.h"
#include "io/extension.h"
#include "io/output_file.h"
#include "render/replay.h"

namespace covey::cli {
namespace {

/// Shows a painter no more steps than its trails need.
class PainterFeed {
 public:
  PainterFeed(const detail::Scene& scene, const RenderOptions& options)
      : painter_(scene, options.style),
        choice_(scene.frame_choice()),
        has_layers_(scene.grid || !scene.links.empty()),
        trail_(options.style.trails ? static_cast<std::int64_t>(scene.tempo.trail) : 0) {}

  /// `next_picture` is the step of the next picture that is planned.
  void pass(const Simulation& simulation, std::int64_t next_picture) {
    const bool may_end = !simulation.scenario().until().empty();
    const bool near = may_end || next_picture - simulation.steps_done() <= trail_;
    if (!near || trail_ == 0 || simulation.count() > detail::Painter::most_with_trails) return;
    if (has_layers_) {
      // Trails need no cells or links, which may cost far more than the agents.
      painter_.show(
          detail::capture_frame(simulation, {.cells = std::nullopt, .with_looks = false, .with_links = false}));
    } else {
      at(simulation);
    }
  }

  detail::Painter& at(const Simulation& simulation) {
    if (std::exchange(shown_, simulation.steps_done()) != simulation.steps_done()) {
      painter_.show(detail::capture_frame(simulation, choice_));
    }
    return painter_;
  }

 private:
  detail::Painter painter_;
  detail::FrameChoice choice_;
  bool has_layers_;
  std::int64_t trail_, shown_ = -1;
};

class Picture : public RenderTarget {
 public:
  Picture(const detail::Scene& scene, const RenderOptions& options) : options_(options), feed_(scene, options) {}

  void observe(const Simulation& simulation, std::span<const Event> /*events*/) override {
    feed_.pass(simulation, options_.last_step);
  }
  void finish(const Simulation& simulation) override { write_picture(feed_.at(simulation), options_.path); }

 private:
  RenderOptions options_;
  PainterFeed feed_;
};

/// The steps that get a frame: each `every` from the first, and whichever turns out to be the last.
class Schedule {
 public:
  Schedule(std::int64_t first, std::int64_t every) : next_(first), every_(every) {}

  std::int64_t next() const { return next_; }
  bool takes(std::int64_t step, bool last) {
    if (step == taken_ || (step != next_ && !last)) return false;
    taken_ = step;
    next_ = step + std::min(every_, std::numeric_limits<std::int64_t>::max() - step);
    return true;
  }

 private:
  std::int64_t next_, every_, taken_ = -1;
};

class FilmTarget : public RenderTarget {
 public:
  FilmTarget(const detail::Scene& scene, const RenderOptions& options)
      : feed_(scene, options), schedule_(options.first_step, *options.every), film_(open_film(options)) {}

  void observe(const Simulation& simulation, std::span<const Event> /*events*/) override { shoot(simulation, false); }
  void finish(const Simulation& simulation) override {
    shoot(simulation, true);
    film_.finish();
  }

 private:
  void shoot(const Simulation& simulation, bool last) {
    feed_.pass(simulation, schedule_.next());
    if (schedule_.takes(simulation.steps_done(), last)) film_.add(feed_.at(simulation).pixels());
  }

  PainterFeed feed_;
  Schedule schedule_;
  detail::Film film_;
};

class ReplayTarget : public RenderTarget {
 public:
  ReplayTarget(const detail::Scene& scene, const Scenario& scenario, const RenderOptions& options)
      : path_(options.path), schedule_(options.first_step, *options.every), replay_(scene, scenario) {}

  EventKinds events_wanted() const override { return detail::Replay::event_kinds; }
  void observe(const Simulation& simulation, std::span<const Event> events) override {
    replay_.add_events(events);
    if (schedule_.takes(simulation.steps_done(), false)) replay_.add_frame(simulation);
  }
  void finish(const Simulation& simulation) override {
    if (schedule_.takes(simulation.steps_done(), true)) replay_.add_frame(simulation);
    detail::replace_file(path_, replay_.html());
  }

 private:
  std::string path_;
  Schedule schedule_;
  detail::Replay replay_;
};

/// A film goes at the viewer's pace, or faster where it would otherwise be long.
void plan_film(RenderOptions& options, double pace, bool gif) {
  // A GIF counts in hundredths of a second.
  const double usual_rate = gif ? 25 : 30;
  const std::int64_t most_frames = gif ? 250 : 900;
  const std::int64_t at_pace = std::max<std::int64_t>(1, std::llround(pace / usual_rate));
  const std::int64_t steps = options.last_step - options.first_step;
  if (!options.every) options.every = std::max(at_pace, (steps - 1) / most_frames + 1);
  if (!options.frames_per_second) options.frames_per_second = static_cast<int>(std::min(usual_rate, pace));
}

void warn_of_caption(const detail::Scene& scene) {
  std::string legend = scene.colouring;
  for (const SpeciesInfo& species : scene.species) {
    legend += species.name;
    for (const StateInfo& state : species.states) legend += state.name;
    for (const LookInfo& look : species.looks) legend += look.by + look.condition;
  }
  for (const LinkInfo& link : scene.links) legend += link.name;
  warn_of_missing_glyphs(scene.title, true);
  warn_of_missing_glyphs(legend);
}

/// Throws `InputError` if the last step is sure to have too many agents. Gives a warning if it may, or else nothing.
std::string forecast_svg(const Simulation& simulation) {
  const std::string excess = detail::Painter::svg_excess(simulation.count());
  if (excess.empty()) return "";
  if (!simulation.scenario().can_lose_agents()) throw InputError(excess);
  return "unless the run loses agents, it will fail: " + excess;
}

std::optional<std::size_t> checked_layer(const detail::Scene& scene, std::optional<std::size_t> layer) {
  if (!layer) return {};
  if (!scene.grid || scene.geometry.dimensions() == 2) throw InputError("--layer is for a grid in a 3D world");
  if (*layer >= scene.grid->counts[2])
    throw InputError(fmt::format("--layer {} is above the top layer of cells, {}", *layer, scene.grid->counts[2] - 1));
  return layer;
}

}  // namespace

void check_render_format(const RenderOptions& options) {
  const std::string format = detail::extension_of(options.path);
  if (!is_picture(options.path) && format != ".gif" && format != ".mp4" && format != ".html") {
    throw InputError("--out must end in .png, .svg, .gif, .mp4 or .html, which '" + detail::printable(options.path) +
                     "' does not");
  }
  if (format == ".gif" && options.frames_per_second > detail::Film::fastest_gif) {
    throw InputError(
        fmt::format("a GIF plays at most {} frames a second. For a faster film raise --every, or write an "
                    ".mp4.",
                    detail::Film::fastest_gif));
  }
}

bool is_picture(const std::string& path) {
  return detail::extension_of(path) == ".png" || detail::extension_of(path) == ".svg";
}

void choose_defaults(RenderOptions& options, const detail::Scene& scene, std::size_t agents) {
  const std::string format = detail::extension_of(options.path);
  detail::PictureSize& size = options.style.size;
  if (size.width == 0) size = detail::size_for(scene.geometry, format == ".gif" ? 720 : format == ".mp4" ? 1280 : 1600);
  if (format == ".html") {
    if (!options.every) options.every = detail::Replay::usual_interval(agents, options.last_step - options.first_step);
    return;
  }
  if (!is_picture(options.path)) plan_film(options, scene.tempo.pace, format == ".gif");
  if (options.style.caption && !options.quiet) warn_of_caption(scene);
}

void write_picture(detail::Painter& painter, const std::string& path) {
  detail::replace_file(path, detail::extension_of(path) == ".svg" ? painter.svg() : painter.png());
}

detail::Film open_film(const RenderOptions& options) {
  using enum detail::Film::Format;
  return {options.path, detail::extension_of(options.path) == ".gif" ? gif : mp4, options.style.size,
          options.frames_per_second.value()};
}

std::unique_ptr<RenderTarget> make_render_target(const Simulation& simulation, RenderOptions options) {
  const std::string format = detail::extension_of(options.path);
  detail::Scene scene = detail::scene_of(simulation);
  scene.colour_by(options.colouring);
  scene.cells.layer = checked_layer(scene, options.layer);
  choose_defaults(options, scene, detail::weight_of(simulation));

  const std::int64_t frames = detail::frames_in(options.last_step - options.first_step, options.every.value_or(1));
  const std::string doubt = format == ".svg"    ? forecast_svg(simulation)
                            : format == ".html" ? detail::Replay::forecast(simulation, frames)
                                                : "";
  if (!doubt.empty() && !options.quiet) warn(doubt);

  if (is_picture(options.path)) return std::make_unique<Picture>(scene, options);
  if (format == ".html") return std::make_unique<ReplayTarget>(scene, simulation.scenario(), options);
  return std::make_unique<FilmTarget>(scene, options);
}

}  // namespace covey::cli
