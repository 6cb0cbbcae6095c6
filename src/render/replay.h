#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "render/chronicle.h"
#include "render/scene.h"

namespace covey::detail {

/// Gathers a run into one HTML page that plays it, with its plots, its events and its scenario.
class Replay {
 public:
  /// The events that a replay shows.
  static constexpr EventKinds event_kinds =
      EventKinds{}.with(Event::Kind::said).with(Event::Kind::ate).with(Event::Kind::missed).with(Event::Kind::escaped);
  /// The most agents in all frames together.
  static constexpr std::size_t most_agent_frames = 10'000'000;

  Replay(Scene scene, const Scenario& scenario);

  /// The steps between frames that keep the replay of so many steps small enough to mail.
  static std::int64_t usual_interval(const Simulation& simulation, std::int64_t steps);

  /// Throws `RunError` past `most_agent_frames`.
  void add_frame(const Simulation& simulation);
  void add_events(std::span<const Event> events);
  std::string html() const;

 private:
  Scene scene_;
  Series series_;
  EventLog events_;
  std::vector<std::int64_t> steps_;
  std::string frames_;
  std::size_t agent_frames_ = 0;
  std::uint64_t seed_ = 0;
};

/// Takes up to `steps` steps, and gives a replay of them with a frame at each `every`; 0 chooses.
/// `on_step` is told the steps taken so far, and may throw to give up.
std::string replay_html(Simulation& simulation, std::int64_t steps, std::int64_t every = 0,
                        const std::function<void(std::int64_t)>& on_step = {});

}  // namespace covey::detail
