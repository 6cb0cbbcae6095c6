#include <algorithm>

#include "compiler/passes.h"

namespace covey::detail {
namespace {

/// Adds the roots of a job.
void add_roots(const Ir& ir, JobId job, std::vector<Guarded>& roots) {
  std::ranges::copy(ir.jobs[job].roots(ir.everywhere), std::back_inserter(roots));
}

/// The globals that the running world reads, other than to check the parameters themselves.
std::set<GlobalId> live_globals(const Ir& ir) {
  const Model& model = ir.model;
  std::vector<Guarded> roots;
  for (const Turn& turn : model.turns) {
    for (const PartId part : turn.parts) add_roots(ir, model.parts[part].act.job, roots);
  }
  for (const SpeciesModel& species : model.species) {
    if (!species.eating) continue;
    add_roots(ir, species.eating->prey_job, roots);
    add_roots(ir, species.eating->meal.job, roots);
    if (species.eating->chance) add_roots(ir, species.eating->chance->job, roots);
  }
  const auto add_setting = [&](Output output) {
    for (int axis = 0; axis < model.schema.width(output.type); ++axis)
      roots.push_back(ir.jobs[model.settings.job].outputs[output.first + axis]);
  };
  if (Geometry{.shape = model.settings.shape}.bounded()) add_setting(model.settings.size);
  for (const SettingsModel::Solid& solid : model.settings.obstacles) {
    std::ranges::for_each(solid.points, add_setting);
    add_setting(solid.radius);
  }
  return ir.globals_read_by(roots);
}

std::vector<ParameterInfo> describe_parameters(const Spec& spec, const Ir& ir) {
  std::vector<Guarded> counts_and_seed;
  add_roots(ir, ir.model.counts.job, counts_and_seed);
  add_roots(ir, ir.model.seed.job, counts_and_seed);
  if (const SettingsModel& settings = ir.model.settings; settings.cell_side) {
    const auto& outputs = ir.jobs[settings.job].outputs;
    counts_and_seed.push_back(outputs[settings.cell_side->first]);
    for (int axis = 0; axis < spec.dimensions(); ++axis) counts_and_seed.push_back(outputs[settings.size.first + axis]);
  }
  std::vector<Guarded> starts;
  for (const Setup& setup : ir.model.setup) {
    add_roots(ir, setup.ends.job, starts);
    for (const PartId part : setup.turn.parts) add_roots(ir, ir.model.parts[part].act.job, starts);
  }
  for (const SpeciesModel& species : ir.model.species) {
    add_roots(ir, species.start.position_job, starts);
    add_roots(ir, species.start.rest_job, starts);
  }
  const std::set<GlobalId> fixing = ir.globals_read_by(counts_and_seed);
  const std::set<GlobalId> starting = ir.globals_read_by(starts);
  const std::set<GlobalId> live = live_globals(ir);
  std::vector<ParameterInfo> infos;
  for (std::size_t index = 0; index < spec.parameters.size(); ++index) {
    const ParameterSpec& parameter = spec.parameters[index];
    const GlobalId id = global::of_parameter(index);
    const Type type = ir.model.schema.parameters[index].type;
    if (type == Type::list) continue;
    infos.push_back({.name = parameter.name.text,
                     .type = type,
                     .about = parameter.about,
                     .needs_restart = fixing.contains(id) ||
                                      std::ranges::count(ir.model.length_parameters, index) > 0 ||
                                      (starting.contains(id) && !live.contains(id))});
  }
  return infos;
}

bool can_lose_agents(const Spec& spec) {
  const auto kills = [](const SpeciesSpec& species) {
    return std::ranges::any_of(species.rules, &RuleSpec::die) || std::ranges::any_of(species.diets, &DietSpec::kill);
  };
  const auto removes = [](const AtSpec& entry) { return !entry.remove.empty(); };
  return spec.has_edges(Edges::escape) || std::ranges::any_of(spec.species, kills) ||
         std::ranges::any_of(spec.schedule, removes);
}

EventSource event_source(const RuleSpec& rule, const Name& event, bool sent) {
  EventSource source{.event = event.text,
                     .sent = sent,
                     .trigger = rule.event ? rule.event->text : "",
                     .condition = rule.condition ? rule.condition->text : ""};
  for (const Name& state : rule.in) source.states.push_back(state.text);
  return source;
}

SpeciesInfo describe_species(const Symbols& symbols, const Schema& schema, const SpeciesModel& model, int index) {
  const SpeciesSpec& species = symbols.spec.species[index];
  SpeciesInfo info{.name = species.name.text,
                   .color = species.color,
                   .placement = species.start.position->text,
                   .is_grid = species.grid != nullptr};
  info.has_own_color = species.has_own_color;
  info.one_per_cell = species.one_per_cell;
  info.jumps = std::ranges::any_of(species.rules, [](const RuleSpec& rule) { return rule.jump != nullptr; });
  for (const LookSpec& look : species.looks) {
    info.looks.push_back(look.info);
    info.looks.back().type = model.looking->types[info.looks.size() - 1];
  }
  for (const StateSpec& state : species.states) info.states.push_back({state.name.text, state.groups, state.color});
  for (const VariableId variable : schema.species[index].variables) {
    const Schema::Variable& own = schema.variables[variable];
    own.type == Type::list ? info.lists.push_back(own.list) : info.variables.push_back({own.name, own.type});
  }
  const auto add_arrows = [&](const std::vector<Name>& from, const Name& to, std::string label,
                              const FormulaPtr& condition, const std::string& event) {
    if (condition) label += (label.empty() ? "" : " if ") + condition->text;
    const std::string& state = info.states[symbols.state_number(index, to) - schema.species[index].first_state].name;
    if (from.empty()) info.transitions.push_back({"", state, label});
    for (const Name& each : from) info.transitions.push_back({each.text, state, label});
    info.awaited_events.resize(info.transitions.size(), event);
  };
  for (const RuleSpec& rule : species.rules) {
    const std::string trigger = rule.event ? rule.event->text : "";
    for (const Name& to : states_in(rule.go_to)) add_arrows(rule.in, to, trigger, rule.condition, trigger);
    for (const Name& event : rule.raise) info.event_sources.push_back(event_source(rule, event, false));
    for (const SendSpec& send : rule.send) info.event_sources.push_back(event_source(rule, send.event, true));
  }
  for (const DietSpec& diet : species.diets) {
    for (const Name& to : states_in(diet.go_to)) add_arrows(diet.in, to, "eats", diet.condition, "");
  }
  for (const SpeciesSpec& eater : symbols.spec.species) {
    for (const DietSpec& diet : eater.diets) {
      for (const Name& to : states_of_prey(diet, species, index))
        add_arrows({}, to, "eaten by " + eater.name.text, nullptr, "");
    }
  }
  return info;
}

}  // namespace

Description describe(const Symbols& symbols, const Ir& ir) {
  const Spec& spec = symbols.spec;
  Description description{.parameters = describe_parameters(spec, ir),
                          .until = spec.until ? spec.until->text : "",
                          .can_lose_agents = can_lose_agents(spec)};
  for (int species = 0; species < symbols.schema.species_count(); ++species)
    description.species.push_back(describe_species(symbols, ir.model.schema, ir.model.species[species], species));
  for (std::size_t index = 0; index < spec.measures.size(); ++index) {
    const ListInfo& list = ir.model.measure_lists[index];
    if (list.lengths.empty()) {
      description.measures.push_back({spec.measures[index].name.text, ir.model.measures.outputs[index].type});
      continue;
    }
    description.list_measures.push_back(list);
    for (std::size_t item = 0; item < list.size(); ++item)
      description.measures.push_back({list.item_name(item), list.type});
  }
  for (const Schema::Parameter& parameter : ir.model.schema.parameters) {
    if (parameter.type == Type::list) description.list_parameters.push_back(parameter.list);
  }
  return description;
}

}  // namespace covey::detail
