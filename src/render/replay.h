#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "render/event_history.h"
#include "render/scene.h"
#include "render/series.h"

namespace covey::detail {

/// The frames of a film or replay of so many steps: the first, one at each `every`, and the last.
inline std::int64_t frames_in(std::int64_t steps, std::int64_t every) {
  return 1 + steps / every + (steps % every > 0 ? 1 : 0);
}

class Playback;

/// Gathers a run into one HTML page that plays it, with its plots, its events and its scenario.
class Replay {
 public:
  /// The events that a replay shows.
  static constexpr EventKinds event_kinds =
      EventKinds{}.with(Event::Kind::said).with(Event::Kind::ate).with(Event::Kind::missed).with(Event::Kind::escaped);
  /// The most agents in all frames together, with cells and links as `weight_of` counts them.
  static constexpr std::size_t most_agent_frames = 10'000'000;

  Replay(Scene scene, const Scenario& scenario);

  /// The steps between frames that keep the replay of so many steps small enough to mail.
  static std::int64_t usual_interval(std::size_t agents, std::int64_t steps);
  /// What a frame counts toward `most_agent_frames`: its header takes about as much room as 20 agents.
  static double room_for(std::size_t agents) { return static_cast<double>(agents) + 20; }
  /// A message if frames that take so much room in all pass the limit, or else empty.
  static std::string excess(double agent_frames);
  /// Looks ahead from the present number of agents. Throws `InputError` if so many frames are sure to pass the limit.
  /// Gives a warning if they would unless the run ends early or loses agents, or else nothing.
  static std::string forecast(const Simulation& simulation, std::int64_t frames);

  /// Throws `RunError` past `most_agent_frames`.
  void add_frame(const Simulation& simulation);
  void add_events(std::span<const Event> events);
  std::string html() const;

 private:
  Scene scene_;
  Series series_;
  EventHistory events_;
  std::vector<std::int64_t> steps_;
  std::string frames_;
  std::size_t agent_frames_ = 0;
  std::uint64_t seed_ = 0;
};

/// A replay of the frames with these indexes. Throws `InputError` if they pass `Replay::most_agent_frames`.
std::string replay_html(const Playback& recording, const Scene& scene, std::span<const std::size_t> indexes);

/// Takes up to `steps` steps, and gives a replay of them with a frame at each `every`; 0 chooses.
/// `on_step` is told the steps taken so far, and may throw to give up.
std::string replay_html(Simulation& simulation, std::int64_t steps, std::int64_t every = 0,
                        const std::function<void(std::int64_t)>& on_step = {});

}  // namespace covey::detail
