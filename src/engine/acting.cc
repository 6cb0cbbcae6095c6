#include <algorithm>
#include <tuple>

#include "base/limits.h"
#include "engine/engine.h"
#include "formula/number_format.h"

namespace covey::detail {
namespace {

/// The next agent from `at` on for which a truth value holds, or `count`.
std::size_t next_true(const Engine& engine, Operand truths, std::size_t at, std::size_t count) {
  for (; at % chunk != 0 && at < count; ++at) {
    if (truths[at] != 0) return at;
  }
  return at >= count
             ? count
             : at + engine.kernels.first_outside({const_cast<double*>(truths.from(at)), truths.step}, count - at, 0, 0);
}

std::optional<Event::Kind> event_kind_of(Action::Kind kind) {
  switch (kind) {
    case Action::Kind::go_to:
      return Event::Kind::state;
    case Action::Kind::raise:
      return Event::Kind::raised;
    case Action::Kind::send:
      return Event::Kind::sent;
    case Action::Kind::say:
      return Event::Kind::said;
    case Action::Kind::die:
      return Event::Kind::died;
    default:
      return {};
  }
}

/// One action of one tile.
struct Deed {
  Engine& engine;
  const Action& action;
  int rank;
  const Tile& tile;
  const Machine& machine;

  Handle handle(std::size_t at) const {
    return static_cast<Handle>(engine.surroundings.first_handle[tile.species] + tile.begin + at);
  }

  Event event(Event::Kind kind, std::size_t at) const {
    const Model& model = engine.model;
    Event event = event_of(engine, kind, tile.species, tile.population, tile.begin + at);
    if (kind == Event::Kind::state) {
      event.from = static_cast<int>(tile.population.columns[column::state][tile.begin + at]) -
                   model.species[tile.species].first_state;
      event.to = action.subject - model.species[tile.species].first_state;
    } else if (kind == Event::Kind::said) {
      event.text = action.say->texts[0];
      for (std::size_t part = 0; part < action.values.size(); ++part) {
        event.text += formatted(value_of(machine, action.values[part], at, model.dimensions), action.say->formats[part],
                                model.dimensions);
        event.text += action.say->texts[part + 1];
      }
    } else if (kind != Event::Kind::died) {
      event.text = model.events[action.subject].name;
    }
    return event;
  }

  void post(std::size_t at, int audience, Id to) const {
    tile.runner.effects.mail.push_back({action.subject, audience, to, tile.population.id(tile.begin + at), rank,
                                        tile.population.vector(column::position, tile.begin + at),
                                        value_of(machine, action.values[0], at, engine.model.dimensions).vector});
  }

  bool is_posted() const { return action.kind == Action::Kind::send && engine.model.events[action.subject].heard; }

  void carry_out(std::size_t at) const {
    Effects& effects = tile.runner.effects;
    if (action.kind == Action::Kind::die) {
      effects.deaths.push_back(handle(at));
    } else if (action.kind == Action::Kind::spawn) {
      effects.births.push_back({tile.population.id(tile.begin + at), &action, effects.values.size(), &effects});
      for (const Store& each : action.stores) effects.values.push_back(machine.output(each.output)[at]);
    } else if (action.kind == Action::Kind::set_other) {
      for (const Store& each : action.stores)
        effects.writes.push_back({engine.claims[handle(at)].prey, each.column, machine.output(each.output)[at]});
    } else if (is_posted() && action.audience == Action::Audience::agent) {
      if (const auto hearer = static_cast<Id>(machine.output(action.to)[at]); hearer != nobody)
        post(at, Message::to_one, hearer);
    } else if (is_posted() && action.audience != Action::Audience::sense) {
      post(at, action.audience == Action::Audience::all ? Message::to_all : action.to, engine.world.next_id);
    }
  }
};

/// Takes the few whose paths meet an edge or an obstacle, one by one.
void move_with_care(Engine& engine, const Tile& tile, const Points& paths, std::size_t at) {
  Population& population = tile.population;
  Effects& effects = tile.runner.effects;
  const std::size_t slot = tile.begin + at;
  const Vec from = population.vector(column::position, slot);
  const Vec heading = population.vector(column::heading, slot);
  if (!Box{{}, {}}.grown(limits::coordinate).holds(from + paths[at]))
    return effects.report({population.id(slot), tile.species});
  const Space::Arrival arrival = engine.space().move(from, paths[at], heading);
  population.set(column::position, slot, arrival.position);
  if (arrival.heading != heading) population.set(column::heading, slot, arrival.heading);
  if (arrival.laps != Vec{} && engine.model.kept[column::laps]) {
    population.set(column::laps, slot, population.vector(column::laps, slot) + arrival.laps);
  }
  if (!arrival.escaped) return;
  effects.deaths.push_back(static_cast<Handle>(engine.surroundings.first_handle[tile.species] + slot));
  if (engine.recorded.has(Event::Kind::escaped))
    effects.events.push_back({0, event_of(engine, Event::Kind::escaped, tile.species, population, slot)});
}

/// An agent of a tile that neither moves nor turns in this step.
struct HeldAgent {
  std::size_t at = 0;
  Vec heading;
};

/// `held` is sorted.
std::vector<HeldAgent> held_in(const Tile& tile, std::span<const Id> held) {
  std::vector<HeldAgent> found;
  for (std::size_t at = 0; at < tile.count && !held.empty(); ++at) {
    if (std::ranges::binary_search(held, tile.population.id(tile.begin + at)))
      found.push_back({at, tile.population.vector(column::heading, tile.begin + at)});
  }
  return found;
}

void move(Engine& engine, const Tile& tile, const Machine& machine, std::span<const HeldAgent> held) {
  const Space& space = engine.space();
  std::array<std::array<double, tile_size>, 3> uniform;
  Points paths{{}, tile.count, space.dimensions()};
  for (int axis = 0; axis < paths.dimensions; ++axis) {
    const Operand part = machine.output(engine.model.species[tile.species].path.first + axis);
    if (part.is_uniform()) uniform[axis].fill(part[0]);
    paths.axes[axis] = part.is_uniform() ? uniform[axis].data() : part.data;
    if (held.empty()) continue;
    if (!part.is_uniform()) std::copy_n(part.data, tile.count, uniform[axis].begin());
    paths.axes[axis] = uniform[axis].data();
    for (const HeldAgent& agent : held) uniform[axis][agent.at] = 0;
  }
  if (space.has_obstacles()) {
    for (std::size_t at = 0; at < tile.count; ++at) move_with_care(engine, tile, paths, at);
    return;
  }
  std::array<std::uint32_t, tile_size> strays;
  const std::size_t count =
      move_within(tile.population.points().part(tile.begin, tile.begin + tile.count), paths, space.bounds(),
                  space.is_round() ? space.geometry().size.x / 2 : infinity, strays.data(), engine.simd);
  for (std::size_t stray = 0; stray < count; ++stray) move_with_care(engine, tile, paths, strays[stray]);
}

void log_events(Engine& engine) {
  std::vector<Effects::Happening*> all;
  for (const auto& runner : engine.runners) {
    for (Effects::Happening& happening : runner->effects.events) all.push_back(&happening);
  }
  engine.workers.sort(all.begin(), all.end(), [](const Effects::Happening* a, const Effects::Happening* b) {
    // Escapes belong to the move, which is a stage after the rules.
    const auto key = [](const auto* each) {
      return std::tuple(each->event.kind == Event::Kind::escaped, each->event.id, each->rank);
    };
    return key(a) < key(b);
  });
  for (Effects::Happening* happening : all) engine.events.push_back(std::move(happening->event));
  for (const auto& runner : engine.runners) runner->effects.events.clear();
}

}  // namespace

Event event_of(const Engine& engine, Event::Kind kind, int species, const Population& population, std::size_t slot) {
  const World& world = engine.world;
  return {kind,
          world.step + 1,
          world.clock.time_after(world.step + 1),
          population.id(slot),
          species,
          population.vector(column::position, slot)};
}

void harvest_actions(Engine& engine, const Task& task, const Tile& tile, const Machine& machine) {
  int rank = 0;
  for (const Action& action : task.actions) {
    const Deed deed{engine, action, ++rank, tile, machine};
    const auto kind = event_kind_of(action.kind);
    const bool logged = kind && engine.recorded.has(*kind);
    if (!logged && kind && action.kind != Action::Kind::die && !deed.is_posted()) continue;
    const Operand when = machine.output(action.when);
    for (std::size_t at = next_true(engine, when, 0, tile.count); at < tile.count;
         at = next_true(engine, when, at + 1, tile.count)) {
      if (logged) tile.runner.effects.events.push_back({rank, deed.event(*kind, at)});
      deed.carry_out(at);
    }
    if (!deed.is_posted() || action.audience != Action::Audience::sense) continue;
    for (const Pair& pair : tile.runner.lists[action.to]) {
      const Id hearer = engine.surroundings.id_of(pair.other);
      if (hearer != tile.population.id(tile.begin + pair.agent)) deed.post(pair.agent, Message::to_one, hearer);
    }
  }
}

void act(Engine& engine, int species) {
  const SpeciesPlan& plan = engine.model.species[species];
  const Job& job = engine.model.jobs[plan.act.job];
  Population& population = engine.world.species[species];
  const Column& speeds = population.columns[column::speed];
  const bool moves = !plan.coasts || speeds.is_stored() || speeds[0] != 0;
  if (!moves && job.stores.empty() && plan.act.actions.empty()) return;
  // Threads must not find a column missing when they come to write it.
  for (int axis = 0; axis < engine.model.dimensions && moves; ++axis) {
    population.values(column::heading + axis);
    if (engine.model.kept[column::laps]) population.values(column::laps + axis);
  }
  std::ranges::sort(engine.held);
  run_job(engine, job, population, [&](const Tile& tile, const Machine& machine) {
    const std::vector<HeldAgent> held = held_in(tile, engine.held);
    harvest_actions(engine, plan.act, tile, machine);
    store(job, machine, tile);
    if (moves) move(engine, tile, machine, held);
    for (const HeldAgent& agent : held) population.set(column::heading, tile.begin + agent.at, agent.heading);
  });
  if (moves) ++population.version;
}

void settle_effects(Engine& engine) {
  raise_fault(engine);
  if (engine.recorded.bits != 0) log_events(engine);
  const Surroundings& around = engine.surroundings;
  std::vector<std::vector<std::uint32_t>> dead;
  for (const auto& runner : engine.runners) {
    Effects& effects = runner->effects;
    engine.world.mail.insert(engine.world.mail.end(), effects.mail.begin(), effects.mail.end());
    for (const auto& [handle, column, value] : effects.writes) {
      const int species = around.species_of(handle);
      if (engine.model.has_column(species, column))
        engine.world.species[species].set(column, handle - around.first_handle[species], value);
    }
    for (const Handle handle : effects.deaths) {
      const int species = around.species_of(handle);
      dead.resize(engine.world.species.size());
      dead[species].push_back(handle - around.first_handle[species]);
    }
    effects.mail.clear();
    effects.writes.clear();
    effects.deaths.clear();
  }
  for (std::size_t species = 0; species < dead.size(); ++species) engine.world.species[species].remove(dead[species]);
}

}  // namespace covey::detail
