#include <algorithm>

#include "model/parts.h"

// Rules and meals. Neither branches: each agent computes every rule, and keeps the results of those that fire.
namespace covey::detail {
namespace {

/// Adds one species' actions to a task.
class Actions {
 public:
  Actions(Compiler& compiler, int species, int stage)
      : compiler_(compiler), moment_(Compiler::moment_of(species)), state_(compiler.leaf(Op::own, column::state)) {
    task_.job = compiler.new_job(species, stage);
  }

  int job() const { return task_.job; }
  Moment& moment() { return moment_; }

  void set(const std::map<int, Scalar>& values, Scalar when) {
    const Scope scope{.moment = &moment_};
    for (const auto& [column, value] : values) {
      compiler_.change(moment_, column, typed(select(when, value, compiler_.own(scope, column, {}))));
    }
  }

  void go_to(const Name& state, Scalar when) {
    const int number = compiler_.state_number(moment_.species, state);
    add({.kind = Action::Kind::go_to, .subject = number},
        both(when, differ(compiler_.leaf(Op::own, column::state), number)));
    state_ = select(when, number, state_);
  }

  void say(const SaySpec& say, Scope scope, Scalar when) {
    if (!say.formula) return;
    scope.formula = say.formula;
    scope.site = say.formula->site;
    Action action{.kind = Action::Kind::say, .say = &say};
    for (const Expr& part : say.formula->expr.args)
      action.values.push_back(compiler_.output(job(), compiler_.lower(part, scope)));
    add(std::move(action), when);
  }

  void add(Action action, Scalar when) {
    action.when = compiler_.output(job(), when);
    task_.actions.push_back(std::move(action));
  }

  /// Makes the new state the one that formulas see.
  void enter_state() {
    const Scalar before = compiler_.leaf(Op::own, column::state);
    if (same(state_, before)) return;
    compiler_.change(moment_, column::state, typed(state_));
    compiler_.change(moment_, column::state_moves,
                     typed(select(equal(state_, before), compiler_.leaf(Op::own, column::state_moves), 0)));
  }

  Task finish() {
    compiler_.drafts[job()].stores = moment_.changed;
    return std::move(task_);
  }

 private:
  Compiler& compiler_;
  Moment moment_;
  Scalar state_;
  Task task_;
};

/// Narrows `active` by the keys `in` and `if`.
Scalar qualifies(Compiler& compiler, int job, const std::vector<Name>& states, const FormulaPtr& condition,
                 const Scope& scope, Scalar active) {
  Scalar in_one = compiler.number(states.empty() ? 1 : 0);
  for (const Name& state : states) {
    compiler.state_number(scope.moment->species, state);
    in_one = greatest(in_one, compiler.in_state(compiler.self(scope), state, scope, {}));
  }
  active = active * in_one;
  if (!condition) return active;
  const Scalar holds = both(active, compiler.lower_condition(condition, scope));
  compiler.check(job, truth(holds), range::number, condition, compiler.number(1));
  return holds;
}

Action sending(Compiler& compiler, int job, const SendSpec& send, const Scope& scope, Scalar when) {
  const int species = scope.moment->species;
  Action action{.kind = Action::Kind::send, .subject = compiler.event_named(send.event.text)};
  const Type type = compiler.event_type(action.subject);
  Typed value = type == Type::vector  ? typed(compiler.zero_vector())
                : type == Type::agent ? compiler.nobody_value()
                                      : typed(compiler.number(0));
  if (send.value) {
    value = compiler.as_type(compiler.lower(send.value, scope), type, send.value->expr,
                             "another value of '" + send.event.text + "'");
    compiler.check(job, value, range::number, send.value, when);
  }
  action.values = {compiler.output(job, value)};

  const std::string name = !send.to ? "all" : send.to->expr.kind == Expr::Kind::name ? send.to->expr.text : "";
  const std::vector<SenseSpec>& senses = compiler.spec.species[species].senses;
  const auto sense = std::ranges::find_if(senses, [&](const SenseSpec& each) { return each.name.text == name; });
  if (sense != senses.end()) {
    compiler.note_read(species, name);
    action.audience = Action::Audience::sense;
    action.to = compiler.list(job, compiler.sense(species, *sense), when, sense->where);
  } else if (compiler.species_named(name) >= 0) {
    action.audience = Action::Audience::species;
    action.to = compiler.species_named(name);
  } else if (name != "all") {
    const Typed hearer = Compiler::as_agent(compiler.lower(send.to, scope), send.to->expr);
    compiler.check(job, hearer, range::number, send.to, when);
    action.audience = Action::Audience::agent;
    action.to = compiler.output(job, hearer.scalar());
  }
  return action;
}

/// What a newborn of `species` takes from its parent with `inherit`.
std::map<int, Scalar> inheritance(Compiler& compiler, int species, const Scope& scope) {
  const int parent = scope.moment->species;
  std::map<int, Scalar> values;
  const auto take = [&](int column, int width) {
    for (int axis = 0; axis < width; ++axis) values[column + axis] = compiler.own(scope, column + axis, {});
  };
  take(column::heading, compiler.model.dimensions);
  take(column::speed, 1);
  take(column::size, 1);
  for (const Definition& each : compiler.spec.species[species].start.vars) {
    const Variable& variable = *compiler.variable(each.name.text);
    if (compiler.has_variable(parent, variable.name)) take(variable.column, compiler.model.width(variable.type));
  }
  Scalar state = compiler.number(std::numeric_limits<double>::quiet_NaN());
  const std::vector<StateSpec>& own_states = compiler.spec.species[parent].states;
  for (const StateSpec& each : compiler.spec.species[species].states) {
    if (std::ranges::none_of(own_states, [&](const StateSpec& own) { return own.name.text == each.name.text; }))
      continue;
    state = select(equal(compiler.own(scope, column::state, {}), compiler.state_number(parent, each.name)),
                   compiler.state_number(species, each.name), state);
  }
  values[column::state] = state;
  return values;
}

Action spawning(Compiler& compiler, int job, const SpawnSpec& spawn, const Scope& scope, Scalar when) {
  const int dimensions = compiler.model.dimensions;
  const Vector unset =
      each_axis(dimensions, [&](int) { return compiler.number(std::numeric_limits<double>::quiet_NaN()); });
  auto values = given_values(compiler, job, spawn.species, spawn.agent, scope, when,
                             spawn.inherit ? compiler.own_vector(scope, column::heading, {}) : unset);
  if (spawn.inherit) values.merge(inheritance(compiler, spawn.species, scope));
  for (int axis = 0; axis < dimensions; ++axis)
    values.emplace(column::position + axis, compiler.own(scope, column::position + axis, {}));
  return {.kind = Action::Kind::spawn,
          .subject = spawn.species,
          .stores = compiler.outputs(job, values),
          .span = spawn.span};
}

/// The prey that an eater has claimed, as `other`.
Neighbour claimed(Compiler& compiler, const DietSpec& diet, const Scope& scope) {
  Neighbour prey = compiler.neighbour_of(diet.prey.of);
  prey.agent = compiler.agent_with_handle(compiler.request(Service::claim, 0, 2)[0], prey.agent.may_be);
  prey.offset = compiler.offset_between(compiler.own_vector(scope, column::position, {}),
                                        compiler.field(prey.agent, "position", scope, {}).value_or(Typed{}).parts);
  prey.squared_distance = dot(prey.offset, prey.offset);
  return prey;
}

}  // namespace

void compile_acting(Compiler& compiler, int species, int stage) {
  Actions actions(compiler, species, stage);
  const int job = actions.job();
  Scalar alive = compiler.number(1);
  Scalar may_go = alive;
  std::map<int, Scalar> raised;
  for (const RuleSpec& rule : compiler.spec.species[species].rules) {
    Scope scope{.moment = &actions.moment()};
    Scalar fires = rule.go_to ? alive * may_go : alive;
    if (rule.event) {
      scope.event = compiler.event_named(rule.event->text);
      scope.raised = raised.try_emplace(scope.event, compiler.number(0)).first->second;
      compiler.model.events[scope.event].heard = true;
      fires = fires * greatest(scope.raised, compiler.request(Service::hear, scope.event, 5)[0]);
    }
    fires = qualifies(compiler, job, rule.in, rule.condition, scope, fires);
    actions.set(assigned(compiler, job, {&species, 1}, rule.set, scope, fires), fires);
    if (rule.go_to) {
      actions.go_to(*rule.go_to, fires);
      may_go = may_go - fires;
    }
    for (const Name& name : rule.raise) {
      const int event = compiler.event_named(name.text);
      Scalar& so_far = raised.try_emplace(event, compiler.number(0)).first->second;
      so_far = greatest(so_far, fires);
      actions.add({.kind = Action::Kind::raise, .subject = event}, fires);
    }
    for (const SendSpec& send : rule.send) actions.add(sending(compiler, job, send, scope, fires), fires);
    actions.say(rule.say, scope, fires);
    for (const SpawnSpec& spawn : rule.spawn) actions.add(spawning(compiler, job, spawn, scope, fires), fires);
    if (rule.die) {
      actions.add({.kind = Action::Kind::die}, fires);
      alive = alive - fires;
    }
  }
  actions.enter_state();
  compiler.model.species[species].act.job = job;
  compile_move(compiler, actions.moment(), alive);
  compiler.model.species[species].act = actions.finish();
}

void compile_eating(Compiler& compiler, int species, int stage) {
  const std::vector<DietSpec>& diets = compiler.spec.species[species].diets;
  SpeciesPlan& plan = compiler.model.species[species];
  plan.claims = compiler.new_job(species, stage);
  Actions meals(compiler, species, stage);
  Moment before = Compiler::moment_of(species);
  Scalar succeeds = compiler.number(1);
  for (std::size_t index = 0; index < diets.size(); ++index) {
    const DietSpec& diet = diets[index];
    Scope scope{.moment = &before};
    const Scalar hungry = qualifies(compiler, plan.claims, diet.in, diet.condition, scope, compiler.number(1));
    plan.diet_lists.push_back(compiler.list(plan.claims, compiler.sense(species, diet.prey), hungry, diet.prey.where));

    const Neighbour prey = claimed(compiler, diet, scope);
    scope.other = &prey;
    const Scalar eats = equal(compiler.request(Service::claim, 0, 2)[1], index + 1);
    if (diet.chance) {
      if (plan.attempts < 0) plan.attempts = compiler.new_job(species, stage);
      const Scalar chance = compiler.lower_number(diet.chance, scope);
      compiler.warn_unless_probability(chance, diet.chance->expr);
      compiler.draws_each_step = true;
      compiler.check(plan.attempts, typed(chance), range::number, diet.chance, eats);
      const Ref luck = compiler.graph.add(Op::draw,
                                          {compiler.leaf(Op::own, column::id).ref, prey.agent.scalar().ref,
                                           compiler.leaf(Op::global, global::step).ref},
                                          diet.chance->site);
      succeeds = select(eats, Scalar{&compiler.graph, luck} < chance, succeeds);
    }
    meals.set(assigned(compiler, meals.job(), {&species, 1}, diet.set, scope, eats), eats);
    if (!diet.set_other.empty()) {
      const auto values = assigned(compiler, meals.job(), diet.prey.of, diet.set_other, scope, eats);
      meals.add({.kind = Action::Kind::set_other, .stores = compiler.outputs(meals.job(), values)}, eats);
    }
    if (diet.go_to) meals.go_to(*diet.go_to, eats);
    scope.moment = &meals.moment();
    meals.say(diet.say, scope, eats);
  }
  if (plan.attempts >= 0) plan.succeeds = compiler.output(plan.attempts, succeeds);
  meals.enter_state();
  plan.meals = meals.finish();
}

}  // namespace covey::detail
