#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fraction.h"
#include "base/text.h"
#include "model/compiler.h"

namespace covey::detail {
namespace {

std::vector<std::string> state_names(const SpeciesSpec& species) {
  std::vector<std::string> names;
  for (const StateSpec& state : species.states) {
    names.push_back(state.name.text);
    for (const std::string& group : state.groups) {
      if (std::ranges::count(names, group) == 0) names.push_back(group);
    }
  }
  return names;
}

}  // namespace

std::span<const std::string> field_names() {
  static const std::array<std::string, 10> names = {"id",   "position", "heading",      "speed", "velocity",
                                                    "size", "home",     "displacement", "age",   "state_time"};
  return names;
}

Scalar Compiler::own(const Scope& scope, int column, const Expr& at) {
  if (scope.moment == nullptr)
    refuse(at, "this needs an agent, and this formula is about the world. Use it in a species.");
  if (const auto found = scope.moment->changed.find(column); found != scope.moment->changed.end()) return found->second;
  if (column >= scope.moment->unknown_from) {
    refuse(
        at,
        "this has no value yet. An agent gets its position, heading, speed, size and state in that order, and then its "
        "variables. Use an earlier one, or a parameter.");
  }
  return leaf(Op::own, column);
}

Vector Compiler::own_vector(const Scope& scope, int column, const Expr& at) {
  return each_axis(model.dimensions, [&](int axis) { return own(scope, column + axis, at); });
}

Typed Compiler::self(const Scope& scope) {
  const Scalar handle = scope.moment->newborn ? number(-1) : request(Service::own_handle, 0, 1)[0];
  return {
      Type::agent, {{leaf(Op::own, column::id)}, 1}, handle, SpeciesSet().set(scope.moment->species), Typed::Who::self};
}

Typed Compiler::nobody_value() { return {Type::agent, {{number(-1)}, 1}, number(0)}; }

Typed Compiler::agent_with_id(Scalar id) {
  if (id.is(-1)) return nobody_value();
  return {Type::agent, {{id}, 1}, request(Service::lookup, 0, 1, {id})[0], SpeciesSet().set(any_stored)};
}

Typed Compiler::agent_with_handle(Scalar handle, const SpeciesSet& may_be) {
  Typed agent{Type::agent, {}, handle, may_be};
  agent.parts = {{select(handle, read(agent, leaf(Op::other, column::id)), -1)}, 1};
  return agent;
}

Scalar Compiler::read(const Typed& agent, Scalar term_of_other) {
  if (agent.who == Typed::Who::other) return term_of_other;
  if (agent.handle.is(0)) return number(0);
  const std::pair wanted(term_of_other.ref, agent.may_be);
  const std::size_t index = std::ranges::find(fetches, wanted) - fetches.begin();
  if (index == fetches.size()) fetches.push_back(wanted);
  return request(Service::fetch, index, 1, {agent.handle})[0];
}

Scalar Compiler::time_of(Scalar moves) {
  const auto constant = graph.constant_value(dt().ref);
  if (!constant) return moves * leaf(Op::global, global::dt_numerator) / leaf(Op::global, global::dt_denominator);
  const Fraction step = fraction_of(*constant);
  return moves * step.numerator / step.denominator;
}

/// `has(species)` says whether a species has the variable or state that `what` names.
template <class Has>
void Compiler::warn_if_none_has(const Typed& agent, const Has& has, const std::string& what, const Scope& scope,
                                const Expr& at) {
  if (agent.may_be[any_stored] || (agent.who == Typed::Who::self && scope.moment->shares_formula)) return;
  std::vector<std::string> names;
  for (int species = 0; std::cmp_less(species, spec.species.size()); ++species) {
    if (!agent.may_be[species]) continue;
    if (has(species)) return;
    names.push_back(spec.species[species].name.text);
  }
  if (!names.empty()) warn(at, fmt::format("no {} has {}", fmt::join(names, " or "), what));
}

std::optional<Typed> Compiler::field(const Typed& agent, const std::string& name, const Scope& scope, const Expr& at) {
  const bool is_self = agent.who == Typed::Who::self;
  const bool newborn = scope.moment != nullptr && scope.moment->newborn;
  if (newborn && !is_self && !agent.handle.is(0))
    refuse(at, "an agent cannot look at others as it starts. Do this in a rule.");
  const auto one = [&](int column) {
    model.kept[column] = true;
    return is_self ? own(scope, column, at) : leaf(Op::other, column);
  };
  const auto three = [&](int first) {
    return each_axis(model.dimensions, [&](int axis) { return one(first + axis); });
  };
  const auto home = [&] { return three(newborn ? column::position : column::home); };
  const auto since = [&](int column) { return newborn ? number(0) : time_of(one(column)); };

  Typed value;
  // clang-format off
  if      (name == "id")           value = typed(one(column::id));
  else if (name == "position")     value = typed(three(column::position));
  else if (name == "heading")      value = typed(three(column::heading));
  else if (name == "speed")        value = typed(one(column::speed));
  else if (name == "velocity")     value = typed(three(column::heading) * one(column::speed));
  else if (name == "size")         value = typed(one(column::size));
  else if (name == "home")         value = typed(home());
  else if (name == "age")          value = typed(since(column::moves));
  else if (name == "state_time")   value = typed(since(column::state_moves));
  // clang-format on
  else if (name == "displacement") {
    value = typed(three(column::position) - home());
    if (spec.edges == Edges::wrap && !newborn) value.parts = value.parts + three(column::laps);
  } else if (is_self && newborn && has_variable(scope.moment->species, name)) {
    if (scope.moment->unknown_from <= column::state) own(scope, column::state, at);
    note_read(scope.moment->species, name);
    return first_value(name, *scope.moment);
  } else if (const Variable* found = variable(name)) {
    for (int species = 0; std::cmp_less(species, spec.species.size()); ++species) {
      if (agent.may_be[species] || agent.may_be[any_stored]) note_read(species, name);
    }
    warn_if_none_has(
        agent, [&](int species) { return has_variable(species, name); },
        fmt::format("the variable '{}', so this is always {}", name, found->type == Type::agent ? "nobody" : "zero"),
        scope, at);
    const bool lacking = is_self && !has_variable(scope.moment->species, name);
    value = {found->type, each_axis(model.width(found->type), [&](int axis) {
               return lacking ? number(found->type == Type::agent ? -1 : 0) : one(found->column + axis);
             })};
  } else {
    return {};
  }
  if (!is_self) value.parts = each_axis(value.width(), [&](int axis) { return read(agent, value.parts[axis]); });
  if (value.type != Type::agent) return value;
  return agent_with_id(agent.who == Typed::Who::anyone ? select(agent.handle, value.scalar(), -1) : value.scalar());
}

Scalar Compiler::in_state(const Typed& agent, const Name& state, const Scope& scope, const Expr& at) {
  const bool is_self = agent.who == Typed::Who::self;
  const Scalar present = is_self ? own(scope, column::state, at) : leaf(Op::other, column::state);
  std::optional<Scalar> found;
  std::vector<std::string> known;
  for (std::size_t index = 0; index < spec.species.size(); ++index) {
    const std::vector<StateSpec>& states = spec.species[index].states;
    for (std::size_t place = 0; place < states.size(); ++place) {
      if (!states[place].is_called(state.text)) continue;
      const bool possible = agent.may_be[index] || agent.may_be[any_stored];
      found =
          found.value_or(number(0)) + (possible ? equal(present, model.species[index].first_state + place) : number(0));
    }
  }
  const auto has_state = [&](int species) {
    return std::ranges::any_of(spec.species[species].states,
                               [&](const StateSpec& each) { return each.is_called(state.text); });
  };
  if (found && found->is(0))
    warn_if_none_has(agent, has_state, "the state '" + state.text + "', so this is never true", scope, at);
  if (found) return is_self || found->is(0) ? *found : read(agent, *found);
  for (const SpeciesSpec& species : spec.species) std::ranges::copy(state_names(species), std::back_inserter(known));
  refuse(at, fmt::format("there is no state '{}'.{}", state.text, hint_among(state.text, known)));
}

int Compiler::state_number(int species, const Name& state) const {
  const SpeciesSpec& written = spec.species[species];
  const auto found =
      std::ranges::find_if(written.states, [&](const StateSpec& each) { return each.is_called(state.text); });
  if (found != written.states.end())
    return model.species[species].first_state + static_cast<int>(found - written.states.begin());
  refuse(state.span, fmt::format("'{}' has no state '{}'.{}", written.name.text, state.text,
                                 written.states.empty() ? " Add it under [species." + written.name.text + ".states]."
                                                        : hint_among(state.text, state_names(written))));
}

Scalar Compiler::state_choice(int species, const FormulaPtr& formula, const Scope& scope) {
  Scope inner = scope;
  inner.formula = formula;
  inner.site = formula->site;
  const auto choose = [&](const auto& again, const Expr& expr) -> Scalar {
    if (expr.kind == Expr::Kind::name) return number(state_number(species, {expr.text, expr.span}));
    if (expr.kind != Expr::Kind::conditional)
      refuse(expr, "expected a state's name here, or a choice such as 'a if id < 5 else b'");
    const Scalar first = again(again, expr.args[0]);
    const Scalar condition = as_condition(lower(expr.args[1], inner), expr.args[1]);
    return select(condition, first, again(again, expr.args[2]));
  };
  return choose(choose, formula->expr);
}

bool Compiler::has_variable(int species, const std::string& name) const {
  return std::ranges::any_of(spec.species[species].start.vars,
                             [&](const Definition& each) { return each.name.text == name; });
}

const Variable* Compiler::variable(const std::string& name) {
  for (int species = 0; std::cmp_less(species, spec.species.size()) && !variables_.contains(name); ++species) {
    if (!has_variable(species, name)) continue;
    Moment newborn{.species = species, .serial = ++serials_, .newborn = true};
    // A `let` that asks for the type may itself be part of the first value.
    const auto waiting = under_way_;
    std::erase_if(under_way_, [](const auto& entry) { return entry.first->key.find(".let.") != std::string::npos; });
    first_value(name, newborn);
    under_way_ = waiting;
  }
  const auto found = variables_.find(name);
  return found != variables_.end() ? &found->second : nullptr;
}

Typed Compiler::first_value(const std::string& name, Moment& moment) {
  const std::vector<Definition>& vars = spec.species[moment.species].start.vars;
  const Definition& own_default =
      *std::ranges::find_if(vars, [&](const Definition& each) { return each.name.text == name; });
  const auto given = moment.first_values.find(name);
  const FormulaPtr& formula = given != moment.first_values.end() ? given->second : own_default.formula;
  Typed value = once(formula, own_default.name, {.moment = &moment});
  if (!variables_.contains(name)) {
    model.variables.push_back(variables_[name] = {name, value.type, static_cast<int>(model.kept.size())});
    model.kept.resize(model.kept.size() + value.width(), true);
  }
  const Variable& known = variables_[name];
  value = as_type(value, known.type, formula->expr, "the variable '" + name + "'");
  const Vector had = each_axis(value.width(), [&](int axis) { return leaf(Op::own, known.column + axis); });
  value.parts = select(apply(Op::is_nan, had[0]), value.parts, had);
  if (value.type != Type::agent) return value;
  // Its handle serves only to tell it from nobody, as a newborn looks at no other agent.
  return {Type::agent, value.parts, value.scalar() + 1, SpeciesSet().set(any_stored)};
}

Vector Compiler::offset_between(const Vector& from, const Vector& to) {
  const Vector plain = to - from;
  if (spec.edges != Edges::wrap) return plain;
  const Vector size = world_size();
  return each_axis(model.dimensions, [&](int axis) { return apply(Op::nearest_image, plain[axis], size[axis]); });
}

Vector Compiler::toward(const Scope& scope, const Expr& at) {
  const Scalar distance = root(scope.other->squared_distance);
  const Scalar ids_apart = scope.other->agent.scalar() - own(scope, column::id, at);
  Vector way = share(scope.other->offset, distance);
  way.parts[0] = select(distance, way[0], greatest(least(ids_apart, 1), -1));
  return way;
}

}  // namespace covey::detail
