#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <tuple>
#include <utility>

#include "evaluator.h"
#include "formula/number_format.h"
#include "travel.h"

namespace covey::plain {
namespace {

using Kind = Event::Kind;

void note(World& world, Kind kind, const Agent& agent, const std::string& text = "", Id other = nobody) {
  world.events.push_back({.kind = kind, .id = agent.id, .species = agent.species, .other = other, .text = text});
}

int state_called(const detail::SpeciesSpec& species, const std::string& name) {
  return static_cast<int>(std::ranges::find_if(species.states, [&](auto& state) { return state.is_called(name); }) -
                          species.states.begin());
}

int state_chosen(const detail::SpeciesSpec& species, const FormulaPtr& formula, Evaluator evaluate) {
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

void note_state(World& world, const Agent& agent, int state) {
  if (state == agent.state) return;
  world.events.push_back(
      {.kind = Kind::state, .id = agent.id, .species = agent.species, .from = agent.state, .to = state});
}

void assign(Values& values, const std::vector<detail::Definition>& definitions, const Evaluator& evaluate) {
  Values next = values;
  for (const auto& [name, formula] : definitions) next[name.text] = evaluate(formula);
  values = std::move(next);
}

/// A `set` or a `set_other`.
void assign(Agent& agent, const std::vector<detail::Definition>& definitions, const Evaluator& evaluate) {
  assign(agent.vars, definitions, evaluate);
  if (const auto size = agent.vars.extract("size")) agent.size = size.mapped().number();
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

/// An agent's values by key, as far as they are known before it is born.
struct Birth {
  int species = 0;
  Values given;

  void take(const detail::AgentSpec& keys, const Evaluator& evaluate) {
    for (const auto& [name, formula] : {std::pair{"position", keys.position},
                                        {"heading", keys.heading},
                                        {"speed", keys.speed},
                                        {"velocity", keys.velocity},
                                        {"size", keys.size}}) {
      if (formula) given[name] = evaluate(formula);
    }
    if (keys.state) given["state"] = state_chosen(evaluate.world().spec->species[species], keys.state, evaluate);
    assign(given, keys.vars, evaluate);
  }

  void put(const World& world, Agent& agent, const std::string& key, const Value& value) const {
    if (key == "position") {
      agent.position = wrapped(world.geometry, value.vector);
    } else if (key == "heading" || key == "velocity") {
      if (size_of(value.vector) > 0) agent.heading = unit(value.vector);
      if (key == "velocity") agent.speed = size_of(value.vector);
    } else if (key == "speed" || key == "size") {
      (key == "speed" ? agent.speed : agent.size) = value.number();
    } else if (key == "state") {
      enter(agent, static_cast<int>(value.number()));
    } else {
      agent.vars[key] = value;
    }
  }

  void deliver(World& world, const Moment& moment) const {
    const detail::SpeciesSpec& spec = world.spec->species[species];
    Agent agent{.id = world.next_id++, .species = species, .state = spec.states.empty() ? -1 : 0, .heading = {1}};
    const auto settle = [&](const std::string& key, const FormulaPtr& formula) {
      if (given.contains(key)) {
        put(world, agent, key, given.at(key));
      } else if (formula) {
        const Evaluator own{moment, &agent};
        put(world, agent, key, key == "state" ? state_chosen(spec, formula, own) : own(formula));
      }
    };
    settle("position", spec.start.position);
    agent.home = agent.position;
    settle("heading", spec.start.heading);
    settle("speed", spec.start.speed);
    settle("velocity", spec.start.velocity);
    settle("size", spec.start.size);
    settle("state", spec.start.state);
    for (const auto& [name, formula] : spec.start.vars) settle(name.text, formula);
    world.agents[agent.id] = agent;
    note(world, Kind::born, agent);
  }
};

Birth conceive(const detail::SpawnSpec& spawn, const Evaluator& own) {
  const Agent& parent = *own.self;
  Birth birth{spawn.species, spawn.inherit ? parent.vars : Values{}};
  birth.given["position"] = parent.position;
  if (spawn.inherit) {
    birth.given.insert({{"heading", parent.heading}, {"speed", parent.speed}, {"size", parent.size}});
    if (parent.state >= 0) birth.given["state"] = parent.state;
  }
  birth.take(spawn.agent, own);
  return birth;
}

void send(World& world, const detail::SendSpec& spec, const Evaluator& own) {
  Message message{spec.event.text, own.self->id, own.self->position, spec.value ? own(spec.value) : Value()};
  const std::string to = spec.to ? spec.to->text : "all";
  if (const auto* sense = own.sense_named(to)) {
    for (const Agent* hearer : own.moment.neighbours(own.self->id, *sense)) message.hearers.push_back(hearer->id);
  } else if (const int species = own.species_named(to); to == "all" || species >= 0) {
    for (const auto& [id, hearer] : own.moment.agents) {
      if (to == "all" || hearer.species == species) message.hearers.push_back(id);
    }
  }
  std::erase(message.hearers, message.sender);
  if (to != "all" && own.sense_named(to) == nullptr && own.species_named(to) < 0)
    message.hearers = {id_in(own(spec.to))};

  world.under_way.push_back(std::move(message));
  note(world, Kind::sent, *own.self, spec.event.text);
}

const Message* heard_by(const World& world, const Agent& agent, const std::string& event) {
  const auto rank = [&](const Message& message) {
    const Vec way = offset_between(agent.position, message.from, world.geometry.period());
    return std::pair(dot(way, way), message.sender);
  };
  const Message* best = nullptr;
  for (const Message& message : world.arrived) {
    if (message.event != event || !std::ranges::binary_search(message.hearers, agent.id)) continue;
    if (best == nullptr || rank(message) < rank(*best)) best = &message;
  }
  return best;
}

/// Whether the agent lives on.
bool decide(World& world, const Moment& moment, Agent& agent, std::vector<Birth>& births) {
  std::optional<int> next_state;
  std::set<std::string> raised;
  for (const detail::RuleSpec& rule : world.spec->species[agent.species].rules) {
    const Evaluator own{moment, &agent, nullptr, rule.event ? heard_by(world, agent, rule.event->text) : nullptr};
    if (rule.event && own.heard == nullptr && !raised.contains(rule.event->text)) continue;
    if ((rule.go_to && next_state) || !is_in(own, rule.in) || !own.holds(rule.condition)) continue;
    assign(agent, rule.set, own);
    if (rule.go_to) note_state(world, agent, next_state.emplace(state_called(own.species(), rule.go_to->text)));
    for (const detail::Name& event : rule.raise) note(world, Kind::raised, agent, *raised.insert(event.text).first);
    for (const detail::SendSpec& message : rule.send) send(world, message, own);
    say(world, rule.say, own);
    for (const detail::SpawnSpec& spawn : rule.spawn) births.push_back(conceive(spawn, own));
    if (rule.die) return note(world, Kind::died, agent), false;
  }
  enter(agent, next_state.value_or(agent.state));
  return true;
}

/// Whether the agent stays in the world.
bool move(World& world, const Moment& moment, Agent& agent) {
  const Evaluator own{moment, &agent};
  const detail::MoveSpec& keys = agent.state < 0 ? own.species().move : own.species().states[agent.state].move;
  Vec wanted = keys.heading ? own(keys.heading).vector : Vec{};
  double speed = own.number(keys.speed, agent.speed);
  if (keys.velocity || keys.acceleration) {
    wanted = keys.velocity ? own(keys.velocity).vector
                           : agent.heading * agent.speed + own(keys.acceleration).vector * world.dt;
    speed = world.blurred(size_of(wanted));
  }
  const double most_turn = own.number(keys.max_turn_degrees, INFINITY) * world.dt * std::numbers::pi / 180;
  const Vec heading =
      size_of(wanted) == 0 ? agent.heading : turned(world, agent.heading, world.blurred(unit(wanted)), most_turn);
  const double most_change = own.number(keys.max_speed_change, INFINITY) * world.dt;
  speed = std::clamp(speed, agent.speed - most_change, agent.speed + most_change);
  speed = std::min(std::max(speed, own.number(keys.min_speed, 0)), own.number(keys.max_speed, INFINITY));
  const bool held = world.held.contains(agent.id);
  const Vec path = held ? Vec{} : (heading * speed + (keys.drift ? own(keys.drift).vector : Vec{})) * world.dt;
  if (!std::isfinite(length(path))) throw RunError("a move is not finite");

  const Journey journey = travel(world.geometry, agent.position, world.blurred(path), held ? agent.heading : heading);
  // A move too short to change the position is no displacement.
  agent.displacement = agent.displacement + ((agent.position + journey.travelled) - agent.position);
  agent.position = path == Vec{} ? agent.position : world.blurred(journey.end, 1e-3 * length(journey.end));
  agent.heading = journey.heading, agent.speed = speed;
  agent.age += ticks_of(world.dt), agent.state_time += ticks_of(world.dt);
  if (journey.escaped) note(world, Kind::escaped, agent);
  return !journey.escaped;
}

struct Claim {
  const Agent* eater;
  const Agent* prey;
  const detail::DietSpec* diet;
  double squared_distance;
};

std::vector<Claim> choices_of(const Moment& moment, const Agent& eater) {
  const Evaluator own{moment, &eater};
  std::vector<Claim> choices;
  for (const detail::DietSpec& diet : own.species().diets) {
    if (!is_in(own, diet.in) || !own.holds(diet.condition)) continue;
    const auto first = std::ssize(choices);
    for (const Agent* prey : moment.neighbours(eater.id, diet.prey)) {
      choices.push_back({&eater, prey, &diet, dot(moment.offset(eater, *prey), moment.offset(eater, *prey))});
    }
    if (!diet.pick_first)
      std::ranges::stable_sort(choices.begin() + first, choices.end(), {}, &Claim::squared_distance);
  }
  return choices;
}

/// Each eater's one attempt, by its id.
std::map<Id, Claim> attempts_of(const Moment& moment, const std::vector<int>& turn) {
  std::map<Id, std::vector<Claim>> choices;
  std::map<Id, Claim> by_prey;
  for (const auto& [id, agent] : moment.agents) {
    if (std::ranges::count(turn, agent.species) == 0) continue;
    choices[id] = choices_of(moment, agent);
    for (Id seeker = id; !choices[seeker].empty();) {
      Claim claim = choices[seeker].front();
      choices[seeker].erase(choices[seeker].begin());
      const auto [held, was_free] = by_prey.emplace(claim.prey->id, claim);
      if (was_free) break;
      Claim& rival = held->second;
      if (std::tie(claim.squared_distance, claim.eater->id) < std::tie(rival.squared_distance, rival.eater->id)) {
        std::swap(claim, rival);
      }
      seeker = claim.eater->id;
    }
  }
  std::map<Id, Claim> by_eater;
  for (const auto& [prey, claim] : by_prey) by_eater.emplace(claim.eater->id, claim);
  return by_eater;
}

/// Whether two meals would set one variable of an agent that lives on: the prey of the first, which eats the second.
bool write_alike(const Claim& first, const Claim& second) {
  if (first.prey != second.eater || first.diet->kill) return false;
  for (const detail::Definition& written : first.diet->set_other) {
    for (const detail::Definition& own : second.diet->set) {
      if (written.name.text == own.name.text) return true;
    }
  }
  return false;
}

/// The eaters whose successful attempts end in a meal.
std::set<Id> meals_among(const Moment& moment, const std::map<Id, Claim>& successes) {
  std::vector<std::pair<double, Id>> order;
  for (const auto& [id, claim] : successes) {
    const auto back = successes.find(claim.prey->id);
    const bool killed_first = claim.diet->kill && claim.prey->id < id && back != successes.end() &&
                              back->second.prey->id == id && back->second.diet->kill;
    if (!killed_first)
      order.emplace_back(Evaluator{moment, claim.eater}.draw(detail::site_within(0, "precedence of meals")), id);
  }
  std::ranges::sort(order);
  std::set<Id> meals;
  for (const auto& entry : order) {
    const Claim& claim = successes.at(entry.second);
    const auto rivals = [&](Id fed) {
      return write_alike(claim, successes.at(fed)) || write_alike(successes.at(fed), claim);
    };
    if (std::ranges::none_of(meals, rivals)) meals.insert(entry.second);
  }
  return meals;
}

void eat(World& world, const std::vector<int>& turn) {
  const Moment moment(world);
  const std::map<Id, Claim> attempts = attempts_of(moment, turn);
  const auto pair_of = [&](const Claim& claim) { return Evaluator{moment, claim.eater}.meeting(*claim.prey); };
  std::map<Id, Claim> successes;
  for (const auto& [id, claim] : attempts) {
    const FormulaPtr& chance = claim.diet->chance;
    if (!chance || pair_of(claim).draw(chance->site) < pair_of(claim)(chance).number()) successes.emplace(id, claim);
  }
  const std::set<Id> meals = meals_among(moment, successes);
  std::vector<Id> killed;
  for (const auto& [id, claim] : attempts) {
    const detail::DietSpec& diet = *claim.diet;
    const Id prey = claim.prey->id;
    if (!successes.contains(id)) note(world, Kind::missed, *claim.eater, "", prey);
    if (!meals.contains(id)) continue;
    Agent& eater = world.agents.at(id);
    note(world, Kind::ate, eater, "", prey);
    assign(eater, diet.set, pair_of(claim));
    assign(world.agents.at(prey), diet.set_other, pair_of(claim));
    if (diet.go_to) {
      const int state = state_called(world.spec->species[eater.species], diet.go_to->text);
      note_state(world, eater, state);
      enter(eater, state);
    }
    say(world, diet.say, pair_of(claim));
    if (diet.kill) killed.push_back(prey);
  }
  for (const Id id : killed) world.agents.erase(id);
}

void take_turn(World& world, const std::vector<int>& turn) {
  const Moment moment(world);
  std::vector<Birth> births;
  const auto keep_those_that = [&](const auto& act) {
    for (auto at = world.agents.begin(); at != world.agents.end();) {
      at =
          std::ranges::count(turn, at->second.species) == 0 || act(at->second) ? std::next(at) : world.agents.erase(at);
    }
  };
  keep_those_that([&](Agent& agent) { return decide(world, moment, agent, births); });
  keep_those_that([&](Agent& agent) { return move(world, moment, agent); });
  eat(world, turn);
  const Moment after(world);
  for (const Birth& birth : births) birth.deliver(world, after);
}

bool is_due(const World& world, const detail::AtSpec& entry) {
  const Moment moment(world);
  const Evaluator evaluate{moment};
  const Ticks now = entry.time ? world.time : ticks_of(static_cast<double>(world.step));
  const Ticks before = entry.time ? world.time_before : now - ticks_of(1);
  Ticks at = ticks_of(evaluate.number(entry.time ? entry.time : entry.step, 0));
  while (entry.every && at <= before) at += ticks_of(evaluate(entry.every).number());
  return at > before && at <= now;
}

void carry_out(World& world, const detail::AtSpec& entry) {
  const Moment before(world);
  assign(world.parameters, entry.set, Evaluator{before});
  const double dt = Evaluator{before}.number(world.spec->dt, 1);
  world.dt_has_changed |= std::exchange(world.dt, dt) != dt;
  const auto each_chosen = [&](const std::vector<detail::EditSpec>& edits, const auto& act) {
    for (const detail::EditSpec& edit : edits) {
      const Moment moment(world);
      for (const auto& [id, agent] : moment.agents) {
        const Evaluator own{moment, &agent};
        if (std::ranges::count(edit.species, agent.species) > 0 && own.holds(edit.where)) act(edit, own);
      }
    }
  };
  each_chosen(entry.remove, [&](const detail::EditSpec&, const Evaluator& own) {
    note(world, Kind::died, *own.self);
    world.agents.erase(own.self->id);
  });
  each_chosen(entry.change, [&](const detail::EditSpec& edit, const Evaluator& own) {
    Birth change{own.self->species};
    change.take(edit.agent, own);
    for (const auto& [key, value] : change.given) change.put(world, world.agents.at(own.self->id), key, value);
  });
  for (const detail::EditSpec& edit : entry.add) {
    const Moment moment(world);
    for (double left = Evaluator{moment}.number(edit.count, 1); left >= 0.5; --left) {
      const Agent coming{.id = world.next_id, .species = edit.species[0]};
      Birth birth{coming.species};
      birth.take(edit.agent, Evaluator{moment, &coming});
      birth.deliver(world, moment);
    }
  }
  each_chosen(entry.hold, [&](const detail::EditSpec&, const Evaluator& own) { world.held.insert(own.self->id); });
}

detail::Node document_of(std::string_view text, const std::vector<Override>& overrides) {
  detail::Node document =
      detail::parse_document(std::make_shared<const detail::Source>(detail::Source{"", std::string(text)}));
  for (const Override& change : overrides) apply_override(document, change);
  return document;
}

}  // namespace

World world_like(const Simulation& run) {
  detail::Spec spec = detail::read_spec(document_of(run.scenario().text(), run.scenario().overrides()));
  std::ranges::copy(detail::read_functions(document_of(Scenario::steering_rules(), {})),
                    std::back_inserter(spec.functions));
  World world{.spec = std::make_shared<const detail::Spec>(std::move(spec)),
              .geometry = run.geometry(),
              .dt = run.dt(),
              .seed = run.seed()};
  for (const SpeciesInfo& species : run.scenario().species()) {
    for (const FieldInfo& variable : species.variables) world.variable_types[variable.name] = variable.type;
  }
  const Moment empty(world);
  for (int species = 0; species < std::ssize(world.spec->species); ++species) {
    for (const Vec position : run.positions(species)) Birth{species, {{"position", position}}}.deliver(world, empty);
  }
  world.events.clear();
  return world;
}

Values measures_of(const World& world) {
  const Moment moment(world);
  Values values;
  assign(values, world.spec->measures, Evaluator{moment});
  return values;
}

bool advance(World& world) {
  world.events.clear();
  world.held.clear();
  for (const detail::AtSpec& entry : world.spec->schedule) {
    if (is_due(world, entry)) carry_out(world, entry);
  }
  if (const Moment moment(world); world.spec->until && Evaluator{moment}.holds(world.spec->until)) return false;
  world.measures = measures_of(world);
  world.arrived = std::exchange(world.under_way, {});
  for (const std::vector<int>& turn : world.spec->turns) take_turn(world, turn);
  world.measures.clear();
  ++world.step;
  world.time_before = std::exchange(world.time, world.time + ticks_of(world.dt));
  return true;
}

}  // namespace covey::plain
