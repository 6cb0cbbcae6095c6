// `Simulation` for the JavaScript library, which viewer/src/library/covey.ts wraps.
#include <emscripten/bind.h>

#include <cmath>

#include "base/limits.h"
#include "formula/generated_once.h"
#include "io/checkpoint.h"
#include "wasm/model.h"

namespace covey::wasm {
namespace {

using emscripten::convertJSArrayToNumberVector;

Js js_value(const Value& value, int dimensions) {
  if (value.type == Type::truth) return Js(value.number() != 0);
  if (value.type != Type::vector) return Js(value.number());
  Js parts = Js::array();
  for (int axis = 0; axis < dimensions; ++axis) parts.call<void>("push", value.vector[axis]);
  return parts;
}

/// As pairs of a name and a value.
Js js_values(const Simulation& run, const std::vector<NamedValue>& values) {
  std::vector<Js> pairs;
  for (const auto& [name, value] : values)
    pairs.push_back(Js::array(std::vector{js_text(name), js_value(value, run.scenario().dimensions())}));
  return Js::array(pairs);
}

/// Vectors that follow one another, each with a number for each axis.
std::vector<Vec> vectors_from(const Simulation& run, const Js& list) {
  const std::vector<double> numbers = convertJSArrayToNumberVector<double>(list);
  const int dimensions = run.scenario().dimensions();
  if (numbers.size() % dimensions != 0)
    throw InputError("a vector in this world has " + std::to_string(dimensions) + " numbers");
  std::vector<Vec> vectors(numbers.size() / dimensions);
  for (std::size_t at = 0; at < numbers.size(); ++at)
    vectors[at / dimensions][static_cast<int>(at % dimensions)] = numbers[at];
  return vectors;
}

Value value_from(const Simulation& run, const Js& value) {
  if (value.isNumber()) return value.as<double>();
  if (value.isTrue() || value.isFalse()) return {Type::truth, {value.isTrue() ? 1.0 : 0.0}};
  const std::vector<Vec> vectors = vectors_from(run, value);
  if (vectors.size() != 1) throw InputError("a value is a number, a truth value or one vector");
  return vectors.front();
}

std::vector<Id> ids_from(const Js& list) {
  std::vector<Id> ids;
  for (const double id : convertJSArrayToNumberVector<double>(list))
    ids.push_back(whole_from(Js(id), "an id", detail::limits::id + detail::limits::cells).value());
  return ids;
}

Simulation begin_run(const Js& model) {
  return Simulation(scenario_of(model, maps_of(model, "Give its bytes in the option 'maps'.")),
                    {.seed = seed_from(model["seed"])});
}

Simulation restore_run(const std::string& bytes) {
  return detail::restore_checkpoint(detail::parse_checkpoint(bytes, "checkpoint"), "checkpoint", {});
}

Js save_run(const Simulation& run) { return js_bytes(detail::portable_checkpoint(run)); }

Js about(const Simulation& run) {
  const int dimensions = run.scenario().dimensions();
  std::vector<Js> species;
  for (const SpeciesInfo& info : run.scenario().species()) {
    std::vector<std::string> states, variables;
    for (const StateInfo& state : info.states) states.push_back(state.name);
    for (const FieldInfo& variable : info.variables) variables.push_back(variable.name);
    for (const ListInfo& list : info.lists) variables.push_back(list.name);
    Js& entry = species.emplace_back(Js::object());
    entry.set("name", info.name);
    entry.set("color", info.color);
    entry.set("states", Js::array(states));
    entry.set("variables", Js::array(variables));
    entry.set("isGrid", info.is_grid);
  }
  Js facts = Js::object();
  facts.set("dimensions", dimensions);
  facts.set("seed", std::to_string(run.seed()));
  facts.set("species", Js::array(species));
  facts.set("warnings", Js::array(run.scenario().warnings()));
  return facts;
}

Js progress(const Simulation& run) {
  Js now = Js::object();
  now.set("stepsDone", static_cast<double>(run.steps_done()));
  now.set("plannedSteps", static_cast<double>(run.planned_steps()));
  now.set("agentSteps", static_cast<double>(run.agent_steps()));
  now.set("time", run.time());
  now.set("size", js_value(run.geometry().size, run.scenario().dimensions()));
  return now;
}

double take_steps(Simulation& run, const Js& steps) {
  return static_cast<double>(run.step(whole_from(steps, "steps", detail::limits::steps).value_or(1)));
}

std::string hash_of(const Simulation& run) { return run.state_hash(); }
Js parameters_of(const Simulation& run) { return js_values(run, run.parameters()); }
Js measures_of(const Simulation& run) { return js_values(run, run.measures()); }

double count_of(const Simulation& run, const std::string& species) {
  return static_cast<double>(run.count(run.scenario().species_index(species)));
}

Js read_field(const Simulation& run, const std::string& species, const std::string& field) {
  return js_array<double>(run.read(run.scenario().species_index(species), field));
}

void write_field(Simulation& run, const std::string& species, const std::string& field, const Js& values,
                 const Js& ids) {
  const int index = run.scenario().species_index(species);
  const std::vector<double> numbers = convertJSArrayToNumberVector<double>(values);
  ids.isUndefined() ? run.write(index, field, numbers) : run.write(index, field, ids_from(ids), numbers);
}

void set_parameter(Simulation& run, const std::string& name, const Js& value) {
  if (!value.isArray() || std::ranges::count(run.scenario().list_parameters(), name, &ListInfo::name) == 0)
    return run.set_parameter(name, value_from(run, value));
  run.set_list_parameter(name, convertJSArrayToNumberVector<double>(value));
}

Js add_agents(Simulation& run, const std::string& species, const Js& positions) {
  const int index = run.scenario().species_index(species);
  std::vector<NewAgent> agents;
  for (const Vec position : vectors_from(run, positions)) agents.push_back({.species = index, .position = position});
  const std::vector<Id> ids = run.add(agents);
  return js_array<double>(std::vector<double>(ids.begin(), ids.end()));
}

void remove_agents(Simulation& run, const Js& ids) { run.remove(ids_from(ids)); }

void send_event(Simulation& run, const std::string& event, const Js& value) {
  run.send(event, value.isUndefined() ? Value() : value_from(run, value));
}

/// For tests: from now on code is generated for even the least work. Gives the number of loops generated so far.
double generate_eagerly() {
  static const detail::GeneratedOnce::Eager eager;
  return static_cast<double>(detail::GeneratedOnce::Eager::loops);
}

Js bundled_names() { return Js::array(Scenario::bundled()); }
Js bundled_text(const std::string& name) { return js_text(Scenario::bundled_text(name)); }
Js version_text() { return js_text(version()); }

}  // namespace

EMSCRIPTEN_BINDINGS(simulation) {
  emscripten::class_<Simulation>("Run")
      .function("save", guarded<save_run>)
      .function("about", guarded<about>)
      .function("progress", guarded<progress>)
      .function("step", guarded<take_steps>)
      .function("stateHash", guarded<hash_of>)
      .function("parameters", guarded<parameters_of>)
      .function("measures", guarded<measures_of>)
      .function("count", guarded<count_of>)
      .function("read", guarded<read_field>)
      .function("write", guarded<write_field>)
      .function("setParameter", guarded<set_parameter>)
      .function("add", guarded<add_agents>)
      .function("remove", guarded<remove_agents>)
      .function("send", guarded<send_event>);
  emscripten::function("begin", guarded<begin_run>);
  emscripten::function("restore", guarded<restore_run>);
  emscripten::function("generateEagerly", guarded<generate_eagerly>);
  emscripten::function("bundled", guarded<bundled_names>);
  emscripten::function("bundledText", guarded<bundled_text>);
  emscripten::function("version", guarded<version_text>);
}

}  // namespace covey::wasm
