#include <fmt/format.h>

#include <numbers>

#include "compiler/call.h"

// Functions of numbers and vectors.
namespace covey::detail {
namespace {

template <Op What>
Typed of_one(const Call& call) {
  return typed(apply(What, call.number(0)));
}

template <Op What>
Typed of_all(const Call& call) {
  Scalar value = call.number(0);
  for (std::size_t index = 1; index < call.size(); ++index) value = apply(What, value, call.number(index));
  return typed(value);
}

const Call& flat(const Call& call) {
  if (call.dimensions() == 2) return call;
  refuse(call.expr,
         fmt::format("'{}' needs a 2D world. In 3D, use turn_toward, jitter or angle_between.", call.expr.text));
}

Typed clamped(const Call& call) {
  const Scalar x = call.number(0);
  const Scalar low = call.number(1);
  const Scalar high = call.number(2);
  if (call.context.build.is_known_below(high, low))
    call.context.warn(
        call.expr, "the low end is above the high end, so this always gives the high one. Write clamp(x, low, high).");
  return typed(least(greatest(x, low), high));
}

/// The same direction, to the bit, at a length whose products do not underflow.
Vector not_tiny(const Vector& v) { return v * select(dot(v, v) < 1e-150, 0x1p600, 1); }

Typed angle_between(const Call& call) {
  const Vector a = not_tiny(call.vector(0));
  const Vector b = not_tiny(call.vector(1));
  const Scalar along = dot(a, b);
  // A zero vector may give minus zero, whose angle is half a turn.
  return typed(apply(Op::atan2, length(cross(a, b)), select(along, along, 0)));
}

Typed turn_toward(const Call& call) {
  const Vector a = call.vector(0);
  const Vector b = call.vector(1);
  return typed(select(length(a), turned_toward(unit(a), unit_or(b, unit(a)), call.number(2)) * length(a), a));
}

Typed oriented(const Call& call) {
  const Vector v = call.vector(0);
  const Vector ahead = unit(call.vector(1));
  const Vector level = ahead * v[0] + sideways(ahead) * v[1];
  return typed(call.dimensions() == 2 ? level : level + cross(ahead, sideways(ahead)) * v[2]);
}

/// The least t > 0 with |offset + velocity t| = speed t, or the time to reach the offset where there is none.
Typed meeting_time(const Call& call) {
  const Vector offset = call.vector(0);
  const Vector velocity = call.vector(1);
  const Scalar speed = call.number(2);
  const Scalar receding = dot(offset, velocity);
  const Scalar square = receding * receding + (speed * speed - dot(velocity, velocity)) * dot(offset, offset);
  const Scalar closing = select(square < 0, 0, root(greatest(square, 0)) - receding);
  return typed(select(closing > 0, dot(offset, offset) / closing, apply(Op::share, length(offset), speed)));
}

}  // namespace

std::span<const Function> number_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"abs(x)", "The number without its sign.", Gives::number, of_one<Op::absolute>},
      {"min(a, b, ...)", "The least of the numbers.", Gives::number, of_all<Op::minimum>},
      {"max(a, b, ...)", "The greatest of the numbers.", Gives::number, of_all<Op::maximum>},
      {"clamp(x, low, high)", "The number, held between low and high.", Gives::number, clamped},
      {"floor(x)", "The number, rounded down.", Gives::number, of_one<Op::floor>},
      {"ceil(x)", "The number, rounded up.", Gives::number, of_one<Op::ceil>},
      {"round(x)", "The nearest whole number; a half goes to the even one.", Gives::number,
       [](const Call& call) { return typed(rounded(call.number(0))); }},
      {"sign(x)", "The sign of the number: -1, 0 or 1.", Gives::number,
       [](const Call& call) {
         const Scalar x = call.number(0);
         const Scalar positive = x > 0;
         return typed(positive - (x < 0));
       }},
      {"sqrt(x)", "The square root.", Gives::number, of_one<Op::sqrt>},
      {"exp(x)", "The number e to the power x.", Gives::number, of_one<Op::exp>},
      {"log(x)", "The natural logarithm.", Gives::number, of_one<Op::log>},
      {"log10(x)", "The logarithm to base ten.", Gives::number, of_one<Op::log10>},
      {"sin(angle)", "The sine of an angle in radians.", Gives::number, of_one<Op::sin>},
      {"cos(angle)", "The cosine of an angle in radians.", Gives::number, of_one<Op::cos>},
      {"tan(angle)", "The tangent of an angle in radians.", Gives::number, of_one<Op::tan>},
      {"asin(x)", "The angle in radians whose sine is x.", Gives::number, of_one<Op::asin>},
      {"acos(x)", "The angle in radians whose cosine is x.", Gives::number, of_one<Op::acos>},
      {"atan2(y, x)", "The angle of the point [x, y], from -pi to pi.", Gives::number, of_all<Op::atan2>},
      {"tanh(x)", "The hyperbolic tangent, from -1 to 1.", Gives::number, of_one<Op::tanh>},
      {"radians(degrees)", "An angle in degrees, converted to radians.", Gives::number,
       [](const Call& call) { return typed(call.number(0) * (std::numbers::pi / 180)); }},
      {"degrees(radians)", "An angle in radians, converted to degrees.", Gives::number,
       [](const Call& call) { return typed(call.number(0) * (180 / std::numbers::pi)); }},
  });
  return functions;
}

std::span<const Function> vector_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"length(v)", "The length of a vector.", Gives::number,
       [](const Call& call) { return typed(length(call.vector(0))); }},
      {"unit(v)", "The vector at length 1; zero for zero.", Gives::vector,
       [](const Call& call) { return typed(unit(call.vector(0))); }},
      {"dot(a, b)", "The dot product of two vectors.", Gives::number,
       [](const Call& call) { return typed(dot(call.vector(0), call.vector(1))); }},
      {"cross(a, b)", "The cross product: a vector in 3D, and a number in 2D.", Gives::number_or_3d_vector,
       [](const Call& call) {
         const Vector product = cross(call.vector(0), call.vector(1));
         return call.dimensions() == 2 ? typed(product[2]) : typed(product);
       }},
      {"limit(v, most)", "The vector, shortened if it is longer than most.", Gives::vector,
       [](const Call& call) {
         const Vector v = call.vector(0);
         const Scalar most = greatest(call.number(1), 0);
         return typed(select(length(v) > most, v / length(v) * most, v));
       }},
      {"angle_between(a, b)", "The angle between two vectors, from 0 to pi.", Gives::number, angle_between},
      {"turn_toward(a, b, most)", "The vector a, turned toward b by at most that angle in radians.", Gives::vector,
       turn_toward},
      {"oriented(v, heading)", "The vector, read as ahead, to the left and above of the heading, in the world's axes.",
       Gives::vector, oriented},
      {"meeting_time(offset, velocity, speed)",
       "When a pursuer at that speed can meet a target with that offset and velocity.", Gives::number, meeting_time},
      {"rotate(v, angle)", "In 2D, the vector turned anticlockwise by an angle in radians.", Gives::vector,
       [](const Call& call) { return typed(rotated(flat(call).vector(0), call.number(1))); }},
      {"direction(angle)", "In 2D, the unit vector at an angle in radians, anticlockwise from +x.", Gives::vector,
       [](const Call& call) { return typed(direction(flat(call).number(0))); }},
      {"angle(v)", "In 2D, the vector's angle in radians, anticlockwise from +x.", Gives::number,
       [](const Call& call) {
         const Vector v = flat(call).vector(0);
         return typed(apply(Op::atan2, select(v[1], v[1], 0), select(v[0], v[0], 0)));
       }},
  });
  return functions;
}

}  // namespace covey::detail
