#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "compiler/aggregates.h"
#include "compiler/behaviour_builder.h"
#include "compiler/behaviours.h"
#include "compiler/call.h"
#include "compiler/links.h"
#include "compiler/lists.h"
#include "compiler/names.h"

// Rules. Each becomes a guard, the mask of the agents for which it fires, and what it does is under that
// guard: a `set` as `select(guard, new, old)`, and any other action as outputs that are needed only there.
namespace covey::detail {
namespace {

/// The sense that a formula names, or null.
const SenseSpec* sense_named(Context& context, const FormulaPtr& formula, const Scope& scope) {
  if (!formula || formula->expr.kind != Expr::Kind::name) return nullptr;
  const int species = scope.agent->species;
  const auto index = context.symbols.find(species, Symbol::Kind::sense, formula->expr.text);
  if (!index) return nullptr;
  context.ir.remarks.read_names.emplace(species, formula->expr.text);
  return &context.spec.species[species].senses[*index];
}

Audience audience_of(Context& context, JobId job, const FormulaPtr& to, const Scope& scope, Scalar guard) {
  if (const SenseSpec* const sense = sense_named(context, to, scope))
    return audience::Sense{
        list_neighbours(context, job, lower_sense(context, scope.agent->species, *sense), guard, sense->where)};
  const std::string name = !to ? "all" : to->expr.kind == Expr::Kind::name ? to->expr.text : "";
  if (const auto hearers = context.symbols.species_named(name)) return audience::Species{*hearers};
  if (name == "all") return audience::All{};
  const Typed hearer = context.build.check(job, unless_wall(context, as_agent(lower(context, to, scope), to->expr)),
                                           range::number, to, guard);
  return audience::Agent{context.build.output(job, hearer.scalar(), guard)};
}

action::Send lower_send(Context& context, JobId job, const SendSpec& send, const Scope& scope, Scalar guard) {
  IrBuilder& build = context.build;
  const EventId event = context.symbols.events.at(send.event.text);
  const Type type = context.symbols.schema.events[event].type;
  Typed value = type == Type::vector  ? typed(build.zero_vector())
                : type == Type::agent ? no_agent(context)
                                      : typed(build.number(0));
  if (send.value) {
    value = vector_if_it_fits(context, lower(context, send.value, scope));
    if (value.type == Type::list)
      refuse(send.value->expr, "a message cannot carry a list. Keep it in a variable, and read that of event.sender.");
    value = as_stored(context, value, type, send.value->expr, "another value of '" + send.event.text + "'");
    build.check(job, value, range::number, send.value, guard);
  }
  return {event, build.output(job, value, guard), audience_of(context, job, send.to, scope, guard)};
}

/// What a newborn of `species` takes from its parent with `inherit`. NaN leaves a value to the species' `start`.
ColumnValues inheritance(Context& context, int species, const Scope& scope) {
  const Symbols& symbols = context.symbols;
  const int parent = scope.agent->species;
  ColumnValues values;
  const auto take = [&](ColumnId column) { values[column] = own_column(context, scope, column); };
  for (int axis = 0; axis < context.dimensions; ++axis) take(column::heading + axis);
  take(column::speed);
  take(column::size);
  for (const ColumnId column : symbols.schema.species[species].variable_columns) {
    if (symbols.schema.has_column(parent, column)) take(column);
  }
  Scalar state = context.build.number(std::numeric_limits<double>::quiet_NaN());
  const std::vector<StateSpec>& own_states = context.spec.species[parent].states;
  for (const StateSpec& each : context.spec.species[species].states) {
    if (std::ranges::none_of(own_states, [&](const StateSpec& own) { return own.name.text == each.name.text; }))
      continue;
    state = select(equal(own_column(context, scope, column::state), symbols.state_number(parent, each.name)),
                   symbols.state_number(species, each.name), state);
  }
  values[column::state] = state;
  return values;
}

action::Spawn lower_spawn(Context& context, JobId job, const SpawnSpec& spawn, Scope scope, Scalar guard) {
  std::optional<OutputId> count;
  if (spawn.count) {
    const Typed number = context.build.check(job, typed(lower_number(context, spawn.count, scope)),
                                             range::finite_not_negative, spawn.count, guard);
    count = context.build.output(job, apply(Op::floor, number.scalar() + 0.5), guard);
    scope.for_each_sibling = true;
  }
  const Vector unset = each_axis(context.dimensions,
                                 [&](int) { return context.build.number(std::numeric_limits<double>::quiet_NaN()); });
  ColumnValues values = lower_agent_keys(context, job, spawn.species, spawn.agent, scope, guard,
                                         spawn.inherit ? own_vector(context, scope, column::heading) : unset);
  if (spawn.inherit) values.merge(inheritance(context, spawn.species, scope));
  for (int axis = 0; axis < context.dimensions; ++axis)
    values.emplace(column::position + axis, own_column(context, scope, column::position + axis));
  return {spawn.species, context.build.outputs(job, values, guard), spawn.span, count};
}

action::Add lower_add(Context& context, JobId job, const AddSpec& add, const Scope& scope, Scalar guard) {
  action::Add action;
  std::vector<int> recipients;
  if (const SenseSpec* const sense = sense_named(context, add.to, scope)) {
    action.to = list_neighbours(context, job, lower_sense(context, scope.agent->species, *sense), guard, sense->where);
    recipients = sense->of;
    if (recipients.empty()) refuse(add.to->expr, "this sense holds only walls, which have no variables");
  } else {
    const Typed to = unless_wall(context, as_agent(lower(context, add.to, scope), add.to->expr));
    action.to = context.build.output(
        job, context.build.check(job, typed(to.handle), range::number, add.to, guard).scalar(), guard);
    for (int species = 0; species < std::ssize(context.spec.species); ++species) {
      if (to.may_be[species] || to.may_be[any_stored] || to.may_be.none()) recipients.push_back(species);
    }
  }
  action.amounts = context.build.outputs(job, lower_amounts(context, job, recipients, add.vars, scope, guard), guard);
  return action;
}

/// Gives a part its path and its ways of going.
void finish_moving(Context& context, Part& part, AgentValues& agent, Scalar alive, std::optional<Jump> jump) {
  IrBuilder& build = context.build;
  const JobId job = part.act.job;
  if (part.species == context.spec.grid) {
    if (!part.is_pass) grow_older(context, agent);
    return;
  }
  if (part.is_pass && !jump) return;
  Move move = part.is_pass ? Move{build.zero_vector(), true} : lower_move(context, job, agent, alive, jump);
  if (jump) {
    jump->going = select(alive, jump->going, 0);
    part.going = build.output(job, jump->going);
    move.path = select(jump->going, jump->to, move.path);
  }
  part.path = build.output(job, typed(move.path));
  part.coasts = move.coasts;
  // The engine sets it again for those whose move it refuses.
  change(context, agent, column::blocked,
         truth(part.is_pass ? build.column(Op::own, column::blocked) & equal(jump->going, 0) : build.number(0)));
}

}  // namespace

Part lower_part(Context& context, const PartSpec& part, PerceptionId perception) {
  IrBuilder& build = context.build;
  const int species = part.species;
  const SpeciesSpec& written = context.spec.species[species];
  const std::string label = !part.pass.empty() ? "." + printable(part.pass) + ": sense and decide"
                            : written.grid     ? ": sense and decide"
                                               : ": sense, decide and move";
  const JobId job = build.new_job(written.name.text + label, Domain::of(species), perception);
  std::optional<Jump> jump;
  BehaviourBuilder behaviour(context, species, job);
  Scalar alive = build.number(1);
  // Only the first `goto` that fires counts.
  Scalar may_go = alive;
  std::map<EventId, Scalar> raised;
  const auto raised_so_far = [&](EventId event) -> Scalar& {
    return raised.try_emplace(event, build.number(0)).first->second;
  };
  for (const RuleSpec& rule : written.rules) {
    if (rule.pass.text != part.pass) continue;
    Scope scope{.agent = &behaviour.agent()};
    Scalar fires = rule.go_to ? alive & may_go : alive;
    if (rule.event) {
      scope.event = context.symbols.events.at(rule.event->text);
      scope.raised = raised_so_far(*scope.event);
      fires = fires & (scope.raised | hearing(context, *scope.event)[0]);
    }
    fires = narrowed(context, job, fires, rule.in, rule.condition, scope);
    build.name_guard(fires, fmt::format("species.{}.when.{} fires", written.name.text, &rule - written.rules.data()));

    behaviour.set(lower_set(context, job, {&species, 1}, rule.set, scope, fires), fires);
    if (rule.go_to) {
      behaviour.go_to(rule.go_to, scope, fires);
      may_go = and_not(may_go, fires);
    }
    for (const Name& name : rule.raise) {
      const EventId event = context.symbols.events.at(name.text);
      raised_so_far(event) = raised_so_far(event) | fires;
      behaviour.add(action::Raise{event}, fires);
    }
    for (const SendSpec& send : rule.send) behaviour.add(lower_send(context, job, send, scope, fires), fires);
    behaviour.say(rule.say, scope, fires, false);
    for (const AddSpec& add : rule.add) behaviour.add(lower_add(context, job, add, scope, fires), fires);
    for (const bool removes : {true, false}) {
      for (const LinkingSpec& link : removes ? rule.unlink : rule.link)
        behaviour.add(lower_linking(context, job, link, removes, sense_named(context, link.to, scope), scope, fires),
                      fires);
    }
    if (rule.jump) jump = lower_jump(context, job, rule.jump, scope, fires, jump);
    for (const SpawnSpec& spawn : rule.spawn) behaviour.add(lower_spawn(context, job, spawn, scope, fires), fires);
    if (rule.die) {
      behaviour.add(action::Die{}, fires);
      alive = and_not(alive, fires);
    }
  }
  behaviour.enter_state();
  Part made{.species = species, .is_pass = !part.pass.empty(), .act = {job}};
  finish_moving(context, made, behaviour.agent(), alive, jump);
  made.act = behaviour.finish();
  return made;
}

}  // namespace covey::detail
