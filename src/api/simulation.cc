#include "covey/simulation.h"

#include <fmt/format.h>

#include <new>

#include "base/formula_error.h"
#include "base/host.h"
#include "base/limits.h"
#include "engine/fields.h"
#include "engine/snapshot.h"

namespace covey {
namespace {

std::unique_ptr<detail::Engine> new_engine(const detail::Model& model, std::optional<std::uint64_t> seed,
                                           const Options& options) {
  if (options.threads < 0 || options.threads > detail::limits::threads) {
    throw InputError(
        fmt::format("the number of threads must be from 1 to the limit of {}, or 0 for all", detail::limits::threads));
  }
  return std::make_unique<detail::Engine>(model, seed, options.threads > 0 ? options.threads : available_threads(),
                                          detail::simd_named(options.simd));
}

template <class Info>
std::vector<NamedValue> named_values(detail::Engine& engine, const detail::Values& values,
                                     const std::vector<Info>& infos) {
  std::vector<NamedValue> named;
  try {
    for (const Value& value : evaluate(engine, values)) named.push_back({infos[named.size()].name, value});
  } catch (const InputError& error) {
    throw detail::FormulaError(
        InputError(error.location(), fmt::format("after step {}, {}", engine.world.step, error.cause())));
  }
  return named;
}

std::vector<Vec> as_vectors(const std::vector<double>& values, std::size_t dimensions) {
  std::vector<Vec> vectors(values.size() / dimensions);
  for (std::size_t index = 0; index < vectors.size(); ++index) {
    const double* const parts = &values[index * dimensions];
    vectors[index] = {parts[0], parts[1], dimensions == 3 ? parts[2] : 0};
  }
  return vectors;
}

}  // namespace

std::string_view name_of(Event::Kind kind) {
  constexpr std::array<std::string_view, 9> names = {"ate",   "missed", "born",   "died", "escaped",
                                                     "state", "said",   "raised", "sent"};
  return names[static_cast<int>(kind)];
}

std::vector<std::string> simd_names() {
  std::vector<std::string> names;
  for (const detail::Simd simd : detail::supported_simd()) names.emplace_back(name_of(simd));
  return names;
}

int available_threads() { return std::min(detail::host::usable_processors(), detail::limits::threads); }

std::string_view version() { return COVEY_VERSION; }

Simulation::Simulation(Scenario scenario, std::unique_ptr<detail::Engine> engine)
    : scenario_(std::move(scenario)), engine_(std::move(engine)) {}

Simulation::Simulation(const Scenario& scenario, const Options& options)
    : Simulation(scenario, new_engine(*scenario.model_, options.seed, options)) {
  try {
    if (options.start) {
      add_agents(*engine_, *options.start, true);
    } else {
      populate(*engine_);
    }
  } catch (const std::bad_alloc&) {
    throw InputError(Location{.file = scenario.name()}, "there is not enough memory for this many agents. Use fewer.");
  }
}

Simulation::Simulation(const Simulation& other)
    : Simulation(other.scenario_, std::make_unique<detail::Engine>(*other.engine_)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation& Simulation::operator=(Simulation other) noexcept {
  std::swap(scenario_, other.scenario_);
  std::swap(engine_, other.engine_);
  if (engine_ && other.engine_) {
    // A reference from `geometry()` stays with this object.
    std::swap(engine_->shown_geometry, other.engine_->shown_geometry);
    *engine_->shown_geometry = *other.engine_->shown_geometry;
  }
  return *this;
}

std::int64_t Simulation::step(std::int64_t steps) {
  std::int64_t taken = 0;
  while (taken < steps && detail::step(*engine_)) ++taken;
  return taken;
}

std::int64_t Simulation::step_holding(std::span<const Id> ids) {
  engine_->held.assign(ids.begin(), ids.end());
  return step();
}

const Scenario& Simulation::scenario() const { return scenario_; }
const Geometry& Simulation::geometry() const { return *engine_->shown_geometry; }
std::uint64_t Simulation::seed() const { return engine_->world.seed; }
int Simulation::threads() const { return engine_->workers.threads(); }
std::string_view Simulation::simd() const { return name_of(engine_->simd); }
std::int64_t Simulation::planned_steps() const { return engine_->settings.steps; }
std::int64_t Simulation::steps_done() const { return engine_->world.step; }
double Simulation::time() const { return engine_->world.time(); }
double Simulation::dt() const { return engine_->settings.dt; }
std::int64_t Simulation::agent_steps() const { return engine_->world.agent_steps; }
std::string Simulation::state_hash() const { return fmt::format("{:016x}", detail::state_hash(*engine_)); }
std::size_t Simulation::count() const { return engine_->world.count(); }
std::size_t Simulation::count(int species) const {
  return engine_->world.species[engine_->model.checked_species(species)].count;
}
bool Simulation::is_free(Vec position) const { return engine_->space().is_free(position); }

std::vector<NamedValue> Simulation::parameters() const {
  return named_values(*engine_, engine_->model.parameters, scenario_.parameters());
}

std::vector<NamedValue> Simulation::measures() const {
  return named_values(*engine_, engine_->model.measures, scenario_.measures());
}

Type Simulation::field_type(std::string_view field) const { return field_named(engine_->model, field).type; }

void Simulation::read(int species, std::string_view field, std::span<double> out, Order order) const {
  read_field(*engine_, engine_->model.checked_species(species), field_named(engine_->model, field), out, order);
}

std::vector<double> Simulation::read(int species, std::string_view field, Order order) const {
  std::vector<double> values(count(species) * engine_->model.width(field_type(field)));
  read(species, field, values, order);
  return values;
}

std::vector<Id> Simulation::ids(int species) const {
  const std::vector<double> values = read(species, "id");
  return {values.begin(), values.end()};
}

std::vector<Vec> Simulation::positions(int species) const {
  return as_vectors(read(species, "position"), scenario_.dimensions());
}

std::vector<Vec> Simulation::velocities(int species) const {
  return as_vectors(read(species, "velocity"), scenario_.dimensions());
}

void Simulation::record_events(EventKinds kinds) { engine_->recorded = kinds; }

std::vector<Event> Simulation::take_events() { return std::exchange(engine_->events, {}); }

std::string Simulation::save() const {
  if (!engine_->failure.empty()) throw RunError("a run that has failed cannot be saved, as it stopped within a step");
  return snapshot_of(*engine_);
}

Simulation Simulation::restore(std::string_view bytes, const Options& options) {
  detail::SnapshotReader reader(bytes);
  const Scenario scenario = Scenario::from_text(reader.text, reader.name, reader.overrides);
  Simulation simulation(scenario, new_engine(*scenario.model_, reader.seed, options));
  reader.read_world(*simulation.engine_);
  return simulation;
}

}  // namespace covey
