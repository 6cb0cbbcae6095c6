#include "deeds.h"

#include <algorithm>

#include "formula/number_format.h"
#include "travel.h"

namespace covey::plain {
namespace {

Value without_walls(const World& world, const Value& value) {
  if (value.type == Type::agent && is_wall(id_in(value))) {
    ++world.reached["wall put in a variable"];
    return agent_value(nobody);
  }
  if (!value.items) return value;
  Items items;
  for (const Value& item : *value.items) items.push_back(without_walls(world, item));
  return list_of(std::move(items), world.geometry.dimensions());
}

}  // namespace

void note(World& world, Kind kind, const Agent& agent, const std::string& text, Id other) {
  world.events.push_back({.kind = kind, .id = agent.id, .species = agent.species, .other = other, .text = text});
}

void note_state(World& world, const Agent& agent, int state) {
  if (state == agent.state) return;
  world.events.push_back(
      {.kind = Kind::state, .id = agent.id, .species = agent.species, .from = agent.state, .to = state});
}

void say(World& world, const detail::SaySpec& speech, Evaluator evaluate) {
  if (!speech.formula) return;
  evaluate.site = speech.formula->site;
  std::string text = speech.texts[0];
  for (std::size_t i = 0; i < speech.formats.size(); ++i) {
    const Value value = evaluate.value(speech.formula->expr.args[i]);
    text += detail::formatted(value, speech.formats[i], world.geometry.dimensions()) + speech.texts[i + 1];
  }
  note(world, Kind::said, *evaluate.self, text);
}

std::optional<int> state_called(const detail::SpeciesSpec& species, const std::string& name) {
  for (int state = 0; state < std::ssize(species.states); ++state) {
    if (species.states[state].is_called(name)) return state;
  }
  return {};
}

std::optional<int> state_chosen(const detail::SpeciesSpec& species, const FormulaPtr& formula, Evaluator evaluate) {
  evaluate.site = formula->site;
  const Expr* choice = &formula->expr;
  while (!choice->args.empty()) choice = &choice->args[evaluate.value(choice->args[1]).number() != 0 ? 0 : 2];
  return state_called(species, choice->text);
}

bool is_in(const Evaluator& own, const std::vector<detail::Name>& names) {
  return names.empty() || std::ranges::any_of(names, [&](const detail::Name& name) {
           return own.species().states[own.self->state].is_called(name.text);
         });
}

void enter(Agent& agent, int state) {
  if (state != agent.state) agent.state = state, agent.state_time = 0;
}

Values values_of(const std::vector<detail::Definition>& definitions, const Evaluator& evaluate) {
  Values values;
  for (const auto& [name, formula] : definitions) values[name.text] = evaluate(formula);
  return values;
}

void put(const World& world, Agent& agent, const std::string& key, const Value& value) {
  if (key == "position") {
    agent.position = wrapped(world.geometry, value.vector);
  } else if (key == "heading" || key == "velocity") {
    if (size_of(value.vector) > 0) agent.heading = unit(value.vector);
    if (key == "velocity") agent.speed = size_of(value.vector);
  } else if (key == "speed" || key == "size") {
    (key == "speed" ? agent.speed : agent.size) = value.number();
  } else if (key == "state") {
    enter(agent, static_cast<int>(value.number()));
  } else if (std::ranges::any_of(world.spec->species[agent.species].start.vars,
                                 [&](const detail::Definition& each) { return each.name.text == key; })) {
    agent.vars[key] = without_walls(world, value);
  }
}

void put(const World& world, Agent& agent, const Values& values) {
  for (const auto& [key, value] : values) put(world, agent, key, value);
}

}  // namespace covey::plain
