#include <cmath>
#include <numbers>

#include "base/limits.h"
#include "evaluator.h"
#include "variates.h"

// Which draws each function makes is part of what releases keep, so it is written out here a second time.
namespace covey::plain {

double World::draw(detail::Site site, Id id, Id other) const {
  return detail::draw(detail::draw_key(seed, site), id, other, pass > 0 ? detail::limits::steps + pass : step);
}

double Evaluator::draw(detail::Site at) const {
  if (in_argument && drawn_for != nobody) ++moment.pairs_in_arguments;
  double drawn = draws_once ? detail::draw(detail::draw_key(world().seed, at), nobody, nobody, 0)
                            : world().draw(at, self != nullptr ? self->id : nobody, drawn_for);
  for (const Pass& pass : loops) {
    if (pass.gave_other) continue;
    drawn = detail::lot(drawn, pass.number);
    ++world().reached[pass.over_sense ? "draw in an outer loop over a sense" : "draw in a loop"];
  }
  return drawn;
}

std::optional<Value> Evaluator::drawn(const Expr& expr, const std::vector<Value>& args) const {
  const std::string& name = expr.text;
  const bool flat = world().geometry.dimensions() == 2;
  const auto part = [&](int index) { return draw(detail::site_within(site, name, expr.ordinal) + index); };
  const auto circle = [&](int index) {
    return Vec{std::cos(2 * std::numbers::pi * part(index)), std::sin(2 * std::numbers::pi * part(index))};
  };
  const auto normal = [&] { return world().blurred(std::sqrt(-2 * std::log(1 - part(0))) * circle(1).x); };
  const auto direction = [&] {
    const double z = flat ? 0 : 2 * part(1) - 1;
    return world().blurred(circle(0) * std::sqrt(1 - z * z) + Vec{0, 0, z});
  };
  if (name == "uniform") return args[0].number() + (args[1].number() - args[0].number()) * part(0);
  if (name == "normal") return args[0].number() + args[1].number() * normal();
  if (name == "integer") return args[0].number() + std::floor((args[1].number() - args[0].number() + 1) * part(0));
  if (name == "chance") return truth(part(0) < args[0].number());
  if (name == "exponential") return world().blurred(-args[0].number() * std::log(1 - part(0)));
  if (name == "poisson") return poisson_from(part(0), args[0].number());
  if (name == "gamma") return world().blurred(gamma_from(part(0), args[0].number()) * args[1].number());
  if (name == "von_mises") return world().blurred(von_mises_from(part(0), args[0].number()));
  if (name == "pareto") return world().blurred(args[0].number() / std::pow(1 - part(0), 1 / args[1].number()));
  if (name == "random_direction") return direction();
  if (name == "around") {
    return args[0].vector + direction() * args[1].number() * (flat ? std::sqrt(part(2)) : std::cbrt(part(2)));
  }
  if (const Geometry& space = world().geometry;
      name == "anywhere" && space.obstacles.empty() && (space.shape == Shape::rectangle || space.shape == Shape::box)) {
    return Vec{part(0) * space.size.x, part(1) * space.size.y, flat ? 0 : part(2) * space.size.z};
  }
  if (name != "jitter") return {};
  const Vec v = args[0].vector;
  const double angle = normal() * args[1].number();
  const Vec left = left_of(v) * length(v);
  const Vec side = flat ? left : left * circle(2).x + cross(unit(v), left) * circle(2).y;
  return world().blurred(v * std::cos(angle) + side * std::sin(angle));
}

}  // namespace covey::plain
