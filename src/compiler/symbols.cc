#include "compiler/symbols.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "compiler/functions.h"
#include "compiler/typed.h"

namespace covey::detail {

std::span<const BuiltInValue> built_in_values() {
  static constexpr auto values = std::to_array<BuiltInValue>({
      {BuiltInName::pi, "pi", Type::number, "Half a turn in radians, about 3.14159."},
      {.which = BuiltInName::inf,
       .name = "inf",
       .type = Type::number,
       .about = "Infinity, which is greater than every number.",
       .reserved = false},
      {BuiltInName::dt, "dt", Type::number, "The time that one step takes."},
      {BuiltInName::step, "step", Type::number, "The number of steps that are done."},
      {BuiltInName::time, "time", Type::number, "The time that has passed: the sum of the steps' dt."},
      {BuiltInName::center, "center", Type::vector, "The middle of the world; the origin where it has no edge."},
      {BuiltInName::self, "self", Type::agent, "The agent that the formula is about."},
      {BuiltInName::nobody, "nobody", Type::agent, "No agent: its fields are zero, and its distance is infinite."},
      {.which = BuiltInName::other,
       .name = "other",
       .type = Type::agent,
       .about = "The neighbour, in a formula about a pair.",
       .of_pair = true},
      {.which = BuiltInName::offset,
       .name = "offset",
       .type = Type::vector,
       .about = "The vector to the neighbour, the short way across wrapped edges.",
       .of_pair = true},
      {.which = BuiltInName::distance,
       .name = "distance",
       .type = Type::number,
       .about = "The distance to the neighbour.",
       .of_pair = true},
      {.which = BuiltInName::toward,
       .name = "toward",
       .type = Type::vector,
       .about = "The unit vector to the neighbour.",
       .of_pair = true},
      {.which = BuiltInName::world_size,
       .name = "world_size",
       .type = Type::vector,
       .about = "The size of the world along each axis.",
       .reserved = false},
      {.which = BuiltInName::settled,
       .name = "settled",
       .type = Type::truth,
       .about = "In the until of run.setup, whether the last pass changed nothing.",
       .reserved = false},
  });
  return values;
}

std::span<const BuiltInField> built_in_fields() {
  static constexpr auto fields = std::to_array<BuiltInField>({
      {"id", Type::number, "The agent's number, which no other agent ever has."},
      {"position", Type::vector, "Where the agent is."},
      {"heading", Type::vector, "The direction that the agent faces, at length 1 even at rest."},
      {"speed", Type::number, "How far the agent moves in one unit of time."},
      {"velocity", Type::vector, "The agent's heading times its speed."},
      {"size", Type::number, "The radius of the agent's body."},
      {"home", Type::vector, "Where the agent started."},
      {"displacement", Type::vector, "The way from where the agent started, without wrapping."},
      {"age", Type::number, "The time since the agent's birth."},
      {"state_time", Type::number, "The time since the agent's state changed."},
  });
  return fields;
}

std::span<const BuiltInField> unreserved_fields() {
  static constexpr auto fields = std::to_array<BuiltInField>({
      {"index", Type::number, "The agent's number within its species, from 0 in order of birth."},
      {"here", Type::agent, "The cell of the grid that the agent stands in."},
      {"blocked", Type::truth, "Whether the agent's last move or jump was refused."},
  });
  return fields;
}

std::vector<std::string> field_names() {
  std::vector<std::string> names;
  for (const BuiltInField& field : built_in_fields()) names.emplace_back(field.name);
  return names;
}

std::vector<std::string> state_names(const SpeciesSpec& species) {
  std::vector<std::string> names;
  for (const StateSpec& state : species.states) {
    names.push_back(state.name.text);
    for (const std::string& group : state.groups) {
      if (std::ranges::count(names, group) == 0) names.push_back(group);
    }
  }
  return names;
}

std::vector<Name> states_of_prey(const DietSpec& diet, const SpeciesSpec& prey, int index) {
  std::vector<Name> states = states_in(diet.go_to_other);
  std::erase_if(states, [&](const Name& state) {
    return std::ranges::count(diet.prey.of, index) == 0 || std::ranges::count(state_names(prey), state.text) == 0;
  });
  return states;
}

Symbol Symbols::resolve(std::string_view name, const NameScope& scope) const {
  if (scope.function != nullptr) {
    const std::vector<std::string>& arguments = scope.function->arguments;
    const std::size_t index = std::ranges::find(arguments, name) - arguments.begin();
    if (index < arguments.size()) return {Symbol::Kind::argument, index};
  }
  if (scope.sees_scenario()) {
    if (scope.species) {
      const Names& own = species_names[*scope.species];
      if (const auto found = own.find(name); found != own.end()) return found->second;
    }
    if (const auto found = world_names.find(name); found != world_names.end()) return found->second;
    if (variable(name) != nullptr) return {Symbol::Kind::field};
  }
  const std::span values = built_in_values();
  const std::size_t index = std::ranges::find(values, name, &BuiltInValue::name) - values.begin();
  if (index < values.size()) return {Symbol::Kind::built_in, index};
  return {field_type(name) ? Symbol::Kind::field : Symbol::Kind::unknown};
}

bool Symbols::names_event(std::string_view name, const NameScope& scope) const {
  if (name != "event" || !scope.species || !scope.sees_scenario()) return false;
  // Only a value that is in reach hides it.
  const Symbol::Kind kind = resolve(name, scope).kind;
  return kind == Symbol::Kind::unknown || kind == Symbol::Kind::sense || kind == Symbol::Kind::species ||
         kind == Symbol::Kind::field;
}

bool Symbols::names_link(const Expr& expr, const NameScope& scope) const {
  if (expr.kind != Expr::Kind::name || expr.text != "link" || spec.links.empty()) return false;
  const Symbol::Kind kind = resolve(expr.text, scope).kind;
  return kind == Symbol::Kind::unknown || kind == Symbol::Kind::link || kind == Symbol::Kind::sense;
}

Type Symbols::link_variable_type(std::string_view name) const {
  for (const LinkInfo& link : schema.links) {
    if (const auto found = std::ranges::find(link.variables, name, &FieldInfo::name); found != link.variables.end())
      return found->type;
  }
  return Type::number;
}

const FunctionSpec* Symbols::function_named(std::string_view name, const NameScope& scope) const {
  const auto find_in = [&](const std::vector<FunctionSpec>& functions) {
    const auto found =
        std::ranges::find_if(functions, [&](const FunctionSpec& each) { return each.name.text == name; });
    return found != functions.end() ? &*found : nullptr;
  };
  const FunctionSpec* const own = scope.sees_scenario() ? find_in(spec.functions) : nullptr;
  return own != nullptr ? own : find_in(steering_functions());
}

std::optional<int> Symbols::species_named(std::string_view name) const {
  const auto found = world_names.find(name);
  if (found == world_names.end() || found->second.kind != Symbol::Kind::species) return {};
  return static_cast<int>(found->second.index);
}

std::optional<std::size_t> Symbols::find(int species, Symbol::Kind kind, std::string_view name) const {
  const auto found = species_names[species].find(name);
  if (found == species_names[species].end() || found->second.kind != kind) return {};
  return found->second.index;
}

const Schema::Variable* Symbols::variable(std::string_view name) const {
  const auto found = variables.find(name);
  return found != variables.end() ? &schema.variables[found->second] : nullptr;
}

std::optional<Type> Symbols::field_type(std::string_view name) const {
  const auto built_in = std::ranges::find(built_in_fields(), name, &BuiltInField::name);
  if (built_in != built_in_fields().end()) return built_in->type;
  if (const Schema::Variable* const found = variable(name)) return found->type;
  const auto unreserved = std::ranges::find(unreserved_fields(), name, &BuiltInField::name);
  return unreserved != unreserved_fields().end() ? std::optional(unreserved->type) : std::nullopt;
}

int Symbols::state_number(int species, const Name& state) const {
  const SpeciesSpec& written = spec.species[species];
  const auto found =
      std::ranges::find_if(written.states, [&](const StateSpec& each) { return each.is_called(state.text); });
  if (found != written.states.end())
    return schema.species[species].first_state + static_cast<int>(found - written.states.begin());
  refuse(state.span, fmt::format("'{}' has no state '{}'.{}", written.name.text, state.text,
                                 written.states.empty() ? " Add it under [species." + written.name.text + ".states]."
                                                        : hint_among(state.text, state_names(written))));
}

std::vector<std::string> Symbols::names_in(const NameScope& scope) const {
  std::vector<std::string> known;
  const auto add = [&](const auto& list) {
    for (const auto& entry : list) known.push_back(entry.name.text);
  };
  if (scope.function != nullptr) known = scope.function->arguments;
  add(spec.parameters);
  add(spec.measures);
  if (scope.species) {
    const SpeciesSpec& species = spec.species[*scope.species];
    add(species.lets);
    add(species.start.vars);
    add(species.senses);
    std::ranges::copy(field_names(), std::back_inserter(known));
    if (spec.grid) known.insert(known.end(), {"here", "blocked"});
  }
  for (const BuiltInValue& value : built_in_values()) {
    if (value.reserved) known.emplace_back(value.name);
  }
  known.insert(known.end(), {"true", "false"});
  return known;
}

std::string to_text(const Symbols& symbols) {
  const Schema& schema = symbols.schema;
  std::string text;
  for (std::size_t index = 0; index < schema.parameters.size(); ++index) {
    text += fmt::format("parameter {}: {}, global {}{}\n", schema.parameters[index].name,
                        described(schema.parameters[index].type), global::of_parameter(index).number(),
                        symbols.shapes_obstacles[index] ? ", shapes the obstacles" : "");
  }
  for (const Definition& measure : symbols.spec.measures) text += fmt::format("measure {}\n", measure.name.text);
  for (const LinkInfo& link : schema.links) text += fmt::format("link {}\n", link.name);
  for (const Schema::Event& event : schema.events) {
    text += fmt::format("event {}: {}{}\n", printable(event.name), described(event.type),
                        event.heard ? "" : ", never heard");
  }
  for (int species = 0; species < schema.species_count(); ++species) {
    const SpeciesSpec& written = symbols.spec.species[species];
    text += fmt::format("species {}\n", written.name.text);
    for (const StateSpec& state : written.states)
      text +=
          fmt::format("  state {}: number {}\n", printable(state.name.text), symbols.state_number(species, state.name));
    for (const VariableId id : schema.species[species].variables) {
      const Schema::Variable& variable = schema.variables[id];
      text += fmt::format("  variable {}: {}, column {}\n", variable.name, described(variable.type),
                          variable.column.number());
    }
    for (const SenseSpec& sense : written.senses) text += fmt::format("  sense {}\n", sense.name.text);
    for (const Definition& let : written.lets) text += fmt::format("  let {}\n", let.name.text);
  }
  return text;
}

}  // namespace covey::detail
