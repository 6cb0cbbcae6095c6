#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "compiler/agents.h"
#include "compiler/behaviours.h"
#include "compiler/expressions.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

/// What an agent wants in its state. An absent part is one that no state has a key for.
struct DesiredMove {
  std::optional<Vector> way, drift;
  std::optional<Scalar> speed, max_turn_degrees, max_speed_change, min_speed, max_speed;
};

void add_move(Context& context, JobId job, const MoveSpec& move, const Scope& scope, Scalar applies,
              DesiredMove& desired) {
  const Scalar speed = context.build.column(Op::own, column::speed);
  const bool has_states = !context.spec.species[scope.agent->species].states.empty();
  const auto vector = [&](const FormulaPtr& formula) {
    const Vector value = lower_vector(context, formula, scope);
    context.build.check(job, typed(value), range::direction, formula, applies);
    return value;
  };
  const auto number = [&](const FormulaPtr& formula, const Range& range) {
    const Scalar value = lower_number(context, formula, scope);
    const bool checked_ahead = has_states ? context.build.is_settled(value) : context.build.facts(value).of_parameters;
    if (range.low == 0 && checked_ahead) return context.build.require(value, range, formula);
    context.build.check(job, typed(value), range, formula, applies);
    return value;
  };
  const auto want = [&](auto& part, const auto& value, const auto& otherwise) {
    part = select(applies, value, part.value_or(otherwise));
  };
  const Vector zero = context.build.zero_vector();
  if (move.heading) want(desired.way, vector(move.heading), zero);
  if (move.speed) {
    const Scalar wanted = number(move.speed, range::finite);
    if (context.build.is_known_below(wanted, context.build.number(0)))
      context.warn(move.speed->expr, "a speed below zero counts as zero. To go the other way, reverse the heading.");
    want(desired.speed, wanted, speed);
  }
  if (move.velocity || move.acceleration) {
    const Vector velocity = move.velocity ? vector(move.velocity)
                                          : context.build.columns(Op::own, column::heading) * speed +
                                                vector(move.acceleration) * time_step(context);
    want(desired.way, velocity, zero);
    want(desired.speed, length(velocity), speed);
  }
  if (move.drift) want(desired.drift, vector(move.drift), zero);
  const Scalar endless = context.build.number(range::endless);
  if (move.max_turn_degrees)
    want(desired.max_turn_degrees, number(move.max_turn_degrees, range::not_negative), endless);
  if (move.max_speed_change)
    want(desired.max_speed_change, number(move.max_speed_change, range::not_negative), endless);
  const Scalar slowest = move.min_speed ? number(move.min_speed, range::finite_not_negative) : context.build.number(0);
  const Scalar fastest = move.max_speed ? number(move.max_speed, range::not_negative) : endless;
  if (move.min_speed) want(desired.min_speed, slowest, context.build.number(0));
  if (move.max_speed) want(desired.max_speed, fastest, endless);
  if (move.min_speed && context.build.is_known_below(fastest, slowest)) {
    context.warn(
        move.min_speed->expr,
        fmt::format("min_speed is {} and max_speed only {}, so the speed is always {}. Swap them.",
                    *context.build.known(slowest), *context.build.known(fastest), *context.build.known(fastest)));
  }
}

bool is_same_move(const MoveSpec& a, const MoveSpec& b) {
  return std::tie(a.heading, a.speed, a.velocity, a.acceleration, a.max_turn_degrees, a.max_speed_change, a.min_speed,
                  a.max_speed, a.drift) == std::tie(b.heading, b.speed, b.velocity, b.acceleration, b.max_turn_degrees,
                                                    b.max_speed_change, b.min_speed, b.max_speed, b.drift);
}

DesiredMove desired_move(Context& context, JobId job, AgentValues& agent, Scalar alive) {
  const SpeciesSpec& species = context.spec.species[agent.species];
  const Scope scope{.agent = &agent};
  DesiredMove desired;
  // Even where every state replaces the species' own keys, they are checked.
  DesiredMove unused;
  add_move(context, job, species.move, scope, species.states.empty() ? alive : context.build.number(0),
           species.states.empty() ? desired : unused);
  std::vector<std::pair<const MoveSpec*, Scalar>> moves;
  for (const StateSpec& state : species.states) {
    const Scalar in_it =
        equal(own_column(context, scope, column::state), context.symbols.state_number(agent.species, state.name));
    context.build.name_guard(in_it, "is in the state " + state.name.text);
    const auto twin =
        std::ranges::find_if(moves, [&](const auto& each) { return is_same_move(*each.first, state.move); });
    if (twin == moves.end()) {
      moves.emplace_back(&state.move, in_it);
    } else {
      twin->second = twin->second | in_it;
    }
  }
  for (const auto& [move, applies] : moves)
    add_move(context, job, *move, scope, moves.size() == 1 ? alive : alive & applies, desired);
  return desired;
}

}  // namespace

Jump lower_jump(Context& context, JobId job, const FormulaPtr& to, const Scope& scope, Scalar guard,
                const std::optional<Jump>& earlier) {
  IrBuilder& build = context.build;
  const Jump before = earlier.value_or(Jump{build.number(0), build.zero_vector()});
  Scalar jumps = guard & equal(before.going, 0);
  const Typed target = unless_wall(context, lower(context, to, scope));
  const Vector place = place_of(context, target, scope, to->expr);
  if (target.type == Type::agent) {
    build.check(job, typed(target.handle), range::number, to, jumps);
    jumps = both(jumps, differ(target.handle, 0));
  }
  build.check(job, typed(place), range::coordinate, to, jumps);
  const Going going = target.type == Type::agent ? Going::to_agent : Going::to_point;
  return {select(jumps, static_cast<double>(going), before.going), select(jumps, place, before.to)};
}

void grow_older(Context& context, AgentValues& agent) {
  for (const ColumnId counter : {column::moves, column::state_moves})
    change(context, agent, counter, typed(own_column(context, {.agent = &agent}, counter) + 1));
}

Move lower_move(Context& context, JobId job, AgentValues& agent, Scalar alive, const std::optional<Jump>& jump) {
  const Scalar walks = jump ? equal(jump->going, 0) : context.build.number(1);
  const DesiredMove desired = desired_move(context, job, agent, alive & walks);
  const Scalar dt = time_step(context);

  const Vector old_heading = context.build.columns(Op::own, column::heading);
  Vector heading = desired.way ? unit_or(*desired.way, old_heading) : old_heading;
  if (desired.way && desired.max_turn_degrees) {
    heading =
        turned_toward(old_heading, heading, least(*desired.max_turn_degrees * dt, 360) * (std::numbers::pi / 180));
  }

  const Scalar old_speed = context.build.column(Op::own, column::speed);
  Scalar speed = desired.speed.value_or(old_speed);
  if (desired.speed && desired.max_speed_change) {
    const Scalar most = *desired.max_speed_change * dt;
    speed = least(greatest(speed, old_speed - most), old_speed + most);
  }
  if (desired.speed || desired.min_speed) speed = greatest(desired.min_speed.value_or(context.build.number(0)), speed);
  if (desired.max_speed) speed = least(speed, *desired.max_speed);

  const Vector path = (heading * speed + desired.drift.value_or(context.build.zero_vector())) * dt;
  change(context, agent, column::heading, typed(desired.way ? select(walks, heading, old_heading) : heading));
  change(context, agent, column::speed, typed(speed.ref != old_speed.ref ? select(walks, speed, old_speed) : speed));
  grow_older(context, agent);
  return {select(alive, path, context.build.zero_vector()), !desired.speed && !desired.min_speed && !desired.drift};
}

}  // namespace covey::detail
