#include <algorithm>

#include "covey/simulation.h"
#include "engine/reductions.h"
#include "engine/run.h"
#include "engine/stored_lists.h"

namespace covey {
namespace {

std::optional<int> species_with(const detail::World& world, Id id) {
  for (int species = 0; species < std::ssize(world.species); ++species) {
    if (world.species[species].slot_of(id)) return species;
  }
  return {};
}

const detail::PerceptionPlan& inspection_needs(const detail::Plan& plan, int species) {
  return plan.perception_of(plan.species[species].inspecting.job);
}

/// With the global reductions as they stand. Nothing for an agent that is not there.
std::optional<Inspection> inspection_of(detail::Run& run, int species, Id id) {
  namespace column = detail::column;
  const detail::Schema& schema = run.plan.schema;
  const detail::Inspecting& inspecting = run.plan.species[species].inspecting;
  perceive(run.plan, inspection_needs(run.plan, species), run.world, run.perception, run.executor);
  const detail::Population& population = run.world.species[species];
  const std::optional<detail::Slot> slot = population.slot_of(id);
  if (!slot) return {};
  const detail::Results results = run.executor.compute(run.plan.jobs[inspecting.job].routine,
                                                       {run.world, &run.perception}, {&population, species, *slot, 1});

  const auto own = [&](detail::ColumnId stored) { return population.at(stored, *slot); };
  const auto computed = [&](detail::Output output) { return results.value(output, 0, schema.dimensions); };
  const detail::Schema::Species& layout = schema.species[species];
  Inspection found{species,
                   population.vector(column::position, *slot),
                   population.vector(column::heading, *slot),
                   own(column::speed),
                   own(column::size),
                   layout.states == 0 ? -1 : static_cast<int>(own(column::state)) - layout.first_state};
  for (const auto& [name, radius, view_degrees, neighbours, finding] : inspecting.senses) {
    Inspection::Sense sense{name, computed(radius).number(), computed(view_degrees).number()};
    Inspection::SenseDetails& details = found.sense_details.emplace_back();
    details.kind = std::array{"", "voronoi", "visible", "link", "link"}[static_cast<std::size_t>(finding.among)];
    if (is_by_links(finding.among)) details.link = schema.links[finding.link].name;
    for (const detail::Pair& pair : results.interpreter.list(neighbours)) {
      if (is_of_wall(pair.other)) {
        details.walls.push_back(
            run.world.space().walls().nearest_point(pair.other.number() - detail::first_wall_handle, found.position));
      } else {
        sense.neighbours.push_back(run.perception.id_of(pair.other));
      }
    }
    std::ranges::sort(sense.neighbours);
    found.senses.push_back(std::move(sense));
  }
  for (const detail::VariableId variable : layout.variables) {
    const auto& [name, type, first, form] = schema.variables[variable];
    if (type == Type::list) {
      found.list_variables.push_back(detail::shown_list(form, run.world.lists.list(own(first), schema.size_of(form))));
      continue;
    }
    found.variables.push_back({name, {type, type == Type::vector ? population.vector(first, *slot) : Vec{own(first)}}});
  }
  for (const auto& [name, output] : inspecting.lets) found.lets.push_back({name, computed(output)});
  for (const auto& [form, output] : inspecting.list_lets)
    found.list_lets.push_back(detail::shown_list(form, results.list(output, 0, schema.size_of(form))));
  return found;
}

}  // namespace

std::optional<Inspection> Simulation::inspect(Id id) const {
  const std::optional<int> species = species_with(run_->world, id);
  if (!species) return {};
  reduce(run_->plan, inspection_needs(run_->plan, *species).reductions, run_->world, run_->perception, run_->executor);
  return inspection_of(*run_, *species, id);
}

std::optional<Inspection> Simulation::inspect_turn(Id id, std::span<const Id> held) const {
  const detail::Plan& plan = run_->plan;
  const std::optional<int> species = species_with(run_->world, id);
  if (!species) return {};
  const bool comes_first = plan.schedule.empty() && &plan.own_turn(*species) == plan.turns.data();
  if (comes_first || !run_->failure.empty()) return inspect(id);

  detail::Run ahead(*run_);
  ahead.log.record({});
  ahead.world.hold(held);
  if (!step_to_turn(ahead, *species, inspection_needs(plan, *species).reductions)) return inspect(id);
  return inspection_of(ahead, *species, id);
}

std::vector<Trait> Simulation::traits(int species) const {
  if (count(species) == 0) return {};
  const detail::Inspecting& inspecting = run_->plan.species[species].inspecting;
  const detail::Job& job =
      prepare_job(run_->plan, inspecting.traits_job, run_->world, run_->perception, run_->executor);
  // Each thread has its own ranges.
  const std::size_t count = inspecting.traits.size();
  std::vector ranges(threads() * count, std::pair(detail::infinity, -detail::infinity));
  run_->executor.compute_all(job.routine, {run_->world, &run_->perception}, species, run_->world.species[species],
                             [&](const detail::Results& results) {
                               for (std::size_t index = 0; index < count; ++index) {
                                 auto [least, most] = ranges[results.worker * count + index];
                                 for (const detail::OutputId output : inspecting.traits[index].second) {
                                   const detail::Operand values = results[output];
                                   for (std::size_t row = 0; row < (values.is_uniform() ? 1 : results.tile.count);
                                        ++row) {
                                     least = std::min(least, values[row] + 0.0);
                                     most = std::max(most, values[row] + 0.0);
                                   }
                                 }
                                 ranges[results.worker * count + index] = {least, most};
                               }
                             });
  std::vector<Trait> traits;
  for (std::size_t index = 0; index < count; ++index) {
    Trait trait{inspecting.traits[index].first, detail::infinity, -detail::infinity};
    for (std::size_t each = index; each < ranges.size(); each += count) {
      trait.least = std::min(trait.least, ranges[each].first);
      trait.most = std::max(trait.most, ranges[each].second);
    }
    if (trait.least <= trait.most) traits.push_back(std::move(trait));
  }
  return traits;
}

}  // namespace covey
