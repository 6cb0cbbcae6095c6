#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"
#include "engine/engine.h"

namespace covey::detail {
namespace {

Geometry geometry_of(const Model& model, const Machine& machine) {
  const auto value = [&](Output output) { return value_of(machine, output, 0, model.dimensions).vector; };
  Geometry geometry{model.spec.shape, model.spec.edges, value(model.settings.size)};
  const bool round = geometry.shape == Shape::circle || geometry.shape == Shape::sphere;
  if (round && (geometry.size.y != geometry.size.x || (model.dimensions == 3 && geometry.size.z != geometry.size.x))) {
    refuse(model.spec.size->expr, "a round world has one size, its diameter. Write a single number.");
  }
  for (std::size_t index = 0; index < model.spec.obstacles.size(); ++index) {
    const ObstacleSpec& written = model.spec.obstacles[index];
    Obstacle obstacle{written.kind, {}, value(model.settings.obstacles[index].radius).x, written.opaque};
    Box corners;
    for (const Output& point : model.settings.obstacles[index].points)
      corners.add(obstacle.points.emplace_back(value(point)));
    if (obstacle.kind == Obstacle::Kind::box) {
      obstacle.points = {corners.low, corners.high};
      for (int axis = 0; axis < model.dimensions; ++axis) {
        if (corners.low[axis] < corners.high[axis]) continue;
        refuse(written.points[1]->expr,
               "this box is flat. Give it some thickness along every axis or, in 2D, use a 'wall'.");
      }
    }
    geometry.obstacles.push_back(std::move(obstacle));
  }
  return geometry;
}

void rehouse(Engine& engine, const Space& space) {
  struct Move {
    Population* population;
    std::size_t slot;
    Vec to;
  };
  std::vector<Move> moves;
  for (Population& population : engine.world.species) {
    for (std::size_t slot = 0; slot < population.count; ++slot) {
      const Vec position = population.vector(column::position, slot);
      if (space.is_free(position)) continue;
      const auto free = space.free_point_near(position);
      if (!free)
        throw InputError(Location{.file = engine.model.name},
                         "with these parameters the obstacles leave the agents no room");
      moves.push_back({&population, slot, *free});
    }
  }
  for (const auto& [population, slot, to] : moves) {
    population->set(column::position, slot, to);
    ++population->version;
  }
}

/// Time, `age` and `state_time` go on from where they are.
void change_dt(Engine& engine, double dt) {
  World& world = engine.world;
  const Fraction before = world.clock.dt();
  world.clock = Clock(world.step, world.time(), dt);
  const Fraction after = world.clock.dt();
  world.globals[global::dt_numerator] = after.numerator;
  world.globals[global::dt_denominator] = after.denominator;
  for (Population& population : world.species) {
    for (const int counter : {column::moves, column::state_moves}) {
      if (!engine.model.kept[counter] || population.count == 0) continue;
      for (double& moves : std::span(population.values(counter), population.count))
        moves = moves * before.numerator * after.denominator / (before.denominator * after.numerator);
    }
  }
}

std::string size_text(double bytes) {
  constexpr std::array units = {"bytes", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

}  // namespace

void apply_settings(Engine& engine) {
  const Model& model = engine.model;
  const Machine& machine = evaluate(engine, model.settings.job);
  const auto number = [&](Output output) { return machine.output(output.first)[0]; };
  Settings settings{engine.settings.space, number(model.settings.dt),
                    static_cast<std::int64_t>(rounded(number(model.settings.steps))),
                    static_cast<std::int64_t>(rounded(number(model.settings.max_agents)))};
  for (const AtPlan& at : model.schedule) settings.moments.emplace_back(number(at.first), number(at.every));
  if (Geometry geometry = geometry_of(model, machine); !settings.space || geometry != settings.space->geometry()) {
    settings.space = std::make_shared<const Space>(std::move(geometry));
    rehouse(engine, *settings.space);
    *engine.shown_geometry = settings.space->geometry();
  }
  if (settings.dt != engine.settings.dt) change_dt(engine, settings.dt);
  engine.settings = std::move(settings);
  engine.changed();
}

void set_parameters(Engine& engine, std::span<const std::pair<int, Value>> values) {
  const std::vector<double> before = engine.world.globals;
  for (const auto& [parameter, value] : values) {
    for (int axis = 0; axis < 3; ++axis)
      engine.world.globals[engine.model.parameter_slots[parameter] + axis] = value.vector[axis];
  }
  try {
    apply_settings(engine);
  } catch (const InputError&) {
    engine.world.globals = before;
    throw;
  }
}

void check_room(const Engine& engine, double more, const SourceSpan& where) {
  const double total = static_cast<double>(engine.world.count()) + more;
  if (total > static_cast<double>(engine.settings.max_agents)) {
    // An agent's own fields, what it publishes of them, and its share of the index.
    const double each =
        8.0 * (4 * engine.model.dimensions + 7 + std::ssize(engine.model.kept) - column::first_variable);
    refuse(where,
           fmt::format("this makes {} agents, more than the limit of {}. They would need about {} of memory; if you "
                       "have that, raise run.max_agents.",
                       number_text(total), engine.settings.max_agents, size_text(total * each)));
  }
  if (static_cast<double>(engine.world.next_id) + more > limits::id) {
    refuse(where, fmt::format("this run has used all ids up to the limit of {}", limits::id));
  }
}

std::vector<std::size_t> starting_counts(Engine& engine) {
  std::vector<std::size_t> counts;
  double total = 0;
  for (const Value& count : evaluate(engine, engine.model.counts)) {
    total += rounded(count.number());
    if (const FormulaPtr& formula = engine.model.spec.species[counts.size()].count)
      check_room(engine, total, formula->expr.span);
    counts.push_back(static_cast<std::size_t>(rounded(count.number())));
  }
  return counts;
}

}  // namespace covey::detail
