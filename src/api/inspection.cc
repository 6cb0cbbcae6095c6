#include <algorithm>

#include "engine/fields.h"

namespace covey {
namespace {

using detail::Engine;

std::optional<std::size_t> slot_of(const detail::Population& population, Id id) {
  for (std::size_t slot = 0; slot < population.count; ++slot) {
    if (population.id(slot) == id) return slot;
  }
  return {};
}

std::optional<int> species_with(const Engine& engine, Id id) {
  for (int species = 0; species < std::ssize(engine.world.species); ++species) {
    if (slot_of(engine.world.species[species], id)) return species;
  }
  return {};
}

const detail::Stage& inspection_stage(const detail::Model& model, int species) {
  return model.stages[model.jobs[model.species[species].inspection].stage];
}

/// The surveys of the inspection's stage must have been taken.
Inspection inspection_of(Engine& engine, int species, Id id) {
  const detail::Model& model = engine.model;
  const detail::SpeciesPlan& plan = model.species[species];
  const detail::Job& job = model.jobs[plan.inspection];
  look_around(engine, inspection_stage(model, species));
  detail::Population& population = engine.world.species[species];
  population.points();
  const std::size_t slot = slot_of(population, id).value_or(0);
  const detail::Tile tile{*engine.runners[0], species, population, slot, 1};
  const detail::Machine& machine = tile.runner.compute(job.routine, tile);

  const auto own = [&](int column) { return population.columns[column][slot]; };
  const auto computed = [&](detail::Output output) { return value_of(machine, output, 0, model.dimensions); };
  Inspection found{
      species,
      population.vector(detail::column::position, slot),
      population.vector(detail::column::heading, slot),
      own(detail::column::speed),
      own(detail::column::size),
      own(detail::column::state) == 0 ? -1 : static_cast<int>(own(detail::column::state)) - plan.first_state};
  for (const auto& [radius, view_degrees, list] : plan.senses) {
    Inspection::Sense sense{model.spec.species[species].senses[found.senses.size()].name.text,
                            computed(radius).number(), computed(view_degrees).number()};
    for (const detail::Pair& pair : tile.runner.lists[list])
      sense.neighbours.push_back(engine.surroundings.id_of(pair.other));
    std::ranges::sort(sense.neighbours);
    found.senses.push_back(std::move(sense));
  }
  for (const int index : plan.variables) {
    const auto& [name, type, column] = model.variables[index];
    found.variables.push_back(
        {name, {type, type == Type::vector ? population.vector(column, slot) : Vec{own(column)}}});
  }
  for (const auto& [name, output] : plan.lets) found.lets.push_back({name, computed(output)});
  return found;
}

}  // namespace

std::optional<Inspection> Simulation::inspect(Id id) const {
  const std::optional<int> species = species_with(*engine_, id);
  if (!species) return {};
  survey(*engine_, inspection_stage(engine_->model, *species));
  return inspection_of(*engine_, *species, id);
}

std::optional<Inspection> Simulation::inspect_turn(Id id, std::span<const Id> held) const {
  const detail::Model& model = engine_->model;
  const std::optional<int> species = species_with(*engine_, id);
  if (!species) return {};
  const bool comes_first = model.schedule.empty() && std::ranges::count(model.turns.front().species, *species) > 0;
  if (comes_first || !engine_->failure.empty()) return inspect(id);

  Engine ahead(*engine_);
  ahead.recorded = {};
  ahead.held.assign(held.begin(), held.end());
  if (!step_to_turn(ahead, *species, inspection_stage(model, *species))) return inspect(id);
  if (!slot_of(ahead.world.species[*species], id)) return {};
  return inspection_of(ahead, *species, id);
}

std::vector<Trait> Simulation::traits(int species) const {
  if (count(species) == 0) return {};
  const detail::SpeciesPlan& plan = engine_->model.species[species];
  std::vector<Trait> traits;
  traits.reserve(plan.trait_values.size());
  for (const auto& each : plan.trait_values) traits.push_back({each.first, detail::infinity, -detail::infinity});
  const detail::Job& job = prepare(*engine_, plan.traits);
  detail::Population& population = engine_->world.species[species];
  population.points();
  // Each tile has its own row of ranges, so that threads share nothing.
  const std::size_t tiles = (population.count + detail::tile_size - 1) / detail::tile_size;
  std::vector ranges(tiles * traits.size(), std::pair(detail::infinity, -detail::infinity));
  for_each_tile(*engine_, job.routine, species, population, [&](const detail::Tile& tile) {
    const detail::Machine& machine = tile.runner.compute(job.routine, tile);
    for (std::size_t index = 0; index < traits.size(); ++index) {
      auto& [least, most] = ranges[tile.begin / detail::tile_size * traits.size() + index];
      for (const detail::Output& output : plan.trait_values[index].second) {
        const detail::Operand values = machine.output(output.first);
        for (std::size_t at = 0; at < (values.is_uniform() ? 1 : tile.count); ++at) {
          least = std::min(least, values[at] + 0.0);
          most = std::max(most, values[at] + 0.0);
        }
      }
    }
  });
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    Trait& trait = traits[index % traits.size()];
    trait.least = std::min(trait.least, ranges[index].first);
    trait.most = std::max(trait.most, ranges[index].second);
  }
  std::erase_if(traits, [](const Trait& trait) { return trait.least > trait.most; });
  return traits;
}

}  // namespace covey
