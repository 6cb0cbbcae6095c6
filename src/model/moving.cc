#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "model/parts.h"

namespace covey::detail {
namespace {

/// What an agent wants in its state. An absent part is one that no state has a key for.
struct Wish {
  std::optional<Vector> way, drift;
  std::optional<Scalar> speed, max_turn_degrees, max_speed_change, min_speed, max_speed;
};

void add_wish(Compiler& compiler, const MoveSpec& move, const Scope& scope, Scalar applies, Wish& wish) {
  const int job = compiler.model.species[scope.moment->species].act.job;
  const Scalar speed = compiler.leaf(Op::own, column::speed);
  const bool has_states = !compiler.spec.species[scope.moment->species].states.empty();
  const auto vector = [&](const FormulaPtr& formula) {
    const Vector value = compiler.lower_vector(formula, scope);
    compiler.check(job, typed(value), range::direction, formula, applies);
    return value;
  };
  const auto number = [&](const FormulaPtr& formula, const Range& range) {
    const Scalar value = compiler.lower_number(formula, scope);
    const bool checked_ahead = has_states ? compiler.is_settled(value) : compiler.foresight[value.ref].of_parameters;
    if (range.low == 0 && checked_ahead) return compiler.required(value, range, formula);
    compiler.check(job, typed(value), range, formula, applies);
    return value;
  };
  const auto want = [&](auto& part, const auto& value, const auto& otherwise) {
    part = select(applies, value, part.value_or(otherwise));
  };
  const Vector zero = compiler.zero_vector();
  if (move.heading) want(wish.way, vector(move.heading), zero);
  if (move.speed) {
    const Scalar wanted = number(move.speed, range::finite);
    if (compiler.is_known_below(wanted, compiler.number(0)))
      compiler.warn(move.speed->expr, "a speed below zero counts as zero. To go the other way, reverse the heading.");
    want(wish.speed, wanted, speed);
  }
  if (move.velocity || move.acceleration) {
    const Vector velocity =
        move.velocity ? vector(move.velocity)
                      : compiler.leaves(Op::own, column::heading) * speed + vector(move.acceleration) * compiler.dt();
    want(wish.way, velocity, zero);
    want(wish.speed, length(velocity), speed);
  }
  if (move.drift) want(wish.drift, vector(move.drift), zero);
  const Scalar endless = compiler.number(range::endless);
  if (move.max_turn_degrees) want(wish.max_turn_degrees, number(move.max_turn_degrees, range::not_negative), endless);
  if (move.max_speed_change) want(wish.max_speed_change, number(move.max_speed_change, range::not_negative), endless);
  const Scalar slowest = move.min_speed ? number(move.min_speed, range::finite_not_negative) : compiler.number(0);
  const Scalar fastest = move.max_speed ? number(move.max_speed, range::not_negative) : endless;
  if (move.min_speed) want(wish.min_speed, slowest, compiler.number(0));
  if (move.max_speed) want(wish.max_speed, fastest, endless);
  if (move.min_speed && compiler.is_known_below(fastest, slowest)) {
    compiler.warn(move.min_speed->expr,
                  fmt::format("min_speed is {} and max_speed only {}, so the speed is always {}. Swap them.",
                              *compiler.known(slowest), *compiler.known(fastest), *compiler.known(fastest)));
  }
}

bool is_same_move(const MoveSpec& a, const MoveSpec& b) {
  return std::tie(a.heading, a.speed, a.velocity, a.acceleration, a.max_turn_degrees, a.max_speed_change, a.min_speed,
                  a.max_speed, a.drift) == std::tie(b.heading, b.speed, b.velocity, b.acceleration, b.max_turn_degrees,
                                                    b.max_speed_change, b.min_speed, b.max_speed, b.drift);
}

Wish wish_of(Compiler& compiler, Moment& moment, Scalar alive) {
  const SpeciesSpec& species = compiler.spec.species[moment.species];
  const Scope scope{.moment = &moment};
  Wish wish;
  // Even where every state replaces the species' own keys, they are checked.
  Wish unused;
  add_wish(compiler, species.move, scope, species.states.empty() ? alive : compiler.number(0),
           species.states.empty() ? wish : unused);
  std::vector<std::pair<const MoveSpec*, Scalar>> moves;
  for (const StateSpec& state : species.states) {
    const Scalar in_it =
        equal(compiler.own(scope, column::state, {}), compiler.state_number(moment.species, state.name));
    const auto twin =
        std::ranges::find_if(moves, [&](const auto& each) { return is_same_move(*each.first, state.move); });
    if (twin == moves.end()) {
      moves.emplace_back(&state.move, in_it);
    } else {
      twin->second = twin->second + in_it;
    }
  }
  for (const auto& [move, applies] : moves)
    add_wish(compiler, *move, scope, moves.size() == 1 ? alive : alive * applies, wish);
  return wish;
}

}  // namespace

void compile_move(Compiler& compiler, Moment& moment, Scalar alive) {
  const Wish wish = wish_of(compiler, moment, alive);
  const Scalar dt = compiler.dt();

  const Vector old_heading = compiler.leaves(Op::own, column::heading);
  Vector heading = wish.way ? unit_or(*wish.way, old_heading) : old_heading;
  if (wish.way && wish.max_turn_degrees) {
    heading = turned_toward(old_heading, heading, least(*wish.max_turn_degrees * dt, 360) * (std::numbers::pi / 180));
  }

  const Scalar old_speed = compiler.leaf(Op::own, column::speed);
  Scalar speed = wish.speed.value_or(old_speed);
  if (wish.speed && wish.max_speed_change) {
    const Scalar most = *wish.max_speed_change * dt;
    speed = least(greatest(speed, old_speed - most), old_speed + most);
  }
  if (wish.speed || wish.min_speed) speed = greatest(wish.min_speed.value_or(compiler.number(0)), speed);
  if (wish.max_speed) speed = least(speed, *wish.max_speed);

  const Vector path = (heading * speed + wish.drift.value_or(compiler.zero_vector())) * dt;
  SpeciesPlan& plan = compiler.model.species[moment.species];
  plan.path = compiler.output(plan.act.job, typed(select(alive, path, compiler.zero_vector())));
  plan.coasts = !wish.speed && !wish.min_speed && !wish.drift;
  compiler.change(moment, column::heading, typed(heading));
  compiler.change(moment, column::speed, typed(speed));
  for (const int counter : {column::moves, column::state_moves}) {
    compiler.change(moment, counter, typed(compiler.own({.moment = &moment}, counter, {}) + 1));
  }
}

}  // namespace covey::detail
