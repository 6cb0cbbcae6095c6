#include <fmt/format.h>

#include <algorithm>

#include "compiler/call.h"
#include "formula/number_format.h"

// Functions of a path through points, which are all the arguments but the first.
namespace covey::detail {
namespace {

std::vector<Vector> points_of(const Call& call) {
  std::vector<Vector> points;
  for (std::size_t index = 1; index < call.size(); ++index) points.push_back(call.vector(index));
  return points;
}

Scalar is_loop(const std::vector<Vector>& points) { return equal(length(points.back() - points.front()), 0); }

struct Leg {
  Vec from, way;
  double length = 0;
  /// The length of the path before it.
  double start = 0;

  Vec at(double along) const { return from + way * along; }
  double nearest_to(Vec point) const { return std::clamp(dot(point - from, way), 0.0, length); }
};

/// A point at which two parts of the path are so near each other that an agent could take the one for the other.
std::optional<Vec> confusing_point(const std::vector<Leg>& legs, double look_ahead) {
  const double total = legs.back().start + legs.back().length;
  const bool loop = length(legs.back().at(legs.back().length) - legs.front().from) <= 1e-12 * total;
  const double rounding = 1e-9 * total;
  for (auto a = legs.begin(); a != legs.end(); ++a) {
    for (auto b = a + 1; b != legs.end(); ++b) {
      // Two legs are nearest at an end of one, or else where their lines are. The middle serves for a loop out and
      // back.
      const Vec square = cross(a->way, b->way);
      const double crossing = square == Vec{} ? 0 : dot(cross(b->from - a->from, b->way), square) / dot(square, square);
      for (const double on_a : {0.0, a->length / 2, a->length, a->nearest_to(b->from), a->nearest_to(b->at(b->length)),
                                std::clamp(crossing, 0.0, a->length)}) {
        const double on_b = b->nearest_to(a->at(on_a));
        const double between = b->start + on_b - a->start - on_a;
        const bool far_along = (loop ? std::min(between, total - between) : between) > look_ahead + rounding;
        if (far_along && length(b->at(on_b) - a->at(on_a)) <= look_ahead / 4 + rounding) return a->at(on_a);
      }
    }
  }
  return {};
}

void warn_if_it_meets_itself(const Call& call, const std::vector<Vector>& points, Scalar look_ahead) {
  std::vector<Leg> legs;
  Vec last;
  for (const Vector& each : points) {
    Vec point;
    for (int axis = 0; axis < each.dimensions; ++axis) {
      const auto known = call.context.build.known(each[axis]);
      if (!known) return;
      point[axis] = *known;
    }
    const double start = legs.empty() ? 0 : legs.back().start + legs.back().length;
    if (&each != points.data()) legs.push_back({last, unit(point - last), length(point - last), start});
    last = point;
  }
  if (const auto point = confusing_point(legs, call.context.build.known(look_ahead).value_or(0))) {
    call.context.warn(call.expr,
                      fmt::format("this path meets itself at {}, where follow_path cannot tell its parts apart. "
                                  "To take its points in order, use waypoint(index, first, second, ...).",
                                  formatted(*point, ".4g", call.dimensions())));
  }
}

/// The offset to the point of the path that lies `look_ahead` beyond the one nearest to the agent.
Typed follow_path(const Call& call) {
  Context& context = call.context;
  const std::vector<Vector> points = points_of(call);
  const Scalar look_ahead = call.number(0);
  warn_if_it_meets_itself(call, points, look_ahead);
  const Vector position = call.own(column::position);
  Scalar total = context.build.number(0);
  Scalar reached = total;
  Scalar nearest = context.build.number(range::endless);
  for (std::size_t next = 1; next < points.size(); ++next) {
    const Vector leg = points[next] - points[next - 1];
    const Vector from_start = shortest_offset(context, points[next - 1] + leg * context.build.number(0.5), position) +
                              leg * context.build.number(0.5);
    const Scalar along = least(greatest(dot(from_start, unit(leg)), 0), length(leg));
    const Scalar gap = length(from_start - unit(leg) * along);
    reached = select(gap <= nearest, total + along, reached);
    nearest = least(nearest, gap);
    total = total + length(leg);
  }
  Scalar left = reached + look_ahead;
  left = select(both(is_loop(points), total), apply(Op::modulo, left, total), left);
  Vector target = points.front();
  for (std::size_t next = 1; next < points.size(); ++next) {
    const Vector leg = points[next] - points[next - 1];
    target = target + unit(leg) * least(greatest(left, 0), length(leg));
    left = left - length(leg);
  }
  return typed(shortest_offset(context, position, target));
}

Typed waypoint(const Call& call) {
  const std::vector<Vector> points = points_of(call);
  const Scalar whole = apply(Op::floor, call.number(0));
  const Scalar index = select(is_loop(points), apply(Op::modulo, whole, points.size() - 1), whole);
  Vector chosen = points.front();
  for (std::size_t next = 1; next < points.size(); ++next) chosen = select(index >= next, points[next], chosen);
  return typed(chosen);
}

}  // namespace

std::span<const Function> path_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"follow_path(look_ahead, first, second, ...)",
       "The offset to the point of the path that lies look_ahead beyond the one nearest to the agent.", Gives::vector,
       follow_path},
      {"waypoint(index, first, second, ...)", "The point at that index, counted from 0.", Gives::vector, waypoint},
  });
  return functions;
}

}  // namespace covey::detail
