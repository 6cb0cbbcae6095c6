#include <set>

#include "compiler/passes.h"
#include "compiler/type_inference.h"

namespace covey::detail {
namespace {

template <class Named>
void declare(Symbols::Names& names, const std::vector<Named>& list, Symbol::Kind kind) {
  for (std::size_t index = 0; index < list.size(); ++index) names[list[index].name.text] = {kind, index};
}

void declare_species(Symbols& symbols) {
  Schema& schema = symbols.schema;
  int first_state = 1;
  for (const SpeciesSpec& written : symbols.spec.species) {
    Symbols::Names& names = symbols.species_names.emplace_back();
    declare(names, written.lets, Symbol::Kind::let);
    declare(names, written.start.vars, Symbol::Kind::variable);
    declare(names, written.senses, Symbol::Kind::sense);
    Schema::Species species{written.name.text, written.name.span, first_state, static_cast<int>(written.states.size())};
    first_state += species.states;
    species.one_per_cell = written.one_per_cell;
    for (const StateSpec& state : written.states) species.state_names.push_back(state.name.text);
    for (const Definition& variable : written.start.vars) {
      const auto [entry, added] = symbols.variables.try_emplace(variable.name.text);
      if (added) entry->second = schema.variables.add({variable.name.text});
      species.variables.push_back(entry->second);
    }
    schema.species.push_back(std::move(species));
  }
}

void declare_events(Symbols& symbols) {
  const auto event_named = [&](const Name& name) -> Schema::Event& {
    const auto [entry, added] = symbols.events.try_emplace(name.text);
    if (added) entry->second = symbols.schema.events.add({name.text});
    return symbols.schema.events[entry->second];
  };
  for (const SpeciesSpec& species : symbols.spec.species) {
    for (const RuleSpec& rule : species.rules) {
      if (rule.event) event_named(*rule.event).heard = true;
      for (const Name& raised : rule.raise) event_named(raised);
      for (const SendSpec& send : rule.send) event_named(send.event);
    }
  }
}

void infer_types(Symbols& symbols) {
  TypeInference types(symbols);
  Schema& schema = symbols.schema;
  for (const ParameterSpec& parameter : symbols.spec.parameters)
    schema.parameters.push_back({parameter.name.text, types.of_parameter(schema.parameters.size())});
  for (const LinkSpec& written : symbols.spec.links) {
    LinkInfo link{written.name.text, written.from, written.to, written.directed, {}, written.color, written.shown};
    for (const auto& [name, formula] : written.vars)
      link.variables.push_back({name.text, types.of_world_formula(*formula)});
    schema.links.push_back(std::move(link));
  }
  for (Schema::Variable& variable : schema.variables) variable.type = types.of_variable(variable.name);
  for (Schema::Event& event : schema.events) event.type = types.of_event(event.name);
}

void lay_out_columns(Schema& schema) {
  const auto part_name = [](const std::string& name, Type type, int axis) {
    return type == Type::vector ? name + "." + "xyz"[axis] : name;
  };
  for (const BuiltInColumn& each : built_in_columns) {
    for (int axis = 0; axis < (each.type == Type::vector ? 3 : 1); ++axis) {
      const bool kept = each.role != BuiltInColumn::Role::bookkeeping && axis < schema.dimensions;
      schema.columns.add({part_name(std::string(each.name), each.type, axis), each.kind, kept});
    }
  }
  for (Schema::Variable& variable : schema.variables) {
    variable.column = ColumnId(schema.columns.size());
    for (int axis = 0; axis < schema.width(variable.type); ++axis) {
      schema.columns.add({part_name("vars." + variable.name, variable.type, axis), kind_of(variable.type), true,
                          variable.type == Type::agent ? double{nobody} : 0.0});
    }
  }
  for (Schema::Species& species : schema.species) {
    for (const VariableId id : species.variables) {
      const Schema::Variable& variable = schema.variables[id];
      for (int axis = 0; axis < schema.width(variable.type); ++axis)
        species.variable_columns.push_back(variable.column + axis);
    }
  }
}

/// Marks the parameters that the obstacles' formulas name, directly or through other formulas.
std::vector<bool> parameters_of_obstacles(const Symbols& symbols) {
  const Spec& spec = symbols.spec;
  std::vector<bool> marked(spec.parameters.size());
  std::vector<std::pair<const Expr*, const FunctionSpec*>> left;
  std::set<const Formula*> seen;
  const auto visit = [&](const FormulaPtr& formula, const FunctionSpec* function = nullptr) {
    if (formula && seen.insert(formula.get()).second) left.emplace_back(&formula->expr, function);
  };
  for (const ObstacleSpec& obstacle : spec.obstacles) {
    visit(spec.size);
    visit(obstacle.radius);
    for (const FormulaPtr& point : obstacle.points) visit(point);
  }
  while (!left.empty()) {
    const auto [expr, function] = left.back();
    left.pop_back();
    for (const Expr& arg : expr->args) left.emplace_back(&arg, function);
    const NameScope scope{.function = function};
    if (expr->kind == Expr::Kind::call) {
      if (const FunctionSpec* called = symbols.function_named(expr->text, scope)) visit(called->formula, called);
    }
    const Symbol symbol = expr->kind == Expr::Kind::name ? symbols.resolve(expr->text, scope) : Symbol{};
    if (symbol.kind == Symbol::Kind::built_in && built_in_values()[symbol.index].which == BuiltInName::dt)
      visit(spec.dt);
    if (symbol.kind != Symbol::Kind::parameter) continue;
    marked[symbol.index] = true;
    visit(spec.parameters[symbol.index].formula);
  }
  return marked;
}

}  // namespace

Symbols bind(const Spec& spec) {
  check_names(spec);
  Symbols symbols{spec, {.dimensions = spec.dimensions(), .grid = spec.grid}};
  declare(symbols.world_names, spec.parameters, Symbol::Kind::parameter);
  declare(symbols.world_names, spec.measures, Symbol::Kind::measure);
  declare(symbols.world_names, spec.species, Symbol::Kind::species);
  declare(symbols.world_names, spec.links, Symbol::Kind::link);
  declare_species(symbols);
  declare_events(symbols);
  infer_types(symbols);
  lay_out_columns(symbols.schema);
  symbols.shapes_obstacles = parameters_of_obstacles(symbols);
  return symbols;
}

}  // namespace covey::detail
