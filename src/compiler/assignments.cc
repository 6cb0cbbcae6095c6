#include <fmt/format.h>

#include "base/text.h"
#include "compiler/agents.h"
#include "compiler/behaviours.h"
#include "compiler/expressions.h"
#include "compiler/lists.h"

// The keys that give an agent values.
namespace covey::detail {
namespace {

/// Lowers and checks the values of one group of keys.
struct Assignments {
  Context& context;
  JobId job;
  const Scope& scope;
  Scalar guard;
  ColumnValues values;

  Typed checked(const Typed& value, const Range& range, const FormulaPtr& formula) const {
    return context.build.check(job, value, range, formula, guard);
  }
  Vector vector(const FormulaPtr& formula) const {
    return checked(typed(lower_vector(context, formula, scope)), range::direction, formula).parts;
  }

  void set(ColumnId first, const Typed& value) {
    for (int axis = 0; axis < value.width(); ++axis) values[first + axis] = value.parts[axis];
  }
  /// A speed or a size.
  void set_amount(ColumnId column, const FormulaPtr& formula) {
    set(column, checked(typed(lower_number(context, formula, scope)), range::finite_not_negative, formula));
  }
  void set_variable(std::span<const int> species, const Definition& definition, const Range& allowed = range::number) {
    const auto& [name, formula] = definition;
    const Schema::Variable& variable = variable_to_set(context.symbols, species, name);
    const std::string what = "the variable '" + name.text + "'";
    Typed value = lower(context, formula, scope);
    value = variable.type == Type::list
                ? typed(kept_list(context, value, form_of_variable(context, variable), guard, formula->expr, what))
                : as_stored(context, value, variable.type, formula->expr, what);
    set(variable.column, checked(value, allowed, formula));
  }
};

}  // namespace

const Schema::Variable& variable_to_set(const Symbols& symbols, std::span<const int> species, const Name& name) {
  std::vector<std::string> known;
  for (const int each : species) {
    if (symbols.has_variable(each, name.text)) return *symbols.variable(name.text);
    for (const Definition& variable : symbols.spec.species[each].start.vars) known.push_back(variable.name.text);
  }
  const std::string list = name.text.substr(0, name.text.find_last_not_of("0123456789_[]-") + 1);
  if (list != name.text && symbols.variable(list) != nullptr && symbols.variable(list)->type == Type::list) {
    refuse(
        name.span,
        fmt::format("a list is replaced whole. Write {0} = \"[new if i == 1 else {0}[i] for i in range(len({0}))]\".",
                    list));
  }
  const std::string hint = name.text == "size" ? " Write 'size' beside 'vars', not in it."
                           : std::ranges::count(built_in_fields(), name.text, &BuiltInField::name) > 0
                               ? " An agent's own fields change only as it moves: use a variable in 'move'."
                               : did_you_mean(name.text, known);
  refuse(name.span, fmt::format("'{}' has no variable '{}'.{}", symbols.spec.species[species[0]].name.text, name.text,
                                hint.empty() ? " Give it a first value in 'vars'." : hint));
}

ColumnValues lower_set(Context& context, JobId job, std::span<const int> species, const std::vector<Definition>& set,
                       const Scope& scope, Scalar guard) {
  Assignments assignments{context, job, scope, guard};
  for (const Definition& each : set) {
    if (each.name.text == "size") {
      assignments.set_amount(column::size, each.formula);
    } else {
      assignments.set_variable(species, each);
    }
  }
  return assignments.values;
}

ColumnValues lower_amounts(Context& context, JobId job, std::span<const int> species,
                           const std::vector<Definition>& vars, const Scope& scope, Scalar guard) {
  Assignments assignments{context, job, scope, guard};
  for (const Definition& each : vars) {
    const Type type = variable_to_set(context.symbols, species, each.name).type;
    if (type != Type::number && type != Type::vector) {
      refuse(each.name.span,
             fmt::format("'{}' is {}, and only numbers and vectors can be added to", each.name.text, described(type)));
    }
    assignments.set_variable(species, each, range::finite);
  }
  return assignments.values;
}

ColumnValues lower_agent_keys(Context& context, JobId job, int species, const AgentSpec& keys, const Scope& scope,
                              Scalar guard, const Vector& kept_heading) {
  Assignments assignments{context, job, scope, guard};
  for (const Definition& each : keys.vars) assignments.set_variable({&species, 1}, each);
  if (keys.position) assignments.set(column::position, typed(assignments.vector(keys.position)));
  if (keys.heading || keys.velocity) {
    const Vector way = assignments.vector(keys.heading ? keys.heading : keys.velocity);
    assignments.set(column::heading, typed(unit_or(way, kept_heading)));
    if (keys.velocity) assignments.set(column::speed, typed(length(way)));
  }
  if (keys.speed) assignments.set_amount(column::speed, keys.speed);
  if (keys.size) assignments.set_amount(column::size, keys.size);
  if (keys.state) {
    const Typed state = typed(state_choice(
        context, keys.state, scope, [&](const Name& name) { return context.symbols.state_number(species, name); }));
    assignments.set(column::state, assignments.checked(state, range::number, keys.state));
  }
  return assignments.values;
}

}  // namespace covey::detail
