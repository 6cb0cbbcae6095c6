#include "render/replay.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "covey/stepping.h"
#include "render/page.h"
#include "render/page_data.h"
#include "render/playback.h"

namespace covey::detail {
namespace {

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
               bytes.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  return packed;
}

/// The viewer with a replay's data inside it. `frames` are as `append_frame` lays them out.
std::string replay_page(const Json& world, const Series& series, const Json& events, std::string_view frames) {
  return viewer_page(json_for_page({{"world", world},
                                    {"series", series_json(series)},
                                    {"csv", series.csv()},
                                    {"events", events},
                                    {"frames", base64(deflated(frames))}}));
}

}  // namespace

Replay::Replay(Scene scene, const Scenario& scenario) : scene_(std::move(scene)), series_(scenario) {
  // Only the field that is stored can be shown.
  std::erase_if(scene_.fields, [&](const std::string& field) { return field != scene_.colouring; });
  if (!scene_.cells.by.empty()) scene_.cell_fields = {scene_.cells.by};
  scene_.cell_fields.resize(std::min<std::size_t>(scene_.cell_fields.size(), 1));
  if (!scenario.overrides().empty() || !scenario.maps().empty()) scene_.text = scenario.text_with_overrides();
}

std::int64_t Replay::usual_interval(std::size_t agents, std::int64_t steps) {
  constexpr std::int64_t usual_agent_frames = 500'000;
  const std::int64_t frames =
      std::clamp<std::int64_t>(usual_agent_frames / (static_cast<std::int64_t>(agents) + 1), 2, 2000);
  return std::max<std::int64_t>(steps - 1, 0) / frames + 1;
}

std::string Replay::excess(double agent_frames) {
  if (agent_frames <= most_agent_frames) return "";
  return fmt::format(
      "a replay holds {} agents in all its frames, and this one would have {:.0f}. Take fewer steps, or "
      "more steps between frames.",
      most_agent_frames, agent_frames);
}

std::string Replay::forecast(const Simulation& simulation, std::int64_t frames) {
  const std::string message = excess(room_for(weight_of(simulation)) * static_cast<double>(frames));
  if (message.empty()) return "";
  const Scenario& scenario = simulation.scenario();
  const double fewest_frames = scenario.until().empty() ? static_cast<double>(frames) : 1;
  const std::size_t may_go = (scenario.can_lose_agents() ? simulation.count() : 0) + links_drawn(simulation) / 2;
  if (room_for(weight_of(simulation) - may_go) * fewest_frames > most_agent_frames) throw InputError(message);
  return fmt::format("unless the run ends early or loses agents{}, it will fail: {}",
                     scenario.links().empty() ? "" : " or links", message);
}

void Replay::add_frame(const Simulation& simulation) {
  agent_frames_ += static_cast<std::size_t>(room_for(weight_of(simulation)));
  if (agent_frames_ > most_agent_frames) {
    throw RunError(
        fmt::format("a replay holds {} agents in all its frames, and step {} would pass that. Take fewer "
                    "steps, or more steps between frames.",
                    most_agent_frames, simulation.steps_done()));
  }
  series_.add(simulation);
  append_frame(frames_, capture_frame(simulation, scene_.frame_choice()), {},
               json_for_page(readings_json(series_.rows().back().values, events_, event_kinds)));
  steps_.push_back(simulation.steps_done());
  seed_ = simulation.seed();
}

void Replay::add_events(std::span<const Event> events) {
  for (const Event& event : events) {
    if (event_kinds.has(event.kind)) events_.add(event);
  }
}

std::string Replay::html() const {
  Json world = scene_json(scene_);
  world["steps"] = steps_;
  world["seed"] = std::to_string(seed_);
  return replay_page(world, series_, events_json(events_.latest(event_kinds), scene_.species), frames_);
}

std::string replay_html(const Playback& recording, const Scene& scene, std::span<const std::size_t> indexes) {
  double agent_frames = 0;
  for (const std::size_t index : indexes) agent_frames += Replay::room_for(recording.frame(index).count());
  if (const std::string excess = Replay::excess(agent_frames); !excess.empty()) throw InputError(excess);
  std::string frames;
  for (const std::size_t index : indexes) recording.append_frame(frames, index);
  return replay_page(recording.world_json(scene, indexes), recording.series(), Json::array(), frames);
}

std::string replay_html(Simulation& simulation, std::int64_t steps, std::int64_t every,
                        const std::function<void(std::int64_t)>& on_step) {
  if (every <= 0) every = Replay::usual_interval(weight_of(simulation), steps);
  Replay::forecast(simulation, frames_in(steps, every));
  Replay replay(scene_of(simulation), simulation.scenario());
  simulation.record_events(Replay::event_kinds);
  replay.add_frame(simulation);
  std::int64_t taken = 0;
  const auto record = [&] {
    replay.add_events(simulation.take_events());
    if (++taken % every == 0) replay.add_frame(simulation);
    if (on_step) on_step(taken);
  };
  step_to(simulation, simulation.steps_done() + steps, {.after_step = record});
  if (taken % every != 0) replay.add_frame(simulation);
  return replay.html();
}

}  // namespace covey::detail
