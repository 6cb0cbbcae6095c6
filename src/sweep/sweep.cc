#include "sweep/sweep.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

#include "base/hash.h"
#include "base/limits.h"
#include "base/sum.h"
#include "base/text.h"
#include "covey/run_tables.h"
#include "io/column_name.h"
#include "io/quote.h"

namespace covey::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// The columns of a measures file, after `step` and `time`.
template <class Cell>
std::vector<Cell> after_time(std::vector<Cell> cells) {
  cells.erase(cells.begin(), cells.begin() + 2);
  return cells;
}

std::vector<std::string> outcome_names(const Scenario& scenario) { return after_time(measures_columns(scenario)); }
std::vector<double> outcomes_of(const Simulation& simulation) { return after_time(measures_row(simulation)); }

/// Takes a run through its steps, in stretches short enough to heed a request to stop.
class Stepper {
 public:
  Stepper(Simulation& simulation, const std::function<bool()>& stop) : simulation_(simulation), stop_(stop) {}

  /// Returns whether the step was reached.
  bool go_to(std::int64_t last) {
    while (simulation_.steps_done() < last) {
      interrupted_ = stop_ && stop_();
      if (interrupted_) return false;
      const std::int64_t wanted = std::min(stretch_, last - simulation_.steps_done());
      const Clock::time_point began = Clock::now();
      const std::int64_t taken = simulation_.step(wanted);
      const Clock::duration took = Clock::now() - began;
      stepping_ += took;
      if (taken < wanted) return false;
      constexpr std::int64_t longest = 64;
      stretch_ = took < std::chrono::milliseconds(10) ? std::min(2 * wanted, longest) : 1;
    }
    return true;
  }

  bool interrupted() const { return interrupted_; }
  double seconds() const { return std::chrono::duration<double>(stepping_).count(); }

 private:
  Simulation& simulation_;
  const std::function<bool()>& stop_;
  std::int64_t stretch_ = 1;
  Clock::duration stepping_{};
  bool interrupted_ = false;
};

/// Runs to the end, and gives the counts and measures as means over the last `window` steps, or fewer if it is shorter.
std::vector<double> finish(Simulation& simulation, Stepper& stepper, std::int64_t last, std::int64_t window) {
  // A run with `until` may end at any step, so each has to be measured.
  if (window <= 1 || simulation.scenario().until().empty()) stepper.go_to(window <= 1 ? last : last - window);
  std::deque<std::vector<double>> recent;
  while (window > 1 && simulation.steps_done() < last && stepper.go_to(simulation.steps_done() + 1)) {
    if (std::cmp_equal(recent.size(), window)) recent.pop_front();
    recent.push_back(outcomes_of(simulation));
  }
  if (recent.empty()) return outcomes_of(simulation);
  std::vector<double> means(recent.front().size());
  std::vector<double> series(recent.size());
  for (std::size_t column = 0; column < means.size(); ++column) {
    std::ranges::transform(recent, series.begin(), [&](const std::vector<double>& row) { return row[column]; });
    means[column] = orderless_sum(series) / static_cast<double>(series.size());
  }
  return means;
}

std::string digest_of_agents(const std::vector<NewAgent>& agents) {
  const auto text_of = [](const std::optional<Vec>& vector) {
    return vector ? fmt::format("{} {} {}", vector->x, vector->y, vector->z) : "";
  };
  std::string chain;
  for (const NewAgent& agent : agents) {
    chain += fmt::format(",{},{},{},{},{},{}", agent.species, agent.id.value_or(nobody), text_of(agent.position),
                         text_of(agent.velocity), agent.size.value_or(-1), agent.state.value_or(-1));
    for (const NamedValue& variable : agent.variables) chain += "," + variable.name + text_of(variable.value.vector);
    chain = digest(chain);
  }
  return chain;
}

}  // namespace

struct Sweep::Compiled {
  std::mutex mutex;
  std::int64_t point = -1;
  std::optional<Scenario> scenario;
};

Sweep::Sweep(Scenario scenario, SweepSettings settings, const Options& options)
    : scenario_(std::move(scenario)), settings_(std::move(settings)), compiled_(std::make_shared<Compiled>()) {
  constexpr std::int64_t longest_window = 10'000'000;
  if (settings_.replicates < 1 || settings_.samples < 0 || settings_.steps.value_or(0) < 0) {
    throw InputError("a sweep needs 1 or more replicates, and no negative number of samples or steps");
  }
  if (settings_.steps > limits::steps) {
    throw InputError(fmt::format("a run can take up to the limit of {} steps", limits::steps));
  }
  if (settings_.average_last < 0 || settings_.average_last > longest_window) {
    throw InputError(fmt::format("--average-last can be from 0 to the limit of {} steps", longest_window));
  }
  for (const std::string& text : settings_.vary) {
    Axis axis(text);
    if (axis.key() == "run.seed")
      throw InputError("--vary run.seed: use --replicates, which gives each run its own seed");
    if (axis.key() == "run.steps" && settings_.steps) throw InputError("--steps would undo --vary run.steps");
    const auto has_its_key = [&](const Axis& other) { return same_key(other.key(), axis.key()); };
    if (std::ranges::any_of(axes_, has_its_key)) throw InputError(fmt::format("--vary names '{}' twice", axis.key()));
    if (axis.sampled() && settings_.samples == 0) {
      throw InputError(fmt::format("--vary {0}: add a step ({0}:STEP), or --samples N for a Latin hypercube", text));
    }
    axes_.push_back(std::move(axis));
  }
  if (settings_.samples > 0 && std::ranges::none_of(axes_, &Axis::sampled)) {
    throw InputError("--samples needs a key to sample, given as --vary KEY=from:to");
  }
  lay_out_runs();
  try_starting(options);
}

void Sweep::lay_out_runs() {
  auto runs =
      static_cast<double>(settings_.replicates) * static_cast<double>(std::max<std::int64_t>(settings_.samples, 1));
  for (const Axis& axis : axes_) runs *= axis.sampled() ? 1 : static_cast<double>(axis.size());
  if (runs > most_runs) {
    throw InputError(fmt::format("this sweep has {} runs, more than the limit of {}", number_text(runs), most_runs));
  }
  size_ = static_cast<std::int64_t>(runs);

  if (!settings_.seed) settings_.seed = Simulation(scenario_, {.threads = 1, .start = std::vector<NewAgent>{}}).seed();
  // Consecutive seeds are distinct, and below 2^31 they pass through R and spreadsheets unchanged.
  first_seed_ = scramble(*settings_.seed) % 2'000'000'000;
  for (std::uint64_t stream = scramble(*settings_.seed); Axis & axis : axes_) {
    if (axis.sampled()) axis.sample(settings_.samples, ++stream);
  }
}

void Sweep::note_warnings(const Scenario& of_run) {
  // The later lines quote the value, which differs from run to run.
  const auto first_line = [](std::string_view text) { return text.substr(0, text.find('\n')); };
  for (const std::string& warning : of_run.warnings()) {
    const auto among = [&](const auto& known) {
      return std::ranges::count(known, first_line(warning), first_line) > 0;
    };
    if (!among(scenario_.warnings()) && !among(warnings_of_runs_)) warnings_of_runs_.push_back(warning);
  }
}

// A misspelt key fails every run, and is refused at once. A value that fails only some runs is theirs to record.
void Sweep::try_starting(const Options& options) {
  std::exception_ptr first_refusal;
  bool started = false;
  for (const std::int64_t index : {std::int64_t{0}, size_ - 1, size_ / 2, size_ / 3}) {
    if (started && (index != size_ - 1 || size_ == settings_.replicates)) continue;
    try {
      const Simulation simulation = start(run(index), options);
      for (const Axis& axis : axes_) simulation.scenario().require_used(axis.key());
      note_warnings(simulation.scenario());
      agents_ = std::max(agents_, simulation.count());
      if (!std::exchange(started, true)) outcomes_ = outcome_names(simulation.scenario());
    } catch (const Error&) {
      if (!first_refusal) first_refusal = std::current_exception();
    }
  }
  if (!started) std::rethrow_exception(first_refusal);
}

std::vector<std::int64_t> Sweep::places(std::int64_t index) const {
  std::int64_t point = index / settings_.replicates;
  const std::int64_t samples = std::max<std::int64_t>(settings_.samples, 1);
  std::vector<std::int64_t> places(axes_.size(), point % samples);
  point /= samples;
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    if (axes_[axis].sampled()) continue;
    places[axis] = point % axes_[axis].size();
    point /= axes_[axis].size();
  }
  return places;
}

SweepRun Sweep::run(std::int64_t index) const {
  if (index < 0 || index >= size_)
    throw InputError(fmt::format("this sweep has runs 0 to {}, not {}", size_ - 1, index));
  SweepRun run{.run = index, .replicate = index % settings_.replicates, .seed = first_seed_ + index};
  for (std::size_t axis = 0; const std::int64_t place : places(index)) {
    run.overrides.push_back({axes_[axis].key(), axes_[axis].value(place)});
    ++axis;
  }
  return run;
}

std::vector<std::string> Sweep::warnings() const {
  std::vector<std::string> messages = warnings_of_runs_;
  for (const Override& change : scenario_.overrides()) {
    if (std::ranges::any_of(axes_, [&](const Axis& axis) { return same_key(axis.key(), change.key); })) {
      messages.push_back(printable(
          fmt::format("--set {}={} has no effect, since --vary gives that key its values", change.key, change.value)));
    }
  }
  return messages;
}

std::string Sweep::header() const {
  constexpr std::string_view fixed = "run replicate seed steps stopped";
  std::string line = "run,replicate,seed";
  for (const Axis& axis : axes_)
    line += "," + csv_text((is_among(axis.key(), fixed) ? "parameters." : "") + axis.key());
  line += ",steps,stopped";
  for (std::size_t column = 0; const std::string& name : outcomes_) {
    const char* table = column++ < scenario_.species().size() ? "species." : "measures.";
    line += "," + csv_text((is_among(name, fixed) ? table : "") + name);
  }
  return line + "\n";
}

std::string Sweep::row_start(std::int64_t index) const {
  const SweepRun planned = run(index);
  std::string row = fmt::format("{},{},{},", planned.run, planned.replicate, planned.seed);
  for (const Override& setting : planned.overrides) row += csv_text(setting.value) + ",";
  return row;
}

std::string Sweep::identity() const {
  std::string text = fmt::format("covey {}\nscenario {}\n", version(), digest(scenario_.text_with_overrides()));
  text += fmt::format("--vary {}\n", printable(fmt::format("{}", fmt::join(settings_.vary, " "))));
  text += fmt::format("--samples {}\n--replicates {}\n--average-last {}\n--seed {}\n", settings_.samples,
                      settings_.replicates, settings_.average_last, *settings_.seed);
  text += fmt::format("--steps {}\n", settings_.steps ? std::to_string(*settings_.steps) : "from the scenario");
  return text + fmt::format("--start {}\n", settings_.start ? digest_of_agents(settings_.start->agents()) : "none");
}

Simulation Sweep::start(const SweepRun& run, Options options) const {
  const std::int64_t point = run.run / settings_.replicates;
  std::unique_lock lock(compiled_->mutex);
  std::optional<Scenario> scenario = compiled_->point == point ? compiled_->scenario : std::nullopt;
  lock.unlock();
  if (!scenario) {
    scenario = scenario_.with(run.overrides);
    lock.lock();
    compiled_->point = point;
    compiled_->scenario = scenario;
    lock.unlock();
  }
  options.seed = run.seed;
  return settings_.start ? settings_.start->start(*scenario, options) : Simulation(*scenario, options);
}

std::optional<SweepResult> Sweep::execute(std::int64_t index, const Options& options,
                                          const std::function<bool()>& stop) const {
  SweepResult result{.row = row_start(index)};
  std::optional<Simulation> simulation;
  try {
    simulation.emplace(start(run(index), options));
    if (outcome_names(simulation->scenario()) != outcomes_)
      throw RunError("its counts and measures differ from the table's");
    const std::int64_t last = settings_.steps.value_or(simulation->planned_steps());
    Stepper stepper(*simulation, stop);
    const std::vector<double> values = finish(*simulation, stepper, last, settings_.average_last);
    if (stepper.interrupted()) return std::nullopt;
    result.stepping_seconds = stepper.seconds();
    result.row += fmt::format("{},{}", simulation->steps_done(), simulation->steps_done() < last ? "until" : "steps");
    for (const double value : values) result.row += "," + number_text(value);
    result.row += "\n";
    return result;
  } catch (const Error& error) {
    result.error = error.what();
  } catch (const std::bad_alloc&) {
    result.error = "there is not enough memory for this run";
  }
  result.row +=
      fmt::format("{},failed{}\n", simulation ? simulation->steps_done() : 0, std::string(outcomes_.size(), ','));
  return result;
}

}  // namespace covey::detail
