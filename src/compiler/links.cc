#include "compiler/links.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "compiler/aggregates.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

std::optional<int> kind_named(const Call& call) {
  const Expr& name = call.written(0);
  const Symbol symbol = name.kind == Expr::Kind::name ? call.context.symbols.resolve(name.text, {}) : Symbol{};
  return symbol.kind == Symbol::Kind::link ? std::optional(static_cast<int>(symbol.index)) : std::nullopt;
}

std::uint32_t variable_named(const LinkSpec& link, const std::string& name, const Expr& at) {
  std::vector<std::string> known;
  for (const Definition& variable : link.vars) {
    if (variable.name.text == name) return static_cast<std::uint32_t>(known.size());
    known.push_back(variable.name.text);
  }
  refuse(at, fmt::format("the links '{}' have no variable '{}'.{}", link.name.text, name,
                         known.empty() ? fmt::format(" Give it a value in links.{}.vars.", link.name.text)
                                       : hint_among(name, known)));
}

Typed default_of(Context& context, int kind, std::size_t variable) {
  const auto& [name, formula] = context.spec.links[kind].vars[variable];
  const Typed value = lower_definition(context, formula, name, {.before_agents = true});
  if (!value.is_scalar())
    refuse(formula->expr,
           fmt::format("this is {}, and a link's variable is a number or a truth value", described(value.type)));
  return value;
}

Typed is_linked(const Call& call) {
  Context& context = call.context;
  const std::optional<int> kind = kind_named(call);
  if (!kind) {
    std::vector<std::string> known;
    for (const LinkSpec& link : context.spec.links) known.push_back(link.name.text);
    refuse(call.written(0), "expected the name of a kind of link here." + hint_among(call.written(0).text, known));
  }
  own_column(context, call.scope, column::id, call.expr);
  if (call.scope.agent->newborn) refuse(call.expr, "an agent has no links as it starts. Do this in a rule.");
  const LinkSpec& link = context.spec.links[*kind];
  const Scalar other = call.agent(1).handle;
  const LinkQuery query{static_cast<std::uint32_t>(*kind), link.directed && call.scope.agent->species != link.from};
  const Scalar linked = context.build.call({Service::linked, query.subject()}, {ValueKind::mask},
                                           {self_of(context, call.scope).handle, other})[0];
  // The choice passes on a NaN.
  return truth(both(differ(other, 0), linked));
}

/// One agent as `other`.
Neighbour as_neighbour(Context& context, const Typed& agent, const Scope& scope, const Expr& at) {
  const Vector offset = shortest_offset(context, own_vector(context, scope, column::position),
                                        field_of(context, agent, "position", scope, at).parts);
  return {agent, offset, dot(offset, offset), ++context.last_serial};
}

}  // namespace

Typed lower_link_variable(Context& context, const Expr& field, const Scope& scope) {
  if (scope.other != nullptr && scope.other->is_of_any_sense) {
    const Type type = context.symbols.link_variable_type(field.text);
    return typed(context.build.leaf(Op::squared_distance, 0, ValueKind::real) > 0, type);
  }
  if (scope.other == nullptr || !is_by_links(scope.other->finding.among))
    refuse(field, "'link' is known only in a formula about a pair of a sense that has the key 'link'");
  const Finding& finding = scope.other->finding;
  const LinkQuery query{static_cast<std::uint32_t>(finding.link), finding.among == Neighbours::incoming_links,
                        variable_named(context.spec.links[finding.link], field.text, field)};
  const Type type = context.symbols.schema.links[finding.link].variables[query.variable].type;
  return typed(context.build.call({Service::link_value, query.subject()}, {kind_of(type)},
                                  {self_of(context, scope).handle, scope.other->agent.handle})[0],
               type);
}

std::optional<Scalar> count_of_links(const Call& call) {
  const std::optional<int> kind = kind_named(call);
  if (!kind) return {};
  if (call.size() > 1)
    refuse(call.written(1), "links are counted with no condition. To test them, sum over a sense that has 'link'.");
  if (call.scope.before_agents) refuse(call.expr, "this is needed before there are links. Use a parameter.");
  return global_reduction(call.context, GlobalReduction::Kind::links, *kind).scalar();
}

WorldValues lower_link_defaults(Context& context, int kind) {
  IrBuilder& build = context.build;
  const LinkSpec& link = context.spec.links[kind];
  WorldValues values{build.new_job(link.name.text + ": values of new links", Domain::world())};
  for (std::size_t index = 0; index < link.vars.size(); ++index) {
    const Typed value =
        build.check(values.job, default_of(context, kind, index), range::finite, link.vars[index].formula);
    values.outputs.push_back(build.output(values.job, value));
  }
  return values;
}

action::Link lower_linking(Context& context, JobId job, const LinkingSpec& written, bool removes,
                           const SenseSpec* sense, const Scope& scope, Scalar guard) {
  IrBuilder& build = context.build;
  const LinkSpec& link = context.spec.links[written.by];
  const int species = scope.agent->species, partner = species == link.from ? link.to : link.from;
  action::Link action{written.by, removes};
  const Sense* const over = sense != nullptr ? &lower_sense(context, species, *sense) : nullptr;
  Neighbour other;
  if (over != nullptr) {
    other = over->neighbour;
    action.to = list_neighbours(context, job, *over, guard, sense->where);
  } else {
    const Typed to = unless_wall(context, as_agent(lower(context, written.to, scope), written.to->expr));
    build.check(job, typed(to.handle), range::number, written.to, guard);
    action.to = build.output(job, to.handle, guard);
    guard = both(guard, differ(to.handle, 0));
    other = as_neighbour(context, to, scope, written.to->expr);
  }
  if (!other.agent.may_be[partner] && !other.agent.may_be[any_stored] && other.agent.may_be.any()) {
    refuse(written.to->expr,
           fmt::format("a link '{}' joins a {} to a {}, and this is never one", link.name.text,
                       context.spec.species[species].name.text, context.spec.species[partner].name.text));
  }
  std::vector<FormulaPtr> given(removes ? 0 : link.vars.size());
  for (const auto& [name, formula] : written.vars)
    given[variable_named(link, name.text, {.span = name.span})] = formula;
  Scope of_pair = scope;
  of_pair.other = &other;
  for (std::size_t index = 0; index < given.size(); ++index) {
    const FormulaPtr& formula = given[index] ? given[index] : link.vars[index].formula;
    const Typed usual = default_of(context, written.by, index);
    const Typed value = !given[index] ? usual
                                      : as_stored(context, lower(context, formula, of_pair), usual.type, formula->expr,
                                                  "the variable '" + link.vars[index].name.text + "'");
    if (context.ir.graph.is_of_pair(value.scalar().ref)) {
      action.values.emplace_back(list_values(context, job, *over, guard, value.scalar(), formula));
    } else {
      action.values.emplace_back(
          build.output(job, build.check(job, value, range::finite, formula, guard).scalar(), guard));
    }
  }
  return action;
}

std::span<const Function> link_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"linked(link, agent)", "Whether this agent has a link of that kind to the other.", Gives::truth, is_linked},
  });
  return functions;
}

}  // namespace covey::detail
