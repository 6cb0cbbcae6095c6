#include "server/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "base/encoding.h"
#include "base/formula_error.h"
#include "host/read_file.h"

namespace covey::server {
namespace {

/// Up to this many agents, measures are cheap enough to take at every step.
constexpr std::size_t always_sampled = 5000;

Simulation begin(const Launch& launch) {
  const Scenario scenario = launch.settings.empty() ? launch.scenario : launch.scenario.with(launch.settings);
  if (launch.start_file.empty()) return Simulation(scenario, launch.options);
  return RecordedStart(launch.start_file, scenario, launch.start_options).start(scenario, launch.options);
}

/// Empty while the file is missing, as it is for a moment when some editors save. A pipe is never read twice.
std::string bytes_of(const std::string& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return {};
  try {
    return detail::read_file(file, detail::limits::scenario_bytes);
  } catch (const InputError&) {
    return {};
  }
}

const ParameterInfo* find_parameter(const Scenario& scenario, const std::string& name) {
  const auto& all = scenario.parameters();
  const auto found = std::find_if(all.begin(), all.end(), [&](const ParameterInfo& each) { return each.name == name; });
  return found == all.end() ? nullptr : &*found;
}

bool has_parameter(const Scenario& scenario, const std::string& name) {
  return find_parameter(scenario, name) != nullptr ||
         std::ranges::count(scenario.list_parameters(), name, &ListInfo::name) > 0;
}

}  // namespace

Session::Session(Launch launch, std::optional<Simulation> resumed)
    : launch_(std::move(launch)),
      resumed_(resumed.has_value()),
      simulation_(resumed ? std::move(*resumed) : begin(launch_)),
      file_loaded_(bytes_of(launch_.file)) {
  begin_run();
  status_.rate = scene_.tempo.pace;
  status_.playing = launch_.pause_at != 0 && !resumed_ && !status_.failed;
}

void Session::restart(Launch launch) {
  simulation_ = begin(launch);
  launch_ = std::move(launch);
  resumed_ = false;
  // A run that stopped by itself was not paused by the person.
  status_.playing = status_.playing || !status_.ended.empty();
  begin_run();
}

void Session::begin_run() {
  scene_ = detail::scene_of(simulation_);
  status_ = {.serial = status_.serial + 1,
             .edition = status_.edition + 1,
             .run = status_.run + 1,
             .playing = status_.playing,
             .rate = status_.rate,
             .refused_file = status_.refused_file};
  journal_ = {};
  hold_.reset();
  awaiting_restart_.clear();
  events_ = {};
  series_ = detail::Series(simulation_.scenario());
  simulation_.record_events(kinds_ = EventKinds::all());
  try {
    series_.add(simulation_);
  } catch (const RunError& error) {
    fail(error);
  }
}

void Session::fail(const std::exception& error) {
  status_.ended =
      dynamic_cast<const std::bad_alloc*>(&error) ? "There is not enough memory for this run." : error.what();
  status_.failed = true;
  status_.playing = false;
  if (const auto* located = dynamic_cast<const detail::FormulaError*>(&error)) status_.fault = located->fault();
}

void Session::note_change() {
  ++status_.serial;
  if (scene_.geometry == simulation_.geometry()) return;
  scene_.geometry = simulation_.geometry();
  ++status_.edition;
}

const detail::Series& Session::series() {
  if (!status_.playing && !status_.failed) series_.add(simulation_);
  return series_;
}

std::vector<double> Session::figures() const {
  if (status_.playing && detail::weight_of(simulation_) > always_sampled) return {};
  try {
    return series_.row_of(simulation_).values;
  } catch (const RunError&) {
    return {};
  }
}

std::vector<NamedValue> Session::parameters() const {
  std::vector<NamedValue> all = simulation_.parameters();
  for (auto& [name, value] : all) {
    if (awaiting_restart_.contains(name)) value = awaiting_restart_.at(name);
  }
  return all;
}

std::string Session::stirred_scenario() const {
  if (resumed_) throw RunError("This run came from a checkpoint, which does not say what was done to it before.");
  return journal_.scenario(simulation_, launch_.start_file, status_.failed);
}

void Session::play(bool playing) {
  status_.playing = playing;
  note_change();
}

void Session::set_rate(double rate) {
  if (rate != 0 && !(rate >= 0.01 && rate <= 1e6))
    throw InputError("a rate is from 0.01 to 1,000,000, or 0 for no limit");
  status_.rate = rate;
  note_change();
}

void Session::step() {
  try {
    if (status_.failed) {
      status_.playing = false;
    } else {
      take_step();
    }
  } catch (const std::exception& error) {
    fail(error);
  }
  if (simulation_.steps_done() == launch_.pause_at) status_.playing = false;
  note_change();
}

void Session::take_step() {
  move_held();
  const std::int64_t before = simulation_.steps_done();
  const auto note_hold = [&] {
    if (hold_) journal_.note_hold(hold_->id);
  };
  try {
    simulation_.step_holding(held());
  } catch (const RunError&) {
    note_hold();
    throw;
  }
  log_events();
  if (simulation_.steps_done() == before) {
    journal_.note_end(simulation_);
    status_.ended = fmt::format("The run is over after {} steps: {}", before, simulation_.scenario().until());
    status_.playing = false;
    return;
  }
  note_hold();
  status_.ended.clear();
  sample();
}

/// Keeps the log, but not of a kind of event that would take much of the engine's time.
void Session::log_events() {
  constexpr std::size_t flood = 4000;
  constexpr std::int64_t muted_steps = 200;
  std::array<std::size_t, detail::event_kind_count> tally{};
  const std::uint32_t before = kinds_.bits;
  if (simulation_.steps_done() >= unmute_at_) kinds_ = EventKinds::all();
  for (Event& event : simulation_.take_events()) {
    const auto kind = static_cast<unsigned>(event.kind);
    if (++tally[kind] <= flood) {
      events_.add(std::move(event));
    } else {
      events_.pass_over(event);
      kinds_.bits &= ~(1U << kind);
      unmute_at_ = simulation_.steps_done() + muted_steps;
    }
  }
  if (kinds_.bits != before) simulation_.record_events(kinds_);
}

/// Keeps the plots, in a large run only as often as takes a twentieth of the engine's time.
void Session::sample() {
  if (!series_.wants(simulation_.steps_done())) return;
  const Clock::time_point start = Clock::now();
  if (start < next_sample_ && detail::weight_of(simulation_) > always_sampled) return;
  series_.add(simulation_);
  next_sample_ = start + 20 * (Clock::now() - start);
}

void Session::reset(std::optional<std::uint64_t> seed, bool defaults) {
  Launch launch = launch_;
  if (seed) launch.options.seed = seed;
  launch.reseeded = launch.reseeded || seed.has_value();
  launch.settings = defaults ? std::vector<Override>() : lasting_settings();
  restart(std::move(launch));
}

void Session::run_to(std::optional<std::int64_t> step) {
  if (step) {
    reset({}, false);
    status_.playing = step != 0 && !status_.failed;
  }
  launch_.pause_at = step;
  ++status_.edition;
  note_change();
}

std::vector<Override> Session::lasting_settings() const {
  const std::vector<ListInfo>& before = simulation_.scenario().list_parameters();
  std::vector<Override> settings, lists;
  for (const Override& each : launch_.settings)
    (std::ranges::count(before, each.key, &ListInfo::name) > 0 ? lists : settings).push_back(each);
  if (lists.empty()) return settings;
  const Scenario next = launch_.scenario.with(settings);
  for (const Override& each : lists) {
    const auto list = std::ranges::find(next.list_parameters(), each.key, &ListInfo::name);
    if (list != next.list_parameters().end() &&
        list->lengths == std::ranges::find(before, each.key, &ListInfo::name)->lengths)
      settings.push_back(each);
  }
  return settings;
}

void Session::load(const std::string& text, bool edited) {
  const Scenario plain = launch_.scenario.with_text(text);
  std::vector<Override> overrides = launch_.scenario.overrides();
  std::erase_if(overrides, [&](const Override& each) {
    return has_parameter(launch_.scenario, each.key) && !has_parameter(plain, each.key);
  });
  Launch launch = launch_;
  launch.scenario = overrides.empty() ? plain : plain.with(overrides);
  launch.edited = edited;
  if (const std::string& seed = plain.stated_seed();
      !seed.empty() && (launch.reseeded || seed != launch_.scenario.stated_seed())) {
    launch.options.seed.reset();
    launch.reseeded = false;
  }
  launch.settings.clear();
  restart(std::move(launch));
  status_.refused_file.reset();
}

void Session::open_bundled(const std::string& name) {
  restart({.scenario = Scenario::from_text(Scenario::bundled_text(name), name),
           .options = {.threads = launch_.options.threads, .simd = launch_.options.simd}});
  status_.refused_file.reset();
  status_.rate = scene_.tempo.pace;
  status_.playing = !status_.failed;
}

void Session::offer(Refused refused) {
  status_.refused_file = std::move(refused);
  note_change();
}

void Session::check_file() {
  const std::string bytes = bytes_of(launch_.file);
  const bool settled = bytes == std::exchange(file_seen_, bytes);
  if (bytes.empty() || bytes == file_loaded_ || !settled) return;
  file_loaded_ = bytes;
  std::string text;
  try {
    text = detail::to_utf8(bytes);
    load(text, false);
  } catch (const InputError& error) {
    offer({text, error});
  } catch (const std::exception& error) {
    offer({text, InputError(error.what())});
  }
}

void Session::set_parameter(const std::string& name, const Value& value) {
  const ParameterInfo* parameter = find_parameter(simulation_.scenario(), name);
  if (parameter == nullptr && has_parameter(simulation_.scenario(), name))
    throw InputError(fmt::format("'{}' is a list.", name));
  const std::string text = toml_value(value, simulation_.scenario().dimensions());
  try {
    simulation_.set_parameter(name, value);
    journal_.note_set(simulation_, name, text);
    awaiting_restart_.erase(name);
  } catch (const InputError&) {
    // What a running world cannot take, such as another size, may do for a new one.
    if (parameter == nullptr || !parameter->needs_restart || parameter->type != value.type) throw;
    awaiting_restart_[name] = value;
  }
  status_.restart_due = status_.restart_due || parameter->needs_restart;
  remember(name, text);
}

void Session::set_list_parameter(const std::string& name, std::span<const double> numbers) {
  simulation_.set_list_parameter(name, numbers);
  for (const NamedList& list : simulation_.list_parameters()) {
    if (list.info.name != name) continue;
    const std::string text = toml_list(list, simulation_.scenario().dimensions());
    journal_.note_set(simulation_, name, text);
    remember(name, text);
  }
}

void Session::remember(const std::string& parameter, const std::string& value) {
  std::erase_if(launch_.settings, [&](const Override& each) { return each.key == parameter; });
  launch_.settings.push_back({parameter, value});
  note_change();
}

std::vector<Id> Session::add(int species, std::span<const Vec> positions) {
  std::vector<NewAgent> agents;
  for (const Vec position : positions) {
    if (simulation_.is_free(position)) agents.push_back({.species = species, .position = position});
  }
  if (agents.empty()) throw InputError("Agents can be dropped only inside the world, and outside its obstacles.");
  std::vector<Id> ids = simulation_.add(agents);
  for (const NewAgent& agent : agents) journal_.note_add(simulation_, species, *agent.position);
  log_events();
  note_change();
  return ids;
}

void Session::remove(std::span<const Id> ids) {
  if (scene_.grid && std::ranges::any_of(ids, [&](Id id) { return id >= scene_.grid->first_id; }))
    throw InputError("Cells cannot be removed.");
  if (simulation_.count() == 0) return;
  simulation_.remove(ids);
  journal_.note_remove(simulation_, ids);
  log_events();
  note_change();
}

void Session::paint(const std::string& field, const Value& value, std::span<const Vec> points, int reach) {
  if (!scene_.grid) throw InputError("This scenario has no cells to paint.");
  for (const Vec point : points) {
    const std::optional<Dab> dab = Dab::at(simulation_, point, reach);
    if (!dab) continue;
    paint_cells(simulation_, dab->ids, field, value);
    journal_.note_paint(simulation_, *dab, field, value);
  }
  note_change();
}

void Session::hold(Id id, Vec target, bool steer) {
  const bool same_agent = hold_ && hold_->id == id;
  const bool only_renews = same_agent && hold_->target == target && hold_->steer == steer;
  if (!same_agent) release();
  for (int species = 0; !hold_ && species < std::ssize(scene_.species); ++species) {
    if (scene_.species[species].is_grid) continue;
    const std::vector<Id> ids = simulation_.ids(species);
    const auto found = std::ranges::find(ids, id);
    if (found != ids.end())
      hold_ = {.id = id, .species = species, .position = simulation_.positions(species)[found - ids.begin()]};
  }
  if (!hold_) return;
  hold_->target = target;
  hold_->steer = steer;
  hold_->renewed = Clock::now();
  if (only_renews || (steer && status_.playing)) return;
  move_held();
  note_change();
}

void Session::release() {
  if (!hold_) return;
  hold_.reset();
  note_change();
}

void Session::check_hold(Clock::time_point now) {
  if (hold_ && now - hold_->renewed > hold_lease) release();
}

/// Puts the agent where it is to act in the next step. Its speed is left alone, since others' rules may read it.
void Session::move_held() {
  constexpr double share_of_way = 0.2;
  if (!hold_) return;
  Hold& hold = *hold_;
  const Vec way = hold.target - hold.position;
  const Vec next = hold.steer ? hold.position + share_of_way * way : hold.target;
  if (simulation_.is_free(next)) hold.position = next;
  const std::optional<Vec> heading = hold.steer && length(way) > 1e-9 ? std::optional(unit(way) + Vec{}) : std::nullopt;
  const auto write = [&](const char* field, Vec value) {
    const std::array parts{value.x, value.y, value.z};
    simulation_.write(hold.species, field, {&hold.id, 1}, std::span(parts).first(simulation_.scenario().dimensions()));
  };
  try {
    write("position", hold.position);
  } catch (const InputError&) {
    // It has died, or an obstacle has grown over it.
    return release();
  }
  if (heading) write("heading", *heading);
  journal_.note_move(simulation_, hold.id, hold.position, heading);
}

}  // namespace covey::server
