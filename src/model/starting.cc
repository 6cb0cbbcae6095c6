#include <fmt/format.h>

#include "base/text.h"
#include "model/parts.h"

namespace covey::detail {
namespace {

Typed checked(Compiler& compiler, int job, const Typed& value, const Range& range, const FormulaPtr& formula,
              Scalar guard) {
  compiler.check(job, value, range, formula, guard);
  return value;
}

/// Gives a newborn the formula's value in a column where it has none yet.
template <class Lower>
void fill(Compiler& compiler, int job, Moment& moment, int column, const Lower& lower) {
  moment.unknown_from = column;
  moment.serial = compiler.new_serial();
  const Scalar lacking = apply(Op::is_nan, compiler.leaf(Op::own, column));
  Typed value = lower(lacking);
  const Vector had = each_axis(value.width(), [&](int axis) { return compiler.leaf(Op::own, column + axis); });
  value.parts = select(lacking, value.parts, had);
  compiler.change(moment, column, value);
  for (int axis = 0; axis < value.width(); ++axis) compiler.drafts[job].stores[column + axis] = value.parts[axis];
}

}  // namespace

const Variable& variable_to_set(Compiler& compiler, std::span<const int> species, const Name& name) {
  std::vector<std::string> known;
  for (const int each : species) {
    if (compiler.has_variable(each, name.text)) return *compiler.variable(name.text);
    for (const Definition& variable : compiler.spec.species[each].start.vars) known.push_back(variable.name.text);
  }
  const std::string hint = std::ranges::count(field_names(), name.text) > 0
                               ? " An agent's own fields change only as it moves: use a variable in 'move'."
                               : did_you_mean(name.text, known);
  refuse(name.span, fmt::format("'{}' has no variable '{}'.{}", compiler.spec.species[species[0]].name.text, name.text,
                                hint.empty() ? " Give it a first value in 'vars'." : hint));
}

std::map<int, Scalar> assigned(Compiler& compiler, int job, std::span<const int> species,
                               const std::vector<Definition>& assignments, const Scope& scope, Scalar guard) {
  std::map<int, Scalar> values;
  for (const auto& [name, formula] : assignments) {
    const Variable& variable = variable_to_set(compiler, species, name);
    const Typed value = compiler.as_type(compiler.lower(formula, scope), variable.type, formula->expr,
                                         "the variable '" + name.text + "'");
    compiler.check(job, value, range::number, formula, guard);
    for (int axis = 0; axis < value.width(); ++axis) values[variable.column + axis] = value.parts[axis];
  }
  return values;
}

std::map<int, Scalar> given_values(Compiler& compiler, int job, int species, const AgentSpec& keys, const Scope& scope,
                                   Scalar guard, const Vector& kept_heading) {
  std::map<int, Scalar> values = assigned(compiler, job, {&species, 1}, keys.vars, scope, guard);
  const auto vector = [&](const FormulaPtr& formula) {
    return checked(compiler, job, typed(compiler.lower_vector(formula, scope)), range::direction, formula, guard).parts;
  };
  const auto amount = [&](const FormulaPtr& formula) {
    return checked(compiler, job, typed(compiler.lower_number(formula, scope)), range::finite_not_negative, formula,
                   guard)
        .scalar();
  };
  const auto set = [&](int column, const Vector& value) {
    for (int axis = 0; axis < value.dimensions; ++axis) values[column + axis] = value[axis];
  };
  if (keys.position) set(column::position, vector(keys.position));
  if (keys.heading || keys.velocity) {
    const Vector way = vector(keys.heading ? keys.heading : keys.velocity);
    set(column::heading, unit_or(way, kept_heading));
    if (keys.velocity) values[column::speed] = length(way);
  }
  if (keys.speed) values[column::speed] = amount(keys.speed);
  if (keys.size) values[column::size] = amount(keys.size);
  if (keys.state) {
    const Typed state = typed(compiler.state_choice(species, keys.state, scope));
    values[column::state] = checked(compiler, job, state, range::number, keys.state, guard).scalar();
  }
  return values;
}

Start compile_start(Compiler& compiler, int species, const AgentSpec& own) {
  const SpeciesSpec& written = compiler.spec.species[species];
  const AgentSpec& usual = written.start;
  const int stage = compiler.new_stage();
  const Start start{species, compiler.new_job(species, stage), compiler.new_job(species, stage),
                    own.position ? own.position : usual.position};
  for (const Definition& variable : usual.vars) compiler.variable(variable.name.text);

  Moment moment{.species = species, .newborn = true};
  const Scope scope{.moment = &moment};
  fill(compiler, start.place, moment, column::position, [&](Scalar lacking) {
    const Vector position = compiler.lower_vector(start.position, {.moment = &moment, .may_draw_again = true});
    return checked(compiler, start.place, typed(position), range::finite, start.position, lacking);
  });

  moment.changed.clear();
  std::optional<Scalar> speed;
  const auto value_of = [&](const AgentSpec& keys, int column, Scalar lacking, const Vector& kept_heading) {
    const auto values = given_values(compiler, start.fill, species, keys, scope, lacking, kept_heading);
    if (keys.velocity) speed = values.at(column::speed);
    if (column != column::heading) return typed(values.at(column));
    return typed(each_axis(compiler.model.dimensions, [&](int axis) { return values.at(column + axis); }));
  };
  const Vector along_x =
      each_axis(compiler.model.dimensions, [&](int axis) { return compiler.number(axis == 0 ? 1 : 0); });
  fill(compiler, start.fill, moment, column::heading, [&](Scalar lacking) {
    // Each of these stands in where the next is zero.
    Typed heading = typed(along_x);
    for (const AgentSpec& keys : {AgentSpec{.heading = usual.heading}, AgentSpec{.velocity = usual.velocity},
                                  AgentSpec{.heading = own.heading, .velocity = own.velocity}}) {
      if (keys.heading || keys.velocity) heading = value_of(keys, column::heading, lacking, heading.parts);
    }
    return heading;
  });
  fill(compiler, start.fill, moment, column::speed, [&](Scalar lacking) {
    const FormulaPtr& formula = own.speed || own.velocity ? own.speed : usual.speed;
    return formula ? value_of({.speed = formula}, column::speed, lacking, along_x)
                   : typed(speed.value_or(compiler.number(0)));
  });
  fill(compiler, start.fill, moment, column::size, [&](Scalar lacking) {
    const FormulaPtr& formula = own.size ? own.size : usual.size;
    return formula ? value_of({.size = formula}, column::size, lacking, along_x) : typed(compiler.number(0));
  });
  fill(compiler, start.fill, moment, column::state, [&](Scalar lacking) {
    const FormulaPtr& formula = own.state ? own.state : usual.state;
    return formula ? value_of({.state = formula}, column::state, lacking, along_x)
                   : typed(compiler.number(written.states.empty() ? 0 : compiler.model.species[species].first_state));
  });

  moment.unknown_from = std::numeric_limits<int>::max();
  for (const auto& [name, formula] : own.vars)
    moment.first_values[variable_to_set(compiler, {&species, 1}, name).name] = formula;
  for (const auto& [name, formula] : usual.vars) {
    const Typed value = compiler.first_value(name.text, moment);
    const auto given = moment.first_values.find(name.text);
    compiler.check(start.fill, value, range::number, given != moment.first_values.end() ? given->second : formula,
                   compiler.number(1));
    for (int axis = 0; axis < value.width(); ++axis) {
      compiler.drafts[start.fill].stores[compiler.variable(name.text)->column + axis] = value.parts[axis];
    }
  }
  return start;
}

}  // namespace covey::detail
