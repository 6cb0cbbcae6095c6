#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "covey/recorded_start.h"
#include "covey/simulation.h"
#include "io/checkpoint.h"
#include "render/event_history.h"
#include "render/scene.h"
#include "render/series.h"
#include "server/journal.h"

namespace covey::server {

using Clock = std::chrono::steady_clock;

/// How a run begins.
struct Launch {
  Scenario scenario;
  /// Without `start`.
  Options options;
  /// The scenario's file, to be reloaded when it changes, and the file of the first agents. Either may be empty.
  std::string file, start_file;
  StartOptions start_options;
  /// The step at which to pause.
  std::optional<std::int64_t> pause_at;
  /// The parameters that the person has set, which outlast a reset.
  std::vector<Override> settings;
  /// The text came from a page, so no file may hold it.
  bool edited = false;
  /// The seed in `options` came from a page.
  bool reseeded = false;
};

/// A model as a person watches and changes it, over any number of restarts. It knows nothing of threads or HTTP.
/// A method that throws `InputError` has changed nothing.
class Session {
 public:
  /// A text that was refused, and why.
  struct Refused {
    std::string text;
    InputError error;
    /// It is that of a changed file. Otherwise the running model only stands in for it.
    bool from_file = true;
  };

  struct Condition {
    /// Counts every change; `edition` counts changes of the scene, and `run` restarts.
    std::int64_t serial = 0, edition = 0, run = 0;
    bool playing = true;
    /// The steps a second asked for; 0 is as many as possible.
    double rate = 0;
    /// Why the run cannot go on, or empty.
    std::string ended;
    bool failed = false;
    /// Where the run failed, if that was at a line of the scenario.
    std::optional<InputError> fault;
    bool restart_due = false;
    std::optional<Refused> refused_file;
  };

  /// How long a hold lasts unless it is asked for again, so that a page that has gone leaves no agent pinned.
  static constexpr std::chrono::seconds hold_lease{2};

  /// With `resumed`, the first run is that one, and `launch` is for those after it.
  explicit Session(Launch launch, std::optional<Simulation> resumed = {});

  const Simulation& simulation() const { return simulation_; }
  const detail::Scene& scene() const { return scene_; }
  const Condition& status() const { return status_; }
  const Launch& launch() const { return launch_; }
  const detail::EventHistory& events() const { return events_; }
  /// The run's, except for those that wait for a restart.
  std::vector<NamedValue> parameters() const;
  /// Those of `Launch::settings` that a reset would keep.
  std::vector<Override> lasting_settings() const;
  const detail::Series& series();
  /// The row of the series for the present state. Empty where a measure fails, or would slow a large run that is
  /// playing.
  std::vector<double> figures() const;
  /// The agent that is dragged or steered, if any.
  std::span<const Id> held() const { return hold_ ? std::span(&hold_->id, 1) : std::span<const Id>(); }
  /// See `Journal::scenario`.
  std::string stirred_scenario() const;
  /// The file that `covey resume` takes.
  std::string checkpoint() const { return detail::portable_checkpoint(simulation_); }

  void play(bool playing);
  void set_rate(double rate);
  /// One step. A failure ends the run and shows in the status.
  void step();

  /// Starts again, with the parameters as they were last set or, with `defaults`, as the scenario has them. A list
  /// whose length changes is as the scenario has it too.
  void reset(std::optional<std::uint64_t> seed, bool defaults);
  /// Starts again, and plays until this step. Without one, the run goes on and no longer pauses by itself.
  void run_to(std::optional<std::int64_t> step);
  /// Starts the text. A seed that it states replaces one chosen on a page and, if it has changed, any other.
  void edit(const std::string& text) { load(text, true); }
  void open_bundled(const std::string& name);
  /// Shows the page a text that does not run, for the person to mend.
  void offer(Refused refused);
  /// Reloads the scenario's file once it has changed and then stayed the same from one call to the next.
  void check_file();

  void set_parameter(const std::string& name, const Value& value);
  void set_list_parameter(const std::string& name, std::span<const double> numbers);
  /// Passes over the positions where no agent may stand, unless all are such.
  std::vector<Id> add(int species, std::span<const Vec> positions);
  void remove(std::span<const Id> ids);
  /// Gives the cells within `reach` cells of each point a value, as `paint_cells` does. Passes over points outside.
  void paint(const std::string& field, const Value& value, std::span<const Vec> points, int reach);
  /// Keeps an agent at `target` until `release`, or with `steer` has it chase the target. It acts where it is put.
  void hold(Id id, Vec target, bool steer);
  void release();
  /// Releases an agent whose `hold_lease` has run out.
  void check_hold(Clock::time_point now);

 private:
  struct Hold {
    Id id = nobody;
    int species = 0;
    Vec position, target;
    bool steer = false;
    Clock::time_point renewed;
  };

  void restart(Launch launch);
  void remember(const std::string& parameter, const std::string& value);
  void begin_run();
  void load(const std::string& text, bool edited);
  void take_step();
  void fail(const std::exception& error);
  void move_held();
  void log_events();
  void sample();
  void note_change();

  Launch launch_;
  /// Whether this run came from a checkpoint.
  bool resumed_ = false;
  Simulation simulation_;
  detail::Scene scene_;
  Condition status_;
  Journal journal_;
  std::optional<Hold> hold_;
  std::map<std::string, Value> awaiting_restart_;

  detail::Series series_;
  Clock::time_point next_sample_;
  detail::EventHistory events_;
  EventKinds kinds_ = EventKinds::all();
  std::int64_t unmute_at_ = 0;
  /// The file's bytes when it was last loaded, and when it was last looked at.
  std::string file_loaded_, file_seen_;
};

}  // namespace covey::server
