#include "model/functions.h"

namespace covey::detail {
namespace {

/// An agent's position or a point, and whether it is there.
struct Spot {
  Vector position;
  Scalar exists;
};

Spot spot(const Call& call, std::size_t index) {
  const Typed value = call.value(index);
  if (value.type == Type::vector) return {value.parts, call.compiler.number(1)};
  if (value.type != Type::agent) {
    refuse(call.written(index), "this is " + std::string(described(value.type)) +
                                    ", where an agent or a point is needed. Write a point as [x, y].");
  }
  return {call.compiler.field(value, "position", call.scope, call.expr).value_or(Typed{}).parts,
          value.who == Typed::Who::anyone ? value.handle : call.compiler.number(1)};
}

Vector offset_from(const Call& call, const Spot& from, const Spot& to) {
  return select(both(from.exists, to.exists), call.compiler.offset_between(from.position, to.position),
                call.compiler.zero_vector());
}

Spot here(const Call& call) { return {call.own(column::position), call.compiler.number(1)}; }

Typed in_state(const Call& call) {
  const Expr& state = call.written(call.size() - 1);
  if (state.kind != Expr::Kind::name) refuse(state, "expected the name of a state here, as in in_state(flee)");
  if (call.size() == 1) call.compiler.own(call.scope, column::state, call.expr);
  const Typed agent = call.size() == 1 ? call.compiler.self(call.scope) : call.agent(0);
  return truth(call.compiler.in_state(agent, {state.text}, call.scope, state));
}

std::vector<Scalar> look_ahead(const Call& call) {
  const Vector from = call.own(column::position);
  const Vector path = call.own(column::heading) * call.number(0);
  return call.compiler.request(Service::surface_ahead, 0, 4, {from[0], from[1], from[2], path[0], path[1], path[2]});
}

}  // namespace

std::span<const Function> agent_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"exists(agent)", [](const Call& call) { return truth(differ(call.agent(0).handle, 0)); }},
      {"in_state(agent?, state)", in_state},
      {"offset_to(x)", [](const Call& call) { return typed(offset_from(call, here(call), spot(call, 0))); }},
      {"offset_between(from, to)",
       [](const Call& call) { return typed(offset_from(call, spot(call, 0), spot(call, 1))); }},
      {"distance_to(x)",
       [](const Call& call) {
         const Spot to = spot(call, 0);
         return typed(select(to.exists, length(offset_from(call, here(call), to)), range::endless));
       }},
      {"clearance(reach)", [](const Call& call) { return typed(look_ahead(call)[0] * call.number(0)); }},
      {"surface_ahead(reach)",
       [](const Call& call) {
         const std::vector<Scalar> hit = look_ahead(call);
         return typed(each_axis(call.dimensions(), [&](int axis) { return hit[1 + axis]; }));
       }},
  });
  return functions;
}

}  // namespace covey::detail
