#include "compiler/call.h"

namespace covey::detail {
namespace {

/// An agent's position or a point, and whether it is there.
struct Target {
  Vector position;
  Scalar exists;
};

Target target_of(const Call& call, std::size_t index) {
  const Typed value = call.value(index);
  return {place_of(call.context, value, call.scope, call.written(index)),
          value.type == Type::agent && value.who == Typed::Who::anyone ? value.handle : call.context.build.number(1)};
}

Vector offset_from(const Call& call, const Target& from, const Target& to) {
  return select(both(from.exists, to.exists), shortest_offset(call.context, from.position, to.position),
                call.context.build.zero_vector());
}

Target own_position(const Call& call) { return {call.own(column::position), call.context.build.number(1)}; }

Typed in_state(const Call& call) {
  const Expr& state = call.written(call.size() - 1);
  if (state.kind != Expr::Kind::name) refuse(state, "expected the name of a state here, as in in_state(flee)");
  if (call.size() == 1) own_column(call.context, call.scope, column::state, call.expr);
  const Typed agent = call.size() == 1 ? self_of(call.context, call.scope) : call.agent(0);
  return truth(is_in_state(call.context, agent, state.text, call.scope, state));
}

std::vector<Scalar> look_ahead(const Call& call) {
  const Vector from = call.own(column::position);
  const Vector path = call.own(column::heading) * call.number(0);
  return call.context.build.call({Service::surface_ahead}, std::vector(4, ValueKind::real),
                                 {from[0], from[1], from[2], path[0], path[1], path[2]});
}

}  // namespace

std::span<const Function> agent_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"exists(agent)", "Whether the agent is alive.", Gives::truth,
       [](const Call& call) { return truth(differ(call.agent(0).handle, 0)); }},
      {"in_state(agent?, state)", "Whether this agent, or the one given, is in that state or group.", Gives::truth,
       in_state},
      {"offset_to(x)", "The vector from this agent to an agent or a point, the short way across wrapped edges.",
       Gives::vector,
       [](const Call& call) { return typed(offset_from(call, own_position(call), target_of(call, 0))); }},
      {"offset_between(from, to)", "The vector from one agent or point to another, the short way across wrapped edges.",
       Gives::vector,
       [](const Call& call) { return typed(offset_from(call, target_of(call, 0), target_of(call, 1))); }},
      {"distance_to(x)", "The distance from this agent to an agent or a point; infinite for nobody.", Gives::number,
       [](const Call& call) {
         const Target to = target_of(call, 0);
         return typed(select(to.exists, length(offset_from(call, own_position(call), to)), range::endless));
       }},
      {"clearance(reach)", "The distance to the first surface straight ahead, or reach if there is none so near.",
       Gives::number, [](const Call& call) { return typed(look_ahead(call)[0] * call.number(0)); }},
      {"surface_ahead(reach)", "The unit normal of the first surface within reach straight ahead, or zero.",
       Gives::vector,
       [](const Call& call) {
         const std::vector<Scalar> hit = look_ahead(call);
         return typed(each_axis(call.dimensions(), [&](int axis) { return hit[1 + axis]; }));
       }},
  });
  return functions;
}

}  // namespace covey::detail
