#include <fmt/format.h>

#include <algorithm>

#include "compiler/aggregates.h"
#include "compiler/behaviours.h"
#include "compiler/call.h"
#include "compiler/names.h"

// Rules and meals. Each becomes a guard, the mask of the agents for which it fires, and what it does is under that
// guard: a `set` as `select(guard, new, old)`, and any other action as outputs that are needed only there.
namespace covey::detail {
namespace {

/// Collects what one species does in one job.
class BehaviourBuilder {
 public:
  BehaviourBuilder(Context& context, int species, JobId job)
      : context_(context), build_(context.build), agent_{species}, state_(old_state()), behaviour_{job} {}

  AgentValues& agent() { return agent_; }

  void set(const ColumnValues& values, Scalar guard) {
    for (const auto& [column, value] : values)
      change(context_, agent_, column, typed(select(guard, value, own_column(context_, {.agent = &agent_}, column))));
  }

  void go_to(const Name& state, Scalar guard) {
    const int number = context_.symbols.state_number(agent_.species, state);
    behaviour_.transitions.push_back({number, ++rank_});
    taken_ = select(guard, behaviour_.transitions.size(), taken_);
    state_ = select(guard, number, state_);
  }

  void say(const SaySpec& say, Scope scope, Scalar guard, bool of_meal) {
    if (!say.formula) return;
    scope.formula = say.formula;
    scope.site = say.formula->site;
    action::Say action{say.texts, say.formats, {}, of_meal};
    for (const Expr& part : say.formula->expr.args)
      action.values.push_back(build_.output(behaviour_.job, lower(context_, part, scope), guard));
    add(std::move(action), guard);
  }

  void add(Action::What what, Scalar guard) {
    behaviour_.actions.push_back({build_.output(behaviour_.job, guard), std::move(what), ++rank_});
  }

  /// Makes the new state the one that formulas see.
  void enter_state() {
    if (same(state_, old_state())) return;
    change(context_, agent_, column::state, typed(state_));
    change(context_, agent_, column::state_moves,
           typed(select(equal(state_, old_state()), build_.column(Op::own, column::state_moves), 0)));
  }

  Behaviour finish() {
    if (!behaviour_.transitions.empty()) behaviour_.taken = build_.output(behaviour_.job, taken_);
    build_.store(behaviour_.job, agent_.changed);
    return std::move(behaviour_);
  }

 private:
  Scalar old_state() { return build_.column(Op::own, column::state); }

  Context& context_;
  IrBuilder& build_;
  AgentValues agent_;
  Scalar state_, taken_ = build_.number(0);
  int rank_ = 0;
  Behaviour behaviour_;
};

/// Narrows a guard by the keys `in` and `if`.
Scalar narrowed(Context& context, JobId job, Scalar guard, const std::vector<Name>& states, const FormulaPtr& condition,
                const Scope& scope) {
  Scalar in_one = context.build.number(states.empty() ? 1 : 0);
  for (const Name& state : states) {
    // Refuses a state that only other species have.
    context.symbols.state_number(scope.agent->species, state);
    in_one = in_one | is_in_state(context, self_of(context, scope), state.text, scope);
  }
  guard = guard & in_one;
  if (!condition) return guard;
  return context.build
      .check(job, truth(both(guard, lower_condition(context, condition, scope))), range::number, condition)
      .scalar();
}

Audience audience_of(Context& context, JobId job, const FormulaPtr& to, const Scope& scope, Scalar guard) {
  const int species = scope.agent->species;
  const std::string name = !to ? "all" : to->expr.kind == Expr::Kind::name ? to->expr.text : "";
  if (const auto index = context.symbols.find(species, Symbol::Kind::sense, name)) {
    const SenseSpec& sense = context.spec.species[species].senses[*index];
    context.ir.remarks.read_names.emplace(species, name);
    return audience::Sense{list_neighbours(context, job, lower_sense(context, species, sense), guard, sense.where)};
  }
  if (const auto hearers = context.symbols.species_named(name)) return audience::Species{*hearers};
  if (name == "all") return audience::All{};
  const Typed hearer =
      context.build.check(job, as_agent(lower(context, to, scope), to->expr), range::number, to, guard);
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
    value = as_stored(context, lower(context, send.value, scope), type, send.value->expr,
                      "another value of '" + send.event.text + "'");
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

action::Spawn lower_spawn(Context& context, JobId job, const SpawnSpec& spawn, const Scope& scope, Scalar guard) {
  const Vector unset = each_axis(context.dimensions,
                                 [&](int) { return context.build.number(std::numeric_limits<double>::quiet_NaN()); });
  ColumnValues values = lower_agent_keys(context, job, spawn.species, spawn.agent, scope, guard,
                                         spawn.inherit ? own_vector(context, scope, column::heading) : unset);
  if (spawn.inherit) values.merge(inheritance(context, spawn.species, scope));
  for (int axis = 0; axis < context.dimensions; ++axis)
    values.emplace(column::position + axis, own_column(context, scope, column::position + axis));
  return {spawn.species, context.build.outputs(job, values, guard), spawn.span};
}

/// The prey's handle, and the diet's number from 1.
std::vector<Scalar> claim(Context& context) {
  return context.build.call({Service::claim}, {ValueKind::index, ValueKind::index});
}

/// The prey that an eater has claimed, as `other`.
Neighbour claimed_prey(Context& context, const DietSpec& diet, const Scope& scope) {
  Neighbour prey = any_neighbour(context, diet.prey.of);
  prey.agent = agent_with_handle(context, claim(context)[0], prey.agent.may_be);
  prey.offset = shortest_offset(context, own_vector(context, scope, column::position),
                                field_of(context, prey.agent, "position", scope, {}).parts);
  prey.squared_distance = dot(prey.offset, prey.offset);
  return prey;
}

/// The mask of the attempts that succeed.
Scalar lower_attempt(Context& context, JobId job, const FormulaPtr& chance, const Scope& scope, Scalar guard) {
  IrBuilder& build = context.build;
  const Scalar probability = lower_number(context, chance, scope);
  warn_unless_probability(context, probability, chance->expr);
  context.ir.remarks.draws_each_step = true;
  build.check(job, typed(probability), range::number, chance, guard);
  return build.draw(chance->site, build.column(Op::own, column::id), scope.other->agent.scalar(),
                    build.global(global::step, ValueKind::index)) < probability;
}

std::vector<ColumnId> columns_of(const ColumnValues& values) {
  std::vector<ColumnId> columns;
  for (const auto& [column, value] : values) columns.push_back(column);
  return columns;
}

}  // namespace

void lower_acting(Context& context, int species, PerceptionId perception) {
  IrBuilder& build = context.build;
  const SpeciesSpec& written = context.spec.species[species];
  const JobId job = build.new_job(written.name.text + ": sense, decide and move", Domain::of(species), perception);
  BehaviourBuilder behaviour(context, species, job);
  Scalar alive = build.number(1);
  // Only the first `goto` that fires counts.
  Scalar may_go = alive;
  std::map<EventId, Scalar> raised;
  const auto raised_so_far = [&](EventId event) -> Scalar& {
    return raised.try_emplace(event, build.number(0)).first->second;
  };
  for (const RuleSpec& rule : written.rules) {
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
      behaviour.go_to(*rule.go_to, fires);
      may_go = and_not(may_go, fires);
    }
    for (const Name& name : rule.raise) {
      const EventId event = context.symbols.events.at(name.text);
      raised_so_far(event) = raised_so_far(event) | fires;
      behaviour.add(action::Raise{event}, fires);
    }
    for (const SendSpec& send : rule.send) behaviour.add(lower_send(context, job, send, scope, fires), fires);
    behaviour.say(rule.say, scope, fires, false);
    for (const SpawnSpec& spawn : rule.spawn) behaviour.add(lower_spawn(context, job, spawn, scope, fires), fires);
    if (rule.die) {
      behaviour.add(action::Die{}, fires);
      alive = and_not(alive, fires);
    }
  }
  behaviour.enter_state();
  const Move move = lower_move(context, job, behaviour.agent(), alive);
  SpeciesModel& model = context.ir.model.species[species];
  model.path = build.output(job, typed(move.path));
  model.coasts = move.coasts;
  model.act = behaviour.finish();
}

Eating lower_eating(Context& context, int species, PerceptionId perception) {
  IrBuilder& build = context.build;
  const SpeciesSpec& written = context.spec.species[species];
  const auto new_job = [&](const char* label) {
    return build.new_job(written.name.text + ": " + label, Domain::of(species), perception);
  };
  Eating eating{.prey_job = new_job("list prey")};
  std::optional<JobId> chance_job;
  if (std::ranges::any_of(written.diets, [](const DietSpec& diet) { return diet.chance != nullptr; }))
    chance_job = new_job("attempt a meal");
  const JobId meal_job = new_job("eat");
  BehaviourBuilder meal(context, species, meal_job);
  AgentValues before{species};
  Scalar succeeds = build.number(1);
  for (const DietSpec& diet : written.diets) {
    Scope scope{.agent = &before};
    const Scalar hungry = narrowed(context, eating.prey_job, build.number(1), diet.in, diet.condition, scope);
    const ListId list =
        list_neighbours(context, eating.prey_job, lower_sense(context, species, diet.prey), hungry, diet.prey.where);

    const Neighbour prey = claimed_prey(context, diet, scope);
    scope.other = &prey;
    const Scalar eats = equal(claim(context)[1], eating.diets.size() + 1);
    build.name_guard(eats, fmt::format("has prey of diet {}", eating.diets.size()));
    if (diet.chance) succeeds = select(eats, lower_attempt(context, *chance_job, diet.chance, scope, eats), succeeds);
    const ColumnValues own = lower_set(context, meal_job, {&species, 1}, diet.set, scope, eats);
    meal.set(own, eats);
    const ColumnValues of_prey = lower_set(context, meal_job, diet.prey.of, diet.set_other, scope, eats);
    if (!of_prey.empty()) meal.add(action::SetOther{build.outputs(meal_job, of_prey, eats)}, eats);
    if (diet.go_to) meal.go_to(*diet.go_to, eats);
    scope.agent = &meal.agent();
    meal.say(diet.say, scope, eats, true);
    eating.diets.push_back(
        {list, diet.pick_first, diet.kill, diet.say.formula != nullptr, columns_of(own), columns_of(of_prey)});
  }
  if (chance_job) eating.chance = {*chance_job, build.output(*chance_job, succeeds)};
  meal.enter_state();
  eating.meal = meal.finish();
  return eating;
}

}  // namespace covey::detail
