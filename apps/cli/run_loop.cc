#include "cli/run_loop.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <sstream>

#include "base/text.h"
#include "cli/interrupt.h"
#include "cli/narrator.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "cli/warnings.h"
#include "io/output_file.h"

namespace covey::cli {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

detail::Interval parse_interval(const std::string& text) {
  const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view("smh").find(text.back());
  try {
    if (unit == std::string_view::npos) {
      return {.steps = static_cast<std::int64_t>(parse_whole(text, 1, std::numeric_limits<std::int64_t>::max()))};
    }
    const double seconds = parse_number(text.substr(0, text.size() - 1)) * std::array{1, 60, 3600}[unit];
    if (seconds > 0) return {.seconds = seconds};
  } catch (const InputError&) {  // The message below covers both forms.
  }
  throw InputError("'" + text + "' is neither a number of steps, such as 1000, nor a time, such as 30s, 10m or 2h");
}

class RunLoop {
 public:
  RunLoop(Simulation& simulation, const OutputOptions& options, const RunPlan& plan)
      : simulation_(simulation), options_(options), plan_(plan), files_(simulation, options.outputs) {
    const bool stdout_taken =
        std::ranges::any_of(options.paths(), [](const NamedPath& file) { return detail::is_stdout(file.path); });
    if (plan.narrate && !options.quiet && !stdout_taken) narrator_.emplace(simulation, plan.origin);
    simulation.record_events(
        {files_.events_wanted().bits | plan.events_observed.bits | (narrator_ ? Narrator::events_wanted().bits : 0)});
  }

  Status run() {
    if (plan_.observe) plan_.observe(simulation_, {});
    // At once, so that no older checkpoint stands beside the files that have just been begun.
    save_checkpoint(false);
    const auto [ending, stepping_seconds] = take_steps();
    save_checkpoint(ending != Ending::interrupted);
    files_.record_last(simulation_);
    files_.close();
    options_.links.write(simulation_);

    if (narrator_) narrator_->finish(simulation_, ending, options_.outputs.events.path);
    if (options_.json) print(json_report(simulation_, ending, stepping_seconds));
    if (ending != Ending::interrupted) return Status::done;
    const std::string way_on = "; 'covey resume " + detail::printable(options_.checkpoint) + "' goes on from there";
    note(fmt::format("covey: interrupted after step {}{}", simulation_.steps_done(),
                     options_.checkpoint.empty() ? "" : way_on));
    return Status::interrupted;
  }

 private:
  Stepped take_steps() {
    Progress progress("steps", static_cast<double>(plan_.last_step), !options_.quiet);
    bool in_step = true;
    const auto after_step = [&] {
      in_step = false;
      record(progress);
      in_step = true;
    };
    try {
      return step_to(simulation_, plan_.last_step, {.stop = interrupted, .after_step = after_step});
    } catch (const std::exception&) {
      if (in_step) keep_earlier_steps();
      throw;
    }
  }

  /// The steps that led up to a failure are what the user needs in order to understand it.
  void keep_earlier_steps() {
    try {
      files_.close();
      if (narrator_) narrator_->flush();
    } catch (const RunError& second) {
      note("covey: " + std::string(second.what()));
    }
  }

  void record(Progress& progress) {
    constexpr double seconds_between_flushes = 0.1;
    const Clock::time_point now = Clock::now();
    const std::vector<Event> events = simulation_.take_events();
    files_.record(simulation_, events);
    if (narrator_) narrator_->record(simulation_, events);
    if (plan_.observe) plan_.observe(simulation_, events);
    if (checkpoint_is_due(now)) save_checkpoint(false);

    if (seconds_between(flushed_, now) < seconds_between_flushes) return;
    flushed_ = now;
    files_.flush();
    if (narrator_) narrator_->flush();
    progress.update(static_cast<double>(simulation_.steps_done()));
  }

  bool checkpoint_is_due(Clock::time_point now) const {
    const detail::Interval& interval = options_.interval;
    if (options_.checkpoint.empty() || simulation_.steps_done() == plan_.last_step) return false;
    return interval.steps > 0 ? simulation_.steps_done() % interval.steps == 0
                              : seconds_between(saved_, now) >= interval.seconds;
  }

  void save_checkpoint(bool finished) {
    if (options_.checkpoint.empty()) return;
    detail::write_checkpoint(options_.checkpoint, {.simulation = simulation_.save(),
                                                   .last_step = plan_.last_step,
                                                   .finished = finished,
                                                   .interval = options_.interval,
                                                   .every = options_.outputs.every,
                                                   .variables = options_.outputs.variables,
                                                   .marks = files_.sync(),
                                                   .cells = options_.outputs.cells});
    saved_ = Clock::now();
  }

  Simulation& simulation_;
  const OutputOptions& options_;
  const RunPlan& plan_;
  RunWriter files_;
  std::optional<Narrator> narrator_;
  Clock::time_point saved_, flushed_ = Clock::now();
};

}  // namespace

void OutputOptions::declare(Flags& flags) {
  flags.text("--tracks", "FILE", outputs.tracks.path, "Write each agent's position and velocity as CSV; - is stdout");
  flags.add({.name = "--vars",
             .value_name = "A,B",
             .help = "Add variables to the tracks: their names, size, speed, heading, or all",
             .take =
                 [this](const std::string& list) {
                   std::istringstream names(list);
                   for (std::string name; std::getline(names >> std::ws, name, ',');) outputs.variables.push_back(name);
                 },
             .repeated = true});
  flags.toggle("--cells", outputs.cells, "Add a row for each cell of the grid to the tracks");
  flags.text("--measures", "FILE", outputs.measures.path, "Write the counts and measures as CSV");
  flags.add({"--every", "K", "Write tracks and measures at every Kth step, and the last", [this](const std::string& k) {
               outputs.every = static_cast<std::int64_t>(parse_whole(k, 1, std::numeric_limits<std::int64_t>::max()));
               every_given = true;
             }});
  flags.text("--events", "FILE", outputs.events.path, "Write meals, births, deaths, messages and so on as JSON Lines");
  links.declare(flags);
  flags.text("--checkpoint", "FILE", checkpoint,
             "Save the run for 'covey resume': at intervals, on Ctrl-C, at the end");
  flags.add({"--checkpoint-every", "N", "Steps between checkpoints, or a time such as 30s or 2h (default: 5m)",
             [this](const std::string& text) {
               interval = parse_interval(text);
               interval_given = true;
             }});
  flags.toggle("--json", json, "Print only a summary, as JSON");
  flags.toggle("--quiet", quiet, "Print no report and no progress");
}

std::vector<NamedPath> OutputOptions::paths() const {
  std::vector<NamedPath> all = {{"--json", json ? "-" : ""},
                                {"--tracks", outputs.tracks.path},
                                {"--measures", outputs.measures.path},
                                {"--events", outputs.events.path},
                                {"--checkpoint", checkpoint}};
  for (const NamedPath& file : links.paths()) all.push_back(file);
  return all;
}

void OutputOptions::check_flags() const {
  if (interval_given && checkpoint.empty()) throw InputError("--checkpoint-every needs --checkpoint FILE");
  if (detail::is_stdout(checkpoint))
    throw InputError("--checkpoint needs a file, since each checkpoint replaces the one before");
  if (!outputs.variables.empty() && outputs.tracks.path.empty()) {
    throw InputError("--vars needs --tracks FILE");
  }
  if (outputs.cells && outputs.tracks.path.empty()) throw InputError("--cells needs --tracks FILE");
}

void OutputOptions::warn_of_idle_every() const {
  if (quiet || !every_given || !outputs.tracks.path.empty() || !outputs.measures.path.empty()) return;
  warn(std::string("--every has no effect without --tracks or --measures") +
       (checkpoint.empty() ? "" : ". Did you mean --checkpoint-every?"));
}

Status run_to_end(Simulation& simulation, const OutputOptions& options, const RunPlan& plan) {
  options.links.check(simulation.scenario());
  const bool only_cells = simulation.grid() && simulation.scenario().species().size() == 1;
  if (only_cells && !options.outputs.tracks.path.empty() && !options.outputs.cells && !options.quiet)
    warn("this scenario has only cells, so the tracks will have no rows. Add --cells.");
  catch_interrupts();
  return RunLoop(simulation, options, plan).run();
}

}  // namespace covey::cli
