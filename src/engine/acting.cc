#include "engine/acting.h"

#include <algorithm>

#include "base/limits.h"

namespace covey::detail {
namespace {

/// An agent of a tile that neither moves nor turns in this step.
struct HeldAgent {
  std::size_t row = 0;
  Vec heading;
};

std::vector<HeldAgent> held_in(const Tile& tile, std::span<const Id> held) {
  std::vector<HeldAgent> found;
  if (held.empty()) return found;
  for (std::size_t row = 0; row < tile.count; ++row) {
    if (std::ranges::binary_search(held, tile.id(row)))
      found.push_back({row, tile.population->vector(column::heading, tile.slot(row))});
  }
  return found;
}

/// Moves the agents of one species along their paths.
struct Mover {
  const Sources& sources;
  Population& population;
  Effects& effects;
  EventLog& log;
  Simd simd;
  Output path;
  bool keeps_laps;

  /// Threads may then move tiles at once.
  void prepare() const {
    population.write_positions();
    for (int axis = 0; axis < population.dimensions(); ++axis) {
      population.write(column::heading + axis);
      if (keeps_laps) population.write(column::laps + axis);
    }
  }

  /// For an agent whose path may meet an edge or an obstacle.
  void move_one(const Results& results, Vec own_path, std::size_t row) const {
    const Tile& tile = results.tile;
    const Slot slot = tile.slot(row);
    const Vec from = tile.position(row);
    const Vec heading = population.vector(column::heading, slot);
    if (!Box{{}, {}}.grown(limits::coordinate).holds(from + own_path))
      return results.interpreter.report({tile.id(row), tile.species});
    const Space::Arrival arrival = sources.world.space().move(from, own_path, heading);
    population.set(column::position, slot, arrival.position);
    if (arrival.heading != heading) population.set(column::heading, slot, arrival.heading);
    if (arrival.laps != Vec{} && keeps_laps)
      population.set(column::laps, slot, population.vector(column::laps, slot) + arrival.laps);
    if (!arrival.escaped) return;
    effects.deaths[results.worker].push_back(sources.perception->handle_of(tile.species, slot));
    if (log.wants(Event::Kind::escaped))
      log.note(results.worker, 0, event_of(Event::Kind::escaped, sources.world, tile.species, population, slot));
  }

  void move_tile(const Results& results, std::span<const HeldAgent> held) const {
    const Tile& tile = results.tile;
    const Space& space = sources.world.space();
    std::array<std::array<double, tile_size>, 3> copies;
    Points paths{{}, tile.count, space.dimensions()};
    for (int axis = 0; axis < paths.dimensions; ++axis) {
      const Operand part = results[path.first + axis];
      paths.axes[axis] = part.data;
      if (!part.is_uniform() && held.empty()) continue;
      paths.axes[axis] = copies[axis].data();
      copy_out(part, round_up(tile.count, chunk), paths.axes[axis]);
      for (const HeldAgent& agent : held) copies[axis][agent.row] = 0;
    }
    if (space.has_obstacles()) {
      for (std::size_t row = 0; row < tile.count; ++row) move_one(results, paths[row], row);
      return;
    }
    std::array<std::uint32_t, tile_size> strays;
    const Points positions = population.write_positions().part(tile.first.number(), tile.slot(tile.count).number());
    const std::size_t count =
        move_within(positions, paths, space.bounds(), space.is_round() ? space.geometry().size.x / 2 : infinity,
                    strays.data(), simd);
    for (const std::uint32_t row : std::span(strays).first(count)) move_one(results, paths[row], row);
  }
};

}  // namespace

void act(const Plan& plan, int species, const Sources& sources, Population& population, Executor& executor,
         Effects& effects, EventLog& log) {
  const SpeciesModel& model = plan.species[species];
  const Job& job = plan.jobs[model.act.job];
  const Operand speeds = population.read(column::speed);
  const bool moves = !model.coasts || !speeds.is_uniform() || speeds[0] != 0;
  if (population.count() == 0 || (!moves && job.stores.empty() && model.act.does_nothing())) return;

  const Mover mover{
      sources, population, effects, log, executor.simd(), model.path, plan.schema.columns[column::laps].kept};
  if (moves) mover.prepare();
  prepare_stores(job, population);
  executor.run(job, sources, population, [&](const Results& results) {
    const std::vector<HeldAgent> held = held_in(results.tile, sources.world.held);
    record_actions(plan.schema, model.act, sources, results, executor.kernels(), effects, log);
    results.store(job, population);
    if (moves) mover.move_tile(results, held);
    for (const HeldAgent& agent : held) population.set(column::heading, results.tile.slot(agent.row), agent.heading);
  });
}

}  // namespace covey::detail
