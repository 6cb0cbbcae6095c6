#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "engine/engine.h"

namespace covey::detail {
namespace {

/// Whether one of the moments `first + k * every` has come since the last step began.
bool is_due(const Engine& engine, std::size_t entry) {
  const World& world = engine.world;
  const auto [first, every] = engine.settings.moments[entry];
  const bool by_time = engine.model.schedule[entry].by_time;
  const double now = by_time ? world.time() : static_cast<double>(world.step);
  const double before = world.step == 0 ? -infinity : by_time ? world.last_time : now - 1;
  // 0.1 + 0.2 is not 0.3, yet three steps of 0.1 should reach a time of 0.3.
  const double slack = 1e-6 * (by_time ? engine.settings.dt : 1);
  const auto moments_by = [&, first = first, every = every](double clock) {
    return clock + slack < first ? 0 : every == 0 ? 1 : std::floor((clock + slack - first) / every) + 1;
  };
  return moments_by(now) > moments_by(before);
}

/// The agents that an edit picks, ascending, each with the values of the edit's stores.
std::vector<std::pair<std::uint32_t, std::vector<double>>> picked_by(Engine& engine, const AtPlan::Edit& edit) {
  std::vector<std::pair<std::uint32_t, std::vector<double>>> picked;
  std::mutex guard;
  const Job& job = engine.model.jobs[edit.job];
  run_job(engine, job, engine.world.species[job.species], [&](const Tile& tile, const Machine& machine) {
    for (std::size_t at = 0; at < tile.count; ++at) {
      if (machine.output(edit.when)[at] == 0) continue;
      std::vector<double> values;
      values.reserve(edit.stores.size());
      for (const Store& each : edit.stores) values.push_back(machine.output(each.output)[at]);
      const std::scoped_lock lock(guard);
      picked.emplace_back(tile.begin + at, std::move(values));
    }
  });
  raise_fault(engine);
  // A recording of much stirring has thousands of entries, each used once.
  for (const auto& runner : engine.runners) runner->forget(job.routine);
  const Population& population = engine.world.species[job.species];
  std::ranges::sort(picked, {}, [&](const auto& each) { return population.id(each.first); });
  return picked;
}

void remove(Engine& engine, const std::vector<AtPlan::Edit>& edits) {
  prepare(engine, edits[0].job);
  std::vector<std::vector<std::uint32_t>> slots(engine.world.species.size());
  for (const AtPlan::Edit& edit : edits) {
    for (const auto& picked : picked_by(engine, edit))
      slots[engine.model.jobs[edit.job].species].push_back(picked.first);
  }
  remove_agents(engine, slots);
}

void change(Engine& engine, const std::vector<AtPlan::Edit>& edits) {
  prepare(engine, edits[0].job);
  for (const AtPlan::Edit& edit : edits) {
    Population& population = engine.world.species[engine.model.jobs[edit.job].species];
    for (const auto& [slot, values] : picked_by(engine, edit)) {
      Vec position = population.vector(column::position, slot);
      for (std::size_t index = 0; index < values.size(); ++index) {
        const int column = edit.stores[index].column;
        if (column < column::heading) {
          position[column - column::position] = values[index];
        } else if (column == column::state) {
          population.set_state(slot, values[index]);
        } else {
          population.set(column, slot, values[index]);
        }
      }
      position = engine.space().admit(position);
      if (!engine.space().is_free(position)) {
        refuse(edit.span, fmt::format("agent {} cannot stand there: {}", population.id(slot),
                                      objection_to(engine.space(), position)));
      }
      population.set(column::position, slot, position);
      ++population.version;
    }
  }
  engine.changed();
}

void hold(Engine& engine, const std::vector<AtPlan::Edit>& edits) {
  prepare(engine, edits[0].job);
  for (const AtPlan::Edit& edit : edits) {
    const Population& population = engine.world.species[engine.model.jobs[edit.job].species];
    for (const auto& picked : picked_by(engine, edit)) engine.held.push_back(population.id(picked.first));
  }
}

void set(Engine& engine, const AtPlan& at) {
  const Machine& machine = evaluate(engine, at.set_job);
  std::vector<std::pair<int, Value>> values;
  values.reserve(at.set.size());
  for (const auto& [parameter, output] : at.set)
    values.emplace_back(parameter, value_of(machine, output, 0, engine.model.dimensions));
  set_parameters(engine, values);
}

}  // namespace

void remove_agents(Engine& engine, std::vector<std::vector<std::uint32_t>>& slots_by_species) {
  const std::size_t first_event = engine.events.size();
  for (int species = 0; species < std::ssize(slots_by_species); ++species) {
    std::vector<std::uint32_t>& slots = slots_by_species[species];
    std::ranges::sort(slots);
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    for (const std::uint32_t slot :
         engine.recorded.has(Event::Kind::died) ? std::span(slots) : std::span<std::uint32_t>()) {
      engine.events.push_back(event_of(engine, Event::Kind::died, species, engine.world.species[species], slot));
    }
    engine.world.species[species].remove(slots);
  }
  std::ranges::sort(std::span(engine.events).subspan(first_event), {}, &Event::id);
  engine.changed();
}

void run_schedule(Engine& engine) {
  if (engine.world.scheduled_before > engine.world.step) return;
  engine.world.scheduled_before = engine.world.step + 1;
  for (std::size_t entry = 0; entry < engine.model.schedule.size(); ++entry) {
    if (!is_due(engine, entry)) continue;
    const AtPlan& at = engine.model.schedule[entry];
    if (!at.set.empty()) set(engine, at);
    for (const auto& edits : at.remove) remove(engine, edits);
    for (const auto& edits : at.change) change(engine, edits);
    for (const AtPlan::Addition& addition : at.add) {
      const double count = rounded(evaluate(engine, addition.job).output(addition.count.first)[0]);
      check_room(engine, count, addition.span);
      add_agents(engine, addition.start, static_cast<std::size_t>(count));
    }
    for (const auto& edits : at.hold) hold(engine, edits);
  }
}

}  // namespace covey::detail
