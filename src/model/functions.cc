#include "model/functions.h"

#include <embedded/steering_file.h>
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace covey::detail {
namespace {

const std::map<std::string_view, Function>& all_functions() {
  static const auto functions = [] {
    std::map<std::string_view, Function> named;
    for (const auto table : {number_functions(), vector_functions(), chance_functions(), agent_functions(),
                             path_functions(), group_functions()}) {
      for (const Function& function : table)
        named[function.signature.substr(0, function.signature.find('('))] = function;
    }
    return named;
  }();
  return functions;
}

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
  if (call.compiler.is_known_below(high, low))
    call.compiler.warn(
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
      {"abs(x)", of_one<Op::absolute>},
      {"min(a, b, ...)", of_all<Op::minimum>},
      {"max(a, b, ...)", of_all<Op::maximum>},
      {"clamp(x, low, high)", clamped},
      {"floor(x)", of_one<Op::floor>},
      {"ceil(x)", of_one<Op::ceil>},
      {"sqrt(x)", of_one<Op::sqrt>},
      {"exp(x)", of_one<Op::exp>},
      {"log(x)", of_one<Op::log>},
      {"sin(angle)", of_one<Op::sin>},
      {"cos(angle)", of_one<Op::cos>},
      {"tan(angle)", of_one<Op::tan>},
      {"asin(x)", of_one<Op::asin>},
      {"acos(x)", of_one<Op::acos>},
      {"atan2(y, x)", of_all<Op::atan2>},
      {"tanh(x)", of_one<Op::tanh>},
      {"radians(degrees)", [](const Call& call) { return typed(call.number(0) * (std::numbers::pi / 180)); }},
      {"degrees(radians)", [](const Call& call) { return typed(call.number(0) * (180 / std::numbers::pi)); }},
  });
  return functions;
}

std::span<const Function> vector_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"length(v)", [](const Call& call) { return typed(length(call.vector(0))); }},
      {"unit(v)", [](const Call& call) { return typed(unit(call.vector(0))); }},
      {"dot(a, b)", [](const Call& call) { return typed(dot(call.vector(0), call.vector(1))); }},
      {"cross(a, b)",
       [](const Call& call) {
         const Vector product = cross(call.vector(0), call.vector(1));
         return call.dimensions() == 2 ? typed(product[2]) : typed(product);
       }},
      {"limit(v, most)",
       [](const Call& call) {
         const Vector v = call.vector(0);
         const Scalar most = greatest(call.number(1), 0);
         return typed(select(length(v) > most, v / length(v) * most, v));
       }},
      {"angle_between(a, b)", angle_between},
      {"turn_toward(a, b, most)", turn_toward},
      {"oriented(v, heading)", oriented},
      {"meeting_time(offset, velocity, speed)", meeting_time},
      {"rotate(v, angle)", [](const Call& call) { return typed(rotated(flat(call).vector(0), call.number(1))); }},
      {"direction(angle)", [](const Call& call) { return typed(direction(flat(call).number(0))); }},
      {"angle(v)",
       [](const Call& call) {
         const Vector v = flat(call).vector(0);
         return typed(apply(Op::atan2, select(v[1], v[1], 0), select(v[0], v[0], 0)));
       }},
  });
  return functions;
}

std::optional<Typed> call_built_in(Compiler& compiler, const Expr& call, const Scope& scope) {
  const auto found = all_functions().find(call.text);
  if (found == all_functions().end()) return {};
  const std::string_view signature = found->second.signature;
  const bool endless = signature.ends_with("...)");
  const auto named = signature.ends_with("()") ? 0 : std::ranges::count(signature, ',') + (endless ? 0 : 1);
  const auto given = std::ssize(call.args);
  if (given < named - std::ranges::count(signature, '?') || (given > named && !endless)) {
    refuse(call, fmt::format("'{}' cannot take {} argument{}. Write {}.", call.text, given, given == 1 ? "" : "s",
                             signature));
  }
  return found->second.lower({compiler, call, scope});
}

std::vector<std::string> built_in_function_names() {
  std::vector<std::string> names;
  for (const auto& [name, function] : all_functions()) names.emplace_back(name);
  for (const FunctionSpec& function : steering_functions()) names.push_back(function.name.text);
  return names;
}

std::string_view steering_text() { return steering_file()[0].second; }

const std::vector<FunctionSpec>& steering_functions() {
  static const auto functions = [] {
    auto read = read_functions(
        parse_document(std::make_shared<const Source>(Source{"<steering rules>", std::string(steering_text())})));
    for (FunctionSpec& function : read) function.built_in = true;
    return read;
  }();
  return functions;
}

}  // namespace covey::detail
