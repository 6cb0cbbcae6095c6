#include "compiler/behaviour_builder.h"

#include <algorithm>

#include "compiler/agents.h"
#include "compiler/expressions.h"

namespace covey::detail {

void BehaviourBuilder::set(const ColumnValues& values, Scalar guard) {
  for (const auto& [column, value] : values)
    change(context_, agent_, column, typed(select(guard, value, own_column(context_, {.agent = &agent_}, column))));
}

/// Each state that a choice names, and the mask of the agents that choose it.
std::vector<std::pair<Name, Scalar>> BehaviourBuilder::branches_of(const FormulaPtr& choice, const Scope& scope,
                                                                   Scalar guard) {
  std::vector<std::pair<Name, Scalar>> branches;
  const Scalar chosen = state_choice(context_, choice, scope, [&](const Name& state) {
    branches.emplace_back(state, guard);
    return static_cast<double>(branches.size());
  });
  build_.check(behaviour_.job, typed(chosen), range::number, choice, guard);
  for (std::size_t index = 0; index < branches.size(); ++index)
    branches[index].second = both(guard, equal(chosen, index + 1));
  return branches;
}

void BehaviourBuilder::go_to(const FormulaPtr& choice, const Scope& scope, Scalar guard) {
  for (const auto& [state, goes] : branches_of(choice, scope, guard)) {
    const int number = context_.symbols.state_number(agent_.species, state);
    behaviour_.transitions.push_back({number, ++rank_});
    taken_ = select(goes, behaviour_.transitions.size(), taken_);
    state_ = select(goes, number, state_);
  }
}

void BehaviourBuilder::go_to_other(const FormulaPtr& choice, std::span<const int> species, const Scope& scope,
                                   Scalar guard) {
  const Symbols& symbols = context_.symbols;
  for (const auto& [state, goes] : branches_of(choice, scope, guard)) {
    action::GoToOther action{std::vector<int>(symbols.spec.species.size())};
    for (const int each : species) {
      if (std::ranges::count(state_names(symbols.spec.species[each]), state.text) > 0)
        action.states[each] = symbols.state_number(each, state);
    }
    // Refuses a state that none of them has.
    if (std::ranges::max(action.states) == 0 && !species.empty()) symbols.state_number(species[0], state);
    add(std::move(action), goes);
  }
}

void BehaviourBuilder::say(const SaySpec& say, Scope scope, Scalar guard, bool of_meal) {
  if (!say.formula) return;
  scope.formula = say.formula;
  scope.site = say.formula->site;
  action::Say action{say.texts, say.formats, {}, of_meal};
  for (const Expr& part : say.formula->expr.args) {
    const Typed value = lower(context_, part, scope);
    if (value.type == Type::list) refuse(part, "a text cannot show a whole list. Show an item, as in {w[0]}.");
    action.values.push_back(build_.output(behaviour_.job, build_.check_indices(behaviour_.job, value, guard), guard));
  }
  add(std::move(action), guard);
}

void BehaviourBuilder::add(Action::What what, Scalar guard) {
  behaviour_.actions.push_back({build_.output(behaviour_.job, guard), std::move(what), ++rank_});
}

void BehaviourBuilder::enter_state() {
  if (same(state_, old_state())) return;
  change(context_, agent_, column::state, typed(state_));
  change(context_, agent_, column::state_moves,
         typed(select(equal(state_, old_state()), build_.column(Op::own, column::state_moves), 0)));
}

Behaviour BehaviourBuilder::finish() {
  if (!behaviour_.transitions.empty()) behaviour_.taken = build_.output(behaviour_.job, taken_);
  build_.store(behaviour_.job, agent_.changed);
  return std::move(behaviour_);
}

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

}  // namespace covey::detail
