#include "engine/world.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/invariant.h"

namespace covey::detail {
namespace {

bool is_of_kind(double value, ValueKind kind) {
  if (kind == ValueKind::mask) return value == 0 || value == 1;
  return kind == ValueKind::index ? value == std::floor(value) : !std::isnan(value);
}

}  // namespace

Globals::Globals(std::size_t count) : values_(count, std::numeric_limits<double>::quiet_NaN()) {
  set(global::step, 0.0);
  set(global::time, 0.0);
  set(global::attempt, nobody);
  set(global::dt_numerator, 1.0);
  set(global::dt_denominator, 1.0);
  set(global::setup_step, 0.0);
  set(global::settled, 0.0);
}

World::World(const Model& model)
    : globals(model.global_count()),
      timetable(model.schedule),
      species(model.species.size(), Population(model.schema)),
      ever_born(model.species.size()) {
  for (const LinkInfo& kind : model.schema.links) {
    links.emplace_back(kind.variables.size());
    for (const int end : {kind.from, kind.to}) species[end].note_departures();
  }
}

std::size_t World::count() const {
  std::size_t total = 0;
  for (const Population& population : species) total += population.is_of_cells() ? 0 : population.count();
  return total;
}

void World::hold(std::span<const Id> ids) {
  held.insert(held.end(), ids.begin(), ids.end());
  std::ranges::sort(held);
}

std::uint64_t World::version() const {
  std::uint64_t total = globals.version();
  for (const Population& population : species) total += population.contents_version();
  for (const LinkSet& kind : links) total += kind.version();
  return total;
}

void verify(const Schema& schema, const World& world) {
  std::vector<Id> ids;
  for (int species = 0; species < schema.species_count(); ++species) {
    const Population& population = world.species[species];
    const Schema::Species& own = schema.species[species];
    for (const ColumnId column : schema.kept_columns(species)) {
      for (const Slot slot : population.slots())
        ensure(is_of_kind(population.at(column, slot), schema.columns[column].kind), "a value is of its column's kind");
    }
    for (const Slot slot : population.slots()) {
      const double state = population.at(column::state, slot);
      const Vec heading = population.vector(column::heading, slot);
      ensure(own.states == 0 ? state == 0 : state >= own.first_state && state < own.first_state + own.states,
             "an agent is in a state of its own species");
      ensure(std::abs(dot(heading, heading) - 1) < 1e-8, "a heading has length 1");
      ensure(population.at(column::speed, slot) >= 0 && population.at(column::size, slot) >= 0,
             "no speed or size is negative");
      ensure(world.space().contains(population.vector(column::position, slot)), "an agent is inside the world");
      if (species != schema.grid)
        ensure(ids.emplace_back(population.id(slot)) < world.next_id, "every id is below the next");
    }
  }
  std::ranges::sort(ids);
  ensure(std::ranges::adjacent_find(ids) == ids.end(), "no id is used twice");
}

}  // namespace covey::detail
