#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/limits.h"
#include "base/text.h"
#include "engine/engine.h"
#include "engine/fields.h"
#include "formula/number_format.h"

namespace covey::detail {
namespace {

/// How often a starting position that falls in an obstacle is drawn again.
constexpr int most_attempts = 200;

/// Admits a position that was given, not drawn. `refuse_with(cause)` throws.
template <class Refuse>
void admit(const Engine& engine, Population& newborn, std::size_t slot, const Refuse& refuse_with) {
  const Vec position = engine.space().admit(newborn.vector(column::position, slot));
  if (!engine.space().is_free(position)) refuse_with(objection_to(engine.space(), position));
  newborn.set(column::position, slot, position);
}

void run_and_store(Engine& engine, int job_number, Population& newborn) {
  const Job& job = engine.model.jobs[job_number];
  run_job(engine, job, newborn, [&](const Tile& tile, const Machine& machine) { store(job, machine, tile); });
  engine.world.globals[global::attempt] = nobody;
  raise_fault(engine);
}

void place(Engine& engine, const Start& start, Population& newborn) {
  const Space& space = engine.space();
  const bool drawn = std::ranges::any_of(engine.model.jobs[start.place].routine.program.globals,
                                         [](const auto& read) { return read.second == global::attempt; });
  for (int attempt = 1, left = 1; left > 0; ++attempt) {
    engine.world.globals[global::attempt] = -attempt;
    run_and_store(engine, start.place, newborn);
    left = 0;
    for (std::size_t slot = 0; slot < newborn.count; ++slot) {
      const Vec position = newborn.vector(column::position, slot);
      if (space.is_free(position)) continue;
      const Vec admitted = space.admit(position);
      if (drawn && attempt < most_attempts && space.contains(admitted) && !space.is_free(admitted)) {
        newborn.set(column::position, slot, std::numeric_limits<double>::quiet_NaN());
        ++left;
        continue;
      }
      admit(engine, newborn, slot, [&](const std::string& cause) {
        refuse(start.position->expr,
               fmt::format("{} {} cannot start here: {}", engine.model.species_info[start.species].name,
                           newborn.id(slot), cause));
      });
    }
  }
}

void complete(Engine& engine, const Start& start, Population& newborn) {
  if (newborn.count == 0) return;
  place(engine, start, newborn);
  run_and_store(engine, start.fill, newborn);
  for (int axis = 0; axis < newborn.dimensions && engine.model.kept[column::home]; ++axis) {
    newborn.columns[column::home + axis] = newborn.columns[column::position + axis];
  }
}

void survey_for(Engine& engine, const Start& start) {
  survey(engine, engine.model.stages[engine.model.jobs[start.place].stage]);
}

/// Adds each species' newborn to the world.
void welcome(Engine& engine, std::vector<Population>& newborn, bool announce) {
  const std::size_t first_event = engine.events.size();
  for (int species = 0; species < std::ssize(newborn); ++species) {
    for (std::size_t slot = 0; announce && engine.recorded.has(Event::Kind::born) && slot < newborn[species].count;
         ++slot) {
      engine.events.push_back(event_of(engine, Event::Kind::born, species, newborn[species], slot));
    }
    engine.world.species[species].append(std::move(newborn[species]));
  }
  std::ranges::sort(std::span(engine.events).subspan(first_event), {}, &Event::id);
}

std::vector<Population> nurseries(const Model& model, const std::vector<std::size_t>& counts) {
  std::vector<Population> newborn(counts.size());
  for (int species = 0; species < std::ssize(counts); ++species) {
    if (counts[species] > 0) newborn[species] = Population::newborn(model, species, counts[species]);
  }
  return newborn;
}

void add_generated(Engine& engine, const Start& start, std::size_t count, bool announce) {
  survey_for(engine, start);
  std::vector<Population> newborn(start.species + 1);
  Population& own = newborn.back() = Population::newborn(engine.model, start.species, count);
  std::iota(own.values(column::id), own.values(column::id) + count, static_cast<double>(engine.world.next_id));
  complete(engine, start, own);
  engine.world.next_id += static_cast<Id>(count);
  welcome(engine, newborn, announce);
  engine.changed();
}

void give(const Engine& engine, const NewAgent& agent, std::size_t index, Population& newborn, std::size_t slot) {
  const auto put = [&](std::string_view name, const Value& value) {
    try {
      const Field field = writable_field(engine.model, agent.species, name);
      if ((field.type == Type::vector) != (value.type == Type::vector)) {
        throw InputError(fmt::format("'{}' takes {}", name, field.type == Type::vector ? "a vector" : "a number"));
      }
      set_field(field, newborn, slot, checked_value(engine, agent.species, field, value.vector));
    } catch (const InputError& error) {
      throw AgentError(index, error.cause(), name);
    }
  };
  if (agent.position) put("position", *agent.position);
  if (agent.velocity) put("velocity", *agent.velocity);
  if (agent.size) put("size", *agent.size);
  if (agent.state) put("state", static_cast<double>(*agent.state));
  for (const auto& [name, value] : agent.variables) put(name, value);
}

std::vector<Id> ids_for(const Engine& engine, std::span<const NewAgent> agents, bool starting) {
  std::vector<std::pair<Id, std::size_t>> given;
  std::vector<Id> ids;
  for (const NewAgent& agent : agents) {
    const std::size_t index = ids.size();
    if (agent.id && !starting) throw AgentError(index, "an agent that is added to a run cannot choose its id", "id");
    if (agent.id.has_value() != agents[0].id.has_value())
      throw AgentError(index, "either all agents have an id, or none has", "id");
    ids.push_back(agent.id.value_or(engine.world.next_id + static_cast<Id>(index)));
    if (ids.back() < 0 || ids.back() >= limits::id)
      throw AgentError(index, fmt::format("an id must be from 0 to below {}", limits::id), "id");
    if (agent.id) given.emplace_back(*agent.id, index);
  }
  std::ranges::sort(given);
  const auto twin = std::ranges::adjacent_find(given, [](const auto& a, const auto& b) { return a.first == b.first; });
  if (twin != given.end())
    throw AgentError(twin[1].second, fmt::format("the id {} is used twice. Give each agent its own.", twin->first),
                     "id");
  return ids;
}

}  // namespace

std::string objection_to(const Space& space, Vec point) {
  if (space.is_free(point)) return "";
  const auto text = [&](Vec v) { return formatted(v, "", space.dimensions()); };
  const Geometry& geometry = space.geometry();
  if (space.contains(point)) return text(point) + " is inside an obstacle. Choose a place that is free.";
  return fmt::format("{} is outside the world, which {}. Choose a place inside, or make the world larger.", text(point),
                     space.is_round()
                         ? fmt::format("reaches {} from {}", number_text(geometry.size.x / 2), text(geometry.center()))
                     : geometry.bounded() ? fmt::format("goes from {} to {}", text({}), text(geometry.size))
                                          : "reaches 1e150 from the origin");
}

void populate(Engine& engine) {
  const std::vector<std::size_t> counts = starting_counts(engine);
  for (std::size_t species = 0; species < counts.size(); ++species)
    add_generated(engine, engine.model.species[species].start, counts[species], false);
}

void add_agents(Engine& engine, const Start& start, std::size_t count) { add_generated(engine, start, count, true); }

std::vector<Id> add_agents(Engine& engine, std::span<const NewAgent> agents, bool starting) {
  check_room(engine, static_cast<double>(agents.size()), {});
  std::vector<Id> ids = ids_for(engine, agents, starting);
  std::vector<std::size_t> counts(engine.model.species.size());
  for (std::size_t index = 0; index < agents.size(); ++index) {
    const int species = agents[index].species;
    if (species < 0 || species >= std::ssize(counts))
      throw AgentError(index, fmt::format("there is no species number {}", species), "species");
    ++counts[species];
  }
  std::vector<Population> newborn = nurseries(engine.model, counts);
  std::ranges::fill(counts, 0);
  Id next_id = engine.world.next_id;
  for (std::size_t index = 0; index < agents.size(); ++index) {
    Population& own = newborn[agents[index].species];
    const std::size_t slot = counts[agents[index].species]++;
    own.values(column::id)[slot] = static_cast<double>(ids[index]);
    next_id = std::max(next_id, ids[index] + 1);
    give(engine, agents[index], index, own, slot);
  }
  for (std::size_t species = 0; species < newborn.size(); ++species) {
    if (newborn[species].count == 0) continue;
    survey_for(engine, engine.model.species[species].start);
    complete(engine, engine.model.species[species].start, newborn[species]);
    if (!starting) continue;
    // As without a start file, a species' first values may rest on those before it.
    engine.world.species[species].append(std::exchange(newborn[species], {}));
    engine.changed();
  }
  engine.world.next_id = next_id;
  welcome(engine, newborn, !starting);
  engine.changed();
  return ids;
}

void give_birth(Engine& engine) {
  std::vector<Effects::Birth> births;
  for (const auto& runner : engine.runners) {
    births.insert(births.end(), runner->effects.births.begin(), runner->effects.births.end());
    runner->effects.births.clear();
  }
  if (births.empty()) return;
  engine.workers.sort(births.begin(), births.end(), [](const Effects::Birth& a, const Effects::Birth& b) {
    return a.parent != b.parent ? a.parent < b.parent : a.first < b.first;
  });
  check_room(engine, static_cast<double>(births.size()), births[0].action->span);
  std::vector<std::size_t> counts(engine.model.species.size());
  for (const Effects::Birth& birth : births) ++counts[birth.action->subject];
  std::vector<Population> newborn = nurseries(engine.model, counts);
  std::ranges::fill(counts, 0);
  for (const Effects::Birth& birth : births) {
    Population& own = newborn[birth.action->subject];
    const std::size_t slot = counts[birth.action->subject]++;
    own.values(column::id)[slot] = static_cast<double>(engine.world.next_id++);
    const double* value = &birth.effects->values[birth.first];
    for (const Store& each : birth.action->stores) own.values(each.column)[slot] = *value++;
    admit(engine, own, slot, [&](const std::string& cause) {
      refuse(birth.action->span, fmt::format("the newborn of agent {} cannot stand there: {}", birth.parent, cause));
    });
  }
  for (const auto& runner : engine.runners) runner->effects.values.clear();
  for (std::size_t species = 0; species < newborn.size(); ++species)
    complete(engine, engine.model.species[species].start, newborn[species]);
  welcome(engine, newborn, true);
}

}  // namespace covey::detail
