#include "compiler/agents.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fraction.h"
#include "base/text.h"
#include "compiler/cells.h"
#include "compiler/expressions.h"
#include "compiler/lists.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

bool may_be(const Typed& agent, int species) { return agent.may_be[species] || agent.may_be[any_stored]; }

/// A term of `Op::other` leaves, for this agent.
Scalar read_of(Context& context, const Typed& agent, Scalar term_of_other) {
  if (agent.who == Typed::Who::other) return term_of_other;
  if (agent.handle.is(0)) return context.build.number(0);
  Graph& graph = context.ir.graph;
  // Cells publish nothing, and in random order only plain columns are kept up to date.
  if (graph[term_of_other.ref].op != Op::other && (context.spec.grid || context.has_random_order)) {
    if (graph.is_uniform(term_of_other.ref)) return term_of_other;
    const Term term = graph[term_of_other.ref];
    std::vector<Ref> args;
    for (const Ref arg : term.args) args.push_back(read_of(context, agent, context.build.term(arg)).ref);
    return context.build.term(graph.add(term.op, std::move(args), term.tag));
  }
  const FetchId fetch = context.ir.fetches.find_or_add({term_of_other.ref, agent.may_be});
  return context.build.call({Service::fetch, fetch.number()}, {graph[term_of_other.ref].kind},
                            with_reader(context, {unless_wall(context, agent).handle}))[0];
}

Scalar time_of(Context& context, Scalar moves) {
  const auto constant = context.ir.graph.constant_value(time_step(context).ref);
  if (!constant) {
    return moves * context.build.global(global::dt_numerator, ValueKind::real) /
           context.build.global(global::dt_denominator, ValueKind::real);
  }
  const Fraction step = fraction_of(*constant);
  return moves * step.numerator / step.denominator;
}

/// `has(species)` says whether a species has the variable or state that `what` names.
template <class Has>
void warn_if_none_has(const Context& context, const Typed& agent, const Has& has, const std::string& what,
                      const Scope& scope, const Expr& at) {
  if (agent.may_be[any_stored] || (agent.who == Typed::Who::self && scope.agent->shares_formula)) return;
  std::vector<std::string> names;
  for (int species = 0; species < std::ssize(context.spec.species); ++species) {
    if (!agent.may_be[species]) continue;
    if (has(species)) return;
    names.push_back(context.spec.species[species].name.text);
  }
  if (!names.empty()) context.warn(at, fmt::format("no {} has {}", fmt::join(names, " or "), what));
}

/// As they start, agents can read the cells, which are there before them, but no more.
void check_may_look(const Context& context, const Typed& other, const Scope& scope, const Expr& at) {
  if (scope.before_agents) refuse(at, "this is needed before there are cells. Use a parameter.");
  if (scope.agent == nullptr || !scope.agent->newborn) return;
  if (scope.agent->species == context.spec.grid)
    refuse(at, "a cell cannot look at others as it starts. Do this in a pass of run.setup.");
  if (!is_cell(context, other)) refuse(at, "an agent cannot look at others as it starts. Do this in a rule.");
}

/// A field of an agent that may be a wall, from the value that it has otherwise.
Vector field_with_walls(Context& context, const Typed& agent, const std::string& name, const Typed& otherwise) {
  IrBuilder& build = context.build;
  if (name == "id") return agent.parts;
  Vector of_wall =
      each_axis(otherwise.width(), [&](int) { return build.number(otherwise.type == Type::agent ? nobody : 0); });
  if (name == "position") {
    const Vector from = build.columns(Op::own, column::position);
    const auto point =
        build.call({Service::wall_point}, std::vector(3, ValueKind::real), {agent.handle, from[0], from[1], from[2]});
    of_wall = each_axis(context.dimensions, [&](int axis) { return point[axis]; });
  }
  return select(is_wall(agent), of_wall, otherwise.parts);
}

/// Gives fields as terms of the agent's own columns or, for any agent but itself, of `Op::other` leaves.
struct FieldReader {
  Context& context;
  const Typed& agent;
  const Scope& scope;
  const Expr& at;

  bool is_self() const { return agent.who == Typed::Who::self; }
  bool is_newborn() const { return scope.agent != nullptr && scope.agent->newborn; }

  Scalar one(ColumnId column) const {
    if (!follows_from_cell(column) || !is_cell(context, agent)) context.ir.model.schema.columns[column].kept = true;
    return is_self() ? own_column(context, scope, column, at) : context.build.column(Op::other, column);
  }
  Vector vector(ColumnId first) const {
    return each_axis(context.dimensions, [&](int axis) { return one(first + axis); });
  }
  Vector home() const { return vector(is_newborn() ? column::position : column::home); }
  Scalar time_since(ColumnId moves) const {
    return is_newborn() ? context.build.number(0) : time_of(context, one(moves));
  }

  Typed built_in(const std::string& name) const {
    if (name == "velocity") return typed(vector(column::heading) * one(column::speed));
    if (name == "home") return typed(home());
    if (name == "age") return typed(time_since(column::moves));
    if (name == "state_time") return typed(time_since(column::state_moves));
    if (name == "displacement") {
      const Vector direct = vector(column::position) - home();
      return typed(context.spec.has_edges(Edges::wrap) && !is_newborn() ? direct + vector(column::laps) : direct);
    }
    const BuiltInColumn& stored = *std::ranges::find(built_in_columns, name, &BuiltInColumn::name);
    return stored.type == Type::vector ? typed(vector(stored.first)) : typed(one(stored.first), stored.type);
  }

  Typed variable(const Schema::Variable& variable) const {
    const Symbols& symbols = context.symbols;
    for (int species = 0; species < symbols.schema.species_count(); ++species) {
      if (may_be(agent, species)) context.ir.remarks.read_names.emplace(species, variable.name);
    }
    const auto has_it = [&](int species) { return symbols.has_variable(species, variable.name); };
    warn_if_none_has(context, agent, has_it,
                     fmt::format("the variable '{}', so this is always {}", variable.name,
                                 variable.type == Type::agent ? "nobody" : "zero"),
                     scope, at);
    const bool lacking = is_self() && !has_it(scope.agent->species);
    return {variable.type, each_axis(symbols.schema.width(variable.type), [&](int axis) {
              const ColumnId column = variable.column + axis;
              return lacking ? context.build.number(symbols.schema.columns[column].absent) : one(column);
            })};
  }
};

}  // namespace

Scalar own_column(Context& context, const Scope& scope, ColumnId column, const Expr& at) {
  if (scope.agent == nullptr)
    refuse(at, "this needs an agent, and this formula is about the world. Use it in a species.");
  if (const auto found = scope.agent->changed.find(column); found != scope.agent->changed.end()) return found->second;
  if (scope.agent->unknown_from && column >= *scope.agent->unknown_from && column != column::index) {
    refuse(
        at,
        "this has no value yet. An agent gets its position, heading, speed, size and state in that order, and then its "
        "variables. Use an earlier one, or a parameter.");
  }
  return context.build.column(Op::own, column);
}

Vector own_vector(Context& context, const Scope& scope, ColumnId first, const Expr& at) {
  return each_axis(context.dimensions, [&](int axis) { return own_column(context, scope, first + axis, at); });
}

void change(Context& context, AgentValues& agent, ColumnId first, const Typed& value) {
  for (int axis = 0; axis < value.width(); ++axis) agent.changed[first + axis] = value.parts[axis];
  agent.serial = ++context.last_serial;
}

std::vector<Scalar> with_reader(Context& context, std::vector<Scalar> args) {
  if (context.has_random_order) args.push_back(context.build.call({Service::row}, {ValueKind::index})[0]);
  return args;
}

Typed self_of(Context& context, const Scope& scope) {
  IrBuilder& build = context.build;
  const Scalar handle = scope.agent->species == context.spec.grid
                            ? build.column(Op::own, column::index) + first_cell_handle
                        : scope.agent->newborn ? build.number(-1)
                                               : build.call({Service::own_handle}, {ValueKind::index})[0];
  return {Type::agent,
          {{build.column(Op::own, column::id)}, 1},
          handle,
          SpeciesSet().set(scope.agent->species),
          Typed::Who::self};
}

Typed no_agent(Context& context) { return {Type::agent, {{context.build.number(nobody)}, 1}, context.build.number(0)}; }

Typed agent_with_id(Context& context, Scalar id) {
  if (id.is(nobody)) return no_agent(context);
  return {Type::agent,
          {{id}, 1},
          context.build.call({Service::lookup}, {ValueKind::index}, with_reader(context, {id}))[0],
          SpeciesSet().set(any_stored)};
}

Typed agent_with_handle(Context& context, Scalar handle, const SpeciesSet& may_be) {
  Typed agent{Type::agent, {}, handle, may_be};
  if (is_cell(context, agent)) return cell_with_handle(context, handle);
  agent.parts = {{handle}, 1};
  agent.parts = {
      {id_with_walls(agent,
                     select(handle, read_of(context, agent, context.build.column(Op::other, column::id)), nobody))},
      1};
  return agent;
}

Scalar is_wall(const Typed& agent) {
  if (!agent.may_be[any_wall]) return agent.handle.with(0);
  return apply(Op::within, agent.handle, first_wall_handle, first_cell_handle - 1);
}

Typed unless_wall(Context& context, const Typed& agent) {
  if (!agent.may_be[any_wall]) return agent;
  Typed kept = chosen(is_wall(agent), no_agent(context), agent);
  kept.may_be.reset(any_wall);
  return kept;
}

Scalar id_with_walls(const Typed& agent, Scalar otherwise) {
  if (!agent.may_be[any_wall]) return otherwise;
  return select(is_wall(agent), agent.handle + static_cast<double>(first_wall_id - first_wall_handle), otherwise);
}

Typed field_of(Context& context, const Typed& agent, const std::string& name, const Scope& scope, const Expr& at) {
  const FieldReader reader{context, agent, scope, at};
  if (!reader.is_self() && !agent.handle.is(0)) check_may_look(context, agent, scope, at);
  if (reader.is_newborn() && reader.is_self() && context.symbols.has_variable(scope.agent->species, name)) {
    // Refuses it unless the state, which comes last before the variables, is known. But a cell's state may rest on its
    // variables, since only they can come from a map.
    if (scope.agent->species != context.spec.grid) own_column(context, scope, column::state, at);
    context.ir.remarks.read_names.emplace(scope.agent->species, name);
    return first_value(context, name, *scope.agent);
  }
  const Schema::Variable* const variable = context.symbols.variable(name);
  if (variable == nullptr && name == "here") return cell_under(context, agent, scope, at);
  Typed value = variable != nullptr ? reader.variable(*variable) : reader.built_in(name);
  if (!reader.is_self())
    value.parts = each_axis(value.width(), [&](int axis) { return read_of(context, agent, value.parts[axis]); });
  if (agent.may_be[any_wall]) value.parts = field_with_walls(context, agent, name, value);
  if (value.type == Type::list) return list_at(context, value.scalar(), form_of_variable(context, *variable));
  if (value.type != Type::agent) return value;
  return agent_with_id(context,
                       agent.who == Typed::Who::anyone ? select(agent.handle, value.scalar(), nobody) : value.scalar());
}

Typed first_value(Context& context, const std::string& name, AgentValues& newborn) {
  const std::size_t index = context.symbols.find(newborn.species, Symbol::Kind::variable, name).value();
  const Definition& usual = context.spec.species[newborn.species].start.vars[index];
  const auto given = newborn.first_values.find(name);
  const FormulaPtr& formula = given != newborn.first_values.end() ? given->second : usual.formula;
  const Schema::Variable& variable = *context.symbols.variable(name);
  Typed value = lower_definition(context, formula, usual.name, {.agent = &newborn});
  const std::string what = "the variable '" + name + "'";
  if (variable.type == Type::list) {
    const ListInfo& form = form_of_variable(context, variable);
    const Scalar had = context.build.column(Op::own, variable.column), lacks = apply(Op::is_nan, had);
    return list_at(context, select(lacks, kept_list(context, value, form, lacks, formula->expr, what), had), form);
  }
  value = as_stored(context, value, variable.type, formula->expr, what);
  const Vector had =
      each_axis(value.width(), [&](int axis) { return context.build.column(Op::own, variable.column + axis); });
  value.parts = select(apply(Op::is_nan, had[0]), value.parts, had);
  if (value.type != Type::agent) return value;
  // Its handle serves only to tell it from nobody, as a newborn looks at no other agent.
  return {Type::agent, value.parts, value.scalar() + 1, SpeciesSet().set(any_stored)};
}

Scalar is_in_state(Context& context, const Typed& agent, const std::string& state, const Scope& scope, const Expr& at) {
  const std::vector<SpeciesSpec>& all = context.spec.species;
  const bool is_self = agent.who == Typed::Who::self;
  if (!is_self && is_cell(context, agent)) check_may_look(context, agent, scope, at);
  const Scalar present =
      is_self ? own_column(context, scope, column::state, at) : context.build.column(Op::other, column::state);
  Scalar found = context.build.number(0);
  SpeciesSet have_it;
  for (int species = 0; species < std::ssize(all); ++species) {
    for (std::size_t index = 0; index < all[species].states.size(); ++index) {
      if (!all[species].states[index].is_called(state)) continue;
      have_it.set(species);
      if (may_be(agent, species))
        found = found | equal(present, context.symbols.schema.species[species].first_state + index);
    }
  }
  if (have_it.none()) {
    std::vector<std::string> known;
    for (const SpeciesSpec& species : all) std::ranges::copy(state_names(species), std::back_inserter(known));
    refuse(at, fmt::format("there is no state '{}'.{}", state, hint_among(state, known)));
  }
  if (!found.is(0)) return is_self ? found : read_of(context, agent, found);
  warn_if_none_has(
      context, agent, [&](int species) { return have_it.test(species); },
      "the state '" + state + "', so this is never true", scope, at);
  return found;
}

Scalar state_choice(Context& context, const FormulaPtr& formula, const Scope& scope,
                    const std::function<double(const Name&)>& number_of) {
  Scope inner = scope;
  inner.formula = formula;
  inner.site = formula->site;
  const auto choose = [&](const auto& again, const Expr& expr) -> Scalar {
    if (expr.kind == Expr::Kind::name) return context.build.number(number_of({expr.text, expr.span}));
    if (expr.kind != Expr::Kind::conditional)
      refuse(expr, "expected a state's name here, or a choice such as 'a if id < 5 else b'");
    const Scalar first = again(again, expr.args[0]);
    const Scalar condition = as_condition(lower(context, expr.args[1], inner), expr.args[1]);
    return select(condition, first, again(again, expr.args[2]));
  };
  return choose(choose, formula->expr);
}

Vector place_of(Context& context, const Typed& value, const Scope& scope, const Expr& written) {
  if (value.type == Type::vector || value.type == Type::list) return as_vector(value, written, context.dimensions);
  if (value.type != Type::agent) {
    refuse(written, fmt::format("this is {}, where an agent or a point is needed. Write a point as [x, y].",
                                described(value.type)));
  }
  return field_of(context, value, "position", scope, written).parts;
}

Vector shortest_offset(Context& context, const Vector& from, const Vector& to) {
  const Vector plain = to - from;
  if (!context.spec.has_edges(Edges::wrap)) return plain;
  const Vector size = world_size(context);
  return each_axis(context.dimensions, [&](int axis) {
    return context.spec.wraps(axis) ? apply(Op::nearest_image, plain[axis], size[axis]) : plain[axis];
  });
}

Vector toward_other(Context& context, const Scope& scope, const Expr& at) {
  const Scalar distance = root(scope.other->squared_distance);
  const Scalar ids_apart = scope.other->agent.scalar() - own_column(context, scope, column::id, at);
  Vector way = share(scope.other->offset, distance);
  way.parts[0] = select(distance, way[0], greatest(least(ids_apart, 1), -1));
  return way;
}

}  // namespace covey::detail
