#include "covey/simulation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <new>

#include "api/loaded_scenario.h"
#include "api/values.h"
#include "base/formula_error.h"
#include "base/host.h"
#include "base/limits.h"
#include "engine/births.h"
#include "engine/fields.h"
#include "engine/link_changes.h"
#include "engine/reductions.h"
#include "engine/run.h"
#include "engine/stored_lists.h"

namespace covey {
namespace {

std::unique_ptr<detail::Run> new_run(const detail::Plan& plan, const Options& options) {
  if (options.threads < 0 || options.threads > detail::limits::threads) {
    throw InputError(
        fmt::format("the number of threads must be from 1 to the limit of {}, or 0 for all", detail::limits::threads));
  }
  std::vector<detail::ParameterValue> parameters;
  for (const auto& [name, value] : options.parameters)
    parameters.push_back(checked_parameter(plan.schema, name, value));
  return std::make_unique<detail::Run>(plan, options.seed, parameters,
                                       options.threads > 0 ? options.threads : available_threads(),
                                       detail::simd_named(options.simd));
}

/// Adds those entries of `start` that are not cells.
void add_given_agents(detail::Run& run, const std::vector<NewAgent>& start) {
  const auto is_cell = [&](const NewAgent& entry) { return entry.species == run.plan.schema.grid; };
  const auto add = [&](std::span<const NewAgent> agents) {
    add_given(run.plan, agents, run.world, run.perception, run.executor, nullptr);
  };
  if (std::ranges::none_of(start, is_cell)) return add(start);
  std::vector<NewAgent> agents;
  std::vector<std::size_t> indices;
  for (std::size_t index = 0; index < start.size(); ++index) {
    if (is_cell(start[index])) continue;
    agents.push_back(start[index]);
    indices.push_back(index);
  }
  try {
    add(agents);
  } catch (const AgentError& error) {
    throw AgentError(indices[error.index()], error.cause(), error.field());
  }
}

void add_first_agents(detail::Run& run, const detail::ScenarioMaps& maps, const Options& options) {
  const detail::Plan& plan = run.plan;
  if (plan.schema.grid) {
    add_cells(plan, maps.columns(), options.start ? std::span(*options.start) : std::span<const NewAgent>(), run.world,
              run.perception, run.executor);
  }
  if (options.start) return add_given_agents(run, *options.start);
  const std::vector<std::size_t> counts = starting_counts(plan, run.world, run.executor);
  for (std::size_t species = 0; species < counts.size(); ++species) {
    if (counts[species] > 0)
      add_generated(plan, plan.species[species].start, counts[species], run.world, run.perception, run.executor,
                    nullptr);
  }
}

void add_first_links(detail::Run& run, const detail::ScenarioMaps& maps) {
  for (const detail::ScenarioMaps::LoadedLinks& loaded : maps.edge_lists()) {
    const detail::EdgeList& list = loaded.list;
    const auto ends = [&](std::size_t row) { return detail::LinkEnds{list.rows[row].from, list.rows[row].to}; };
    const auto refuse = [&](std::size_t row, const std::string& cause) {
      throw InputError(Location{loaded.label, static_cast<int>(list.lines[row])}, cause);
    };
    add_given_links(run.plan, loaded.kind, {list.rows.size(), ends, list.values, refuse}, run.world, run.executor);
  }
}

/// The parameters among these that set the length of a loop, and so need compiling.
std::vector<Override> overrides_of_lengths(const detail::LoadedScenario& loaded,
                                           const std::vector<NamedValue>& parameters) {
  const detail::Schema& schema = loaded.compiled.plan.schema;
  std::vector<Override> overrides;
  for (const auto& [name, value] : parameters) {
    if (!loaded.sets_length(name)) continue;
    const Type type = schema.parameters[checked_parameter(schema, name, value).first].type;
    const std::array parts = {value.vector.x, value.vector.y, value.vector.z};
    overrides.push_back({name, type == Type::vector
                                   ? fmt::format("[{}]", fmt::join(std::span(parts).first(schema.dimensions), ", "))
                               : type == Type::truth ? fmt::format("{}", parts[0] != 0)
                                                     : fmt::format("{}", parts[0])});
  }
  return overrides;
}

detail::Results results_after_step(detail::Run& run, detail::JobId job) {
  try {
    return results_now(run.plan, job, run.world, run.perception, run.executor);
  } catch (const InputError& error) {
    throw detail::FormulaError(
        InputError(error.location(), fmt::format("after step {}, {}", run.world.step, error.cause())));
  }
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

Simulation::Simulation(Scenario scenario, std::unique_ptr<detail::Run> run)
    : scenario_(std::move(scenario)), run_(std::move(run)) {}

Simulation::Simulation(const Scenario& scenario, const Options& options)
    : scenario_(scenario.with(overrides_of_lengths(*scenario.loaded_, options.parameters))),
      run_(new_run(scenario_.loaded_->compiled.plan, options)) {
  try {
    add_first_agents(*run_, scenario_.loaded_->maps, options);
    add_first_links(*run_, scenario_.loaded_->maps);
    run_setup(*run_);
  } catch (const std::bad_alloc&) {
    throw InputError(Location{.file = scenario.name()},
                     fmt::format("there is not enough memory for this many agents{}{}. Use fewer.",
                                 run_->world.lists.size() > 0 ? ", with lists this long" : "",
                                 scenario_.links().empty() ? "" : " and links"));
  }
}

Simulation::Simulation(const Simulation& other)
    : Simulation(other.scenario_, std::make_unique<detail::Run>(*other.run_)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation& Simulation::operator=(Simulation other) noexcept {
  std::swap(scenario_, other.scenario_);
  std::swap(run_, other.run_);
  if (run_ && other.run_) {
    // A reference from `geometry()` stays with this object.
    std::swap(run_->world.shown.geometry, other.run_->world.shown.geometry);
    *run_->world.shown.geometry = *other.run_->world.shown.geometry;
  }
  return *this;
}

std::int64_t Simulation::step(std::int64_t steps) {
  std::int64_t taken = 0;
  while (taken < steps && detail::step(*run_)) ++taken;
  return taken;
}

std::int64_t Simulation::step_holding(std::span<const Id> ids) {
  run_->world.hold(ids);
  return step();
}

const Scenario& Simulation::scenario() const { return scenario_; }
const Geometry& Simulation::geometry() const { return *run_->world.shown.geometry; }
std::uint64_t Simulation::seed() const { return run_->world.seed; }
int Simulation::threads() const { return run_->executor.threads(); }
std::string_view Simulation::simd() const { return name_of(run_->executor.simd()); }
std::int64_t Simulation::planned_steps() const { return run_->world.settings.steps; }
std::int64_t Simulation::steps_done() const { return run_->world.step; }
double Simulation::time() const { return run_->world.time(); }
double Simulation::dt() const { return run_->world.settings.dt; }
std::int64_t Simulation::agent_steps() const { return run_->world.agent_steps; }
std::string Simulation::state_hash() const {
  return fmt::format("{:016x}", detail::state_hash(run_->plan.schema, run_->world, run_->executor.workers()));
}
std::size_t Simulation::count() const { return run_->world.count(); }
std::size_t Simulation::count(int species) const {
  return run_->world.species[run_->plan.schema.checked_species(species)].count();
}
bool Simulation::is_free(Vec position) const { return run_->world.space().is_free(position); }

std::optional<Grid> Simulation::grid() const {
  const std::optional<int> species = run_->plan.schema.grid;
  if (!species) return std::nullopt;
  const detail::Lattice& lattice = run_->world.settings.terrain->lattice();
  Grid grid{.species = *species, .origin = lattice.origin, .side = lattice.side.x, .first_id = detail::first_cell_id};
  std::ranges::copy(lattice.counts, grid.counts.begin());
  return grid;
}

Id Simulation::cell_at(Vec point) const {
  const detail::Terrain* const terrain = run_->world.settings.terrain.get();
  const Vec wrapped = detail::wrapped(point, geometry().period());
  if (terrain == nullptr || !run_->world.space().contains(wrapped)) return nobody;
  return detail::first_cell_id + terrain->lattice().index_holding(wrapped);
}

std::vector<NamedValue> Simulation::parameters() const {
  const detail::Plan& plan = run_->plan;
  const detail::Results results = results_after_step(*run_, plan.parameters.job);
  std::vector<NamedValue> named;
  for (const detail::Output& output : plan.parameters.outputs) {
    if (output.type != Type::list)
      named.push_back({scenario_.parameters()[named.size()].name, results.value(output, 0, plan.schema.dimensions)});
  }
  return named;
}

std::vector<NamedList> Simulation::list_parameters() const {
  const detail::Plan& plan = run_->plan;
  const detail::Results results = results_after_step(*run_, plan.parameters.job);
  std::vector<NamedList> named;
  for (const detail::Output& output : plan.parameters.outputs) {
    if (output.type != Type::list) continue;
    const ListInfo& form = scenario_.list_parameters()[named.size()];
    named.push_back(detail::shown_list(form, results.list(output.first, 0, plan.schema.size_of(form))));
  }
  return named;
}

std::vector<NamedValue> Simulation::measures() const {
  const detail::Plan& plan = run_->plan;
  const detail::Results results = results_after_step(*run_, plan.measures.job);
  std::vector<NamedValue> named;
  const auto add = [&](const Value& value) { named.push_back({scenario_.measures()[named.size()].name, value}); };
  for (std::size_t index = 0; index < plan.measures.outputs.size(); ++index) {
    const detail::Output output = plan.measures.outputs[index];
    if (output.type != Type::list) {
      add(results.value(output, 0, plan.schema.dimensions));
      continue;
    }
    const ListInfo& form = plan.measure_lists[index];
    const NamedList list = detail::shown_list(form, results.list(output.first, 0, plan.schema.size_of(form)));
    const int width = plan.schema.width(form.type);
    for (auto next = list.numbers.begin(); next != list.numbers.end(); next += width)
      add({form.type, {next[0], width > 1 ? next[1] : 0, width > 2 ? next[2] : 0}});
  }
  return named;
}

std::size_t Simulation::link_count(int kind) const {
  return run_->world.links[run_->plan.schema.checked_link(kind)].size();
}

Links Simulation::links(int kind) const {
  const detail::LinkSet& set = run_->world.links[run_->plan.schema.checked_link(kind)];
  Links links{std::vector<Id>(2 * set.size()), std::vector(set.variables(), std::vector<double>(set.size()))};
  for (std::size_t link = 0; link < set.size(); ++link) {
    links.ends[2 * link] = set.ends()[link].from;
    links.ends[2 * link + 1] = set.ends()[link].to;
    for (std::size_t variable = 0; variable < set.variables(); ++variable)
      links.values[variable][link] = set.values(link)[variable];
  }
  return links;
}

std::size_t Simulation::field_width(std::string_view field) const {
  return field_named(run_->plan.schema, field).width(run_->plan.schema);
}

Type Simulation::field_type(std::string_view field) const { return field_named(run_->plan.schema, field).type; }

void Simulation::read(int species, std::string_view field, std::span<double> out, Order order) const {
  const detail::Schema& schema = run_->plan.schema;
  const detail::Population& population = run_->world.species[schema.checked_species(species)];
  const detail::Field wanted = field_named(schema, field);
  if (wanted.list != nullptr) return read_list_field(schema, species, run_->world, wanted, order, run_->executor, out);
  read_field(schema, species, population, wanted, order, run_->executor, out);
}

std::vector<double> Simulation::read(int species, std::string_view field, Order order) const {
  std::vector<double> values(count(species) * field_width(field));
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

void Simulation::record_events(EventKinds kinds) { run_->log.record(kinds); }

std::vector<Event> Simulation::take_events() { return run_->log.take(); }

std::string Simulation::save() const {
  if (!run_->failure.empty()) throw RunError("a run that has failed cannot be saved, as it stopped within a step");
  return save_run(scenario_.loaded_->source, run_->plan.schema, run_->world, run_->executor);
}

Simulation Simulation::restore(std::string_view bytes, const Options& options) {
  detail::SavedRunReader reader(bytes);
  const auto& [name, text, overrides, maps] = reader.source();
  std::map<std::string, std::string> files;
  for (const MapFile& map : maps) files[map.name] = map.bytes;
  const Scenario scenario = Scenario::from_text(text, name, overrides, MapSource::in_memory(std::move(files)));
  Simulation simulation(scenario,
                        new_run(scenario.loaded_->compiled.plan, {reader.seed(), options.threads, options.simd}));
  reader.read_world(simulation.run_->plan, simulation.run_->world, simulation.run_->executor);
  return simulation;
}

}  // namespace covey
