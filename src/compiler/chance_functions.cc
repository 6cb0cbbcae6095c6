#include <fmt/format.h>

#include <limits>
#include <numbers>

#include "base/text.h"
#include "compiler/call.h"
#include "compiler/generators.h"
#include "compiler/names.h"

// Released scenarios depend on which draws each function makes, and on what it does with them.
namespace covey::detail {
namespace {

Site site_of(const Call& call) { return site_within(call.scope.site, call.expr.text, call.expr.ordinal); }

Scalar any_angle(const Call& call, int part) { return draw(call, part) * (2 * std::numbers::pi); }

/// By the method of Box and Muller.
Scalar standard_normal(const Call& call) {
  return root(apply(Op::log, 1 - draw(call, 0)) * -2) * apply(Op::cos, any_angle(call, 1));
}

Vector any_direction(const Call& call) {
  const Vector level = direction(any_angle(call, 0));
  if (call.dimensions() == 2) return level;
  const Scalar z = draw(call, 1) * 2 - 1;
  const Scalar across = root(1 - z * z);
  return {{level[0] * across, level[1] * across, z}, 3};
}

Vector in_ball(const Call& call, Scalar radius) {
  const Scalar share = draw(call, 2);
  return any_direction(call) * (radius * (call.dimensions() == 2 ? root(share) : apply(Op::power, share, 1.0 / 3)));
}

Typed integer(const Call& call) {
  const Scalar low = apply(Op::ceil, call.number(0));
  const Scalar high = apply(Op::floor, call.number(1));
  if (call.context.build.is_known_below(high, low))
    call.context.warn(call.expr,
                      "there is no whole number from the first of these up to the second. Write integer(low, high).");
  return typed(low + apply(Op::floor, draw(call, 0) * greatest(high - low + 1, 0)));
}

Typed chance(const Call& call) {
  const Scalar probability = call.number(0);
  warn_unless_probability(call.context, probability, call.written(0));
  const Scalar happens = draw(call, 0) < probability;
  // An agent with no chance need not draw.
  return truth(probability.graph->is_uniform(probability.ref) ? happens : both(probability > 0, happens));
}

/// An argument that shapes a distribution. It is NaN where it is out of range, so that only a draw that is used fails.
Scalar parameter_in(const Range& range, const Call& call, std::size_t index, std::string_view name) {
  const Scalar value = call.number(index);
  if (const auto known = call.context.build.known(value); known && !range.holds(*known)) {
    call.context.warn(call.written(index),
                      fmt::format("this is {}, so the draw is not a number. '{}' needs {} that is {}.",
                                  number_text(*known), call.expr.text, name, range.wanted));
  }
  return select(apply(Op::within, value, range.low, range.high), value, std::numeric_limits<double>::quiet_NaN());
}

Scalar standard_exponential(const Call& call) { return 0 - apply(Op::log, 1 - draw(call, 0)); }

Typed exponential_draw(const Call& call) {
  const Scalar mean = parameter_in(range::finite_not_negative, call, 0, "a mean");
  return typed(mean * standard_exponential(call));
}

Typed poisson_draw(const Call& call) {
  const Scalar mean = parameter_in(range::finite_not_negative, call, 0, "a mean");
  return typed(apply(Op::poisson, mean, draw(call, 0)));
}

Typed gamma_draw(const Call& call) {
  const Scalar shape = parameter_in(range::positive, call, 0, "a shape");
  const Scalar scale = parameter_in(range::finite_not_negative, call, 1, "a scale");
  return typed(scale * apply(Op::gamma, shape, draw(call, 0)));
}

Typed von_mises_draw(const Call& call) {
  const Scalar kappa = parameter_in(range::not_negative, call, 0, "a kappa");
  return typed(apply(Op::von_mises, kappa, draw(call, 0)));
}

Typed pareto_draw(const Call& call) {
  const Scalar least_value = parameter_in(range::positive, call, 0, "a least value");
  const Scalar exponent = parameter_in(range::positive, call, 1, "an exponent");
  return typed(least_value * apply(Op::exp, standard_exponential(call) / exponent));
}

Typed jitter(const Call& call) {
  const Vector v = call.vector(0);
  const Scalar angle = standard_normal(call) * call.number(1);
  if (call.dimensions() == 2) return typed(rotated(v, angle));
  const Vector side = sideways(unit(v));
  const Vector about = direction(any_angle(call, 2));
  const Vector turn = direction(angle);
  return typed(v * turn[0] + (side * (about[0] * length(v)) + cross(v, side) * about[1]) * turn[1]);
}

Typed anywhere(const Call& call) {
  Context& context = call.context;
  const Vector size = world_size(context);
  const Shape shape = context.spec.shape;
  const double from = Geometry{.shape = shape}.bounded() ? 0 : 0.5;
  const Vector point =
      shape == Shape::circle || shape == Shape::sphere
          ? world_center(context) + in_ball(call, size[0] / 2)
          : each_axis(call.dimensions(), [&](int axis) { return (draw(call, axis) - from) * size[axis]; });
  if (context.spec.obstacles.empty() || call.scope.before_obstacles) return typed(point);
  const auto free = context.build.call({Service::free_point}, std::vector(3, ValueKind::real),
                                       {point[0], point[1], point[2], draw(call, 3)});
  return typed(each_axis(call.dimensions(), [&](int axis) { return free[axis]; }));
}

}  // namespace

Scalar draw(const Call& call, int part) {
  IrBuilder& build = call.context.build;
  const Scope& scope = call.scope;
  const Scalar id = scope.agent != nullptr ? build.column(Op::own, column::id) : build.number(nobody);
  const Scalar other = scope.other != nullptr   ? scope.other->agent.scalar()
                       : scope.for_each_sibling ? -1 - build.call({Service::sibling}, {ValueKind::index})[0]
                       : scope.may_draw_again   ? build.global(global::attempt, ValueKind::index)
                                                : build.number(nobody);
  call.context.ir.remarks.draws_each_step |= scope.agent != nullptr && !scope.agent->newborn;
  const Scalar step = scope.before_agents ? build.number(0) : build.global(global::step, ValueKind::index);
  return for_each_pass(call.context, build.draw(site_of(call) + part, id, other, step), scope);
}

void warn_unless_probability(Context& context, Scalar value, const Expr& at) {
  const double chance = context.build.known(value).value_or(0);
  if (!(chance < 0 || chance > 1)) return;
  context.warn(
      at,
      fmt::format("a chance is from 0 to 1, and this is {}, so it {}.{}", number_text(chance),
                  chance < 0 ? "never comes up" : "always comes up",
                  chance > 1 && chance <= 100 ? fmt::format(" For {0:g}%, write {1:g}.", chance, chance / 100) : ""));
}

std::span<const Function> chance_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"uniform(low, high)", "A random number between low and high, all equally likely.", Gives::number,
       [](const Call& call) {
         const Scalar low = call.number(0);
         return typed(low + (call.number(1) - low) * draw(call, 0));
       }},
      {"normal(mean, sd)", "A random number from the normal distribution.", Gives::number,
       [](const Call& call) { return typed(call.number(0) + call.number(1) * standard_normal(call)); }},
      {"integer(low, high)", "A random whole number from low to high, both included.", Gives::number, integer},
      {"chance(p)", "True with probability p.", Gives::truth, chance},
      {"exponential(mean)", "A random waiting time from the exponential distribution.", Gives::number,
       exponential_draw},
      {"poisson(mean)", "A random count of events from the Poisson distribution.", Gives::number, poisson_draw},
      {"gamma(shape, scale)", "A random number from the gamma distribution, whose mean is shape * scale.",
       Gives::number, gamma_draw},
      {"von_mises(kappa)", "A random angle from -pi to pi, the nearer to 0 the larger kappa is.", Gives::number,
       von_mises_draw},
      {"pareto(least, exponent)",
       "A random number from least up, which exceeds x with probability (least / x) ** exponent.", Gives::number,
       pareto_draw},
      {"random_direction()", "A random unit vector.", Gives::vector,
       [](const Call& call) { return typed(any_direction(call)); }},
      {"jitter(v, sd)", "The vector, turned by a normal angle with that standard deviation.", Gives::vector, jitter},
      {"anywhere()", "A uniform random point of the world, outside its obstacles.", Gives::vector, anywhere},
      {"around(point, radius)", "A uniform random point of that disc or ball.", Gives::vector,
       [](const Call& call) { return typed(call.vector(0) + in_ball(call, call.number(1))); }},
  });
  return functions;
}

}  // namespace covey::detail
