#include <algorithm>

#include "model/parts.h"

namespace covey::detail {
namespace {

bool reads_parameter(const Model& model, int job, std::size_t parameter) {
  return std::ranges::any_of(model.jobs[job].routine.program.globals,
                             [&](const auto& read) { return read.second == model.parameter_slots[parameter]; });
}

/// The slots of the globals that the running world reads, other than to check the parameters themselves.
std::set<std::size_t> live_globals(Compiler& compiler) {
  const Model& model = compiler.model;
  std::vector<Ref> roots;
  const auto add_job = [&](int job) {
    if (job >= 0) std::ranges::copy(compiler.drafts[job].outputs, std::back_inserter(roots));
  };
  for (const SpeciesPlan& species : model.species) {
    for (const int job : {species.act.job, species.claims, species.attempts, species.meals.job}) add_job(job);
  }
  const std::vector<Ref>& settings = compiler.drafts[model.settings.job].outputs;
  const auto add_setting = [&](Output output) {
    for (int axis = 0; axis < model.width(output.type); ++axis) roots.push_back(settings[output.first + axis]);
  };
  if (Geometry{.shape = model.spec.shape}.bounded()) add_setting(model.settings.size);
  for (const SettingsPlan::Solid& solid : model.settings.obstacles) {
    std::ranges::for_each(solid.points, add_setting);
    add_setting(solid.radius);
  }
  return compiler.globals_read_by(roots);
}

void describe_parameters(Compiler& compiler) {
  Model& model = compiler.model;
  const std::set<std::size_t> live = live_globals(compiler);
  for (std::size_t index = 0; index < model.spec.parameters.size(); ++index) {
    const ParameterSpec& parameter = model.spec.parameters[index];
    const bool starts = std::ranges::any_of(model.species, [&](const SpeciesPlan& species) {
      return reads_parameter(model, species.start.place, index) || reads_parameter(model, species.start.fill, index);
    });
    model.parameter_info.push_back({.name = parameter.name.text,
                                    .type = model.parameters.outputs[index].type,
                                    .about = parameter.about,
                                    .needs_restart = reads_parameter(model, model.counts.job, index) ||
                                                     reads_parameter(model, model.seed.job, index) ||
                                                     (starts && !live.contains(model.parameter_slots[index]))});
  }
}

EventSource event_source(const RuleSpec& rule, const Name& event, bool sent) {
  EventSource source{.event = event.text,
                     .sent = sent,
                     .trigger = rule.event ? rule.event->text : "",
                     .condition = rule.condition ? rule.condition->text : ""};
  for (const Name& state : rule.in) source.states.push_back(state.text);
  return source;
}

SpeciesInfo describe_species(Compiler& compiler, int index) {
  const Model& model = compiler.model;
  const SpeciesSpec& species = model.spec.species[index];
  SpeciesInfo info{.name = species.name.text, .color = species.color, .placement = species.start.position->text};
  for (const StateSpec& state : species.states) info.states.push_back({state.name.text, state.groups, state.color});
  for (const int variable : model.species[index].variables) {
    info.variables.push_back({model.variables[variable].name, model.variables[variable].type});
  }
  const auto add_arrows = [&](const std::vector<Name>& from, const Name& to, std::string label,
                              const FormulaPtr& condition, const std::string& event) {
    if (condition) label += (label.empty() ? "" : " if ") + condition->text;
    const std::string& state = info.states[compiler.state_number(index, to) - model.species[index].first_state].name;
    if (from.empty()) info.transitions.push_back({"", state, label});
    for (const Name& each : from) info.transitions.push_back({each.text, state, label});
    info.awaited_events.resize(info.transitions.size(), event);
  };
  for (const RuleSpec& rule : species.rules) {
    const std::string trigger = rule.event ? rule.event->text : "";
    if (rule.go_to) add_arrows(rule.in, *rule.go_to, trigger, rule.condition, trigger);
    for (const Name& event : rule.raise) info.event_sources.push_back(event_source(rule, event, false));
    for (const SendSpec& send : rule.send) info.event_sources.push_back(event_source(rule, send.event, true));
  }
  for (const DietSpec& diet : species.diets) {
    if (diet.go_to) add_arrows(diet.in, *diet.go_to, "eats", diet.condition, "");
  }
  return info;
}

}  // namespace

void describe(Compiler& compiler) {
  Model& model = compiler.model;
  describe_parameters(compiler);
  for (int species = 0; std::cmp_less(species, model.species.size()); ++species) {
    model.species_info.push_back(describe_species(compiler, species));
  }
  for (std::size_t index = 0; index < model.spec.measures.size(); ++index) {
    model.measure_info.push_back({model.spec.measures[index].name.text, model.measures.outputs[index].type});
  }
  if (model.spec.until) model.until_text = model.spec.until->text;
}

}  // namespace covey::detail
