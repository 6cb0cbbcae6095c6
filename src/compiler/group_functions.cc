#include "compiler/group_functions.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compiler/aggregates.h"
#include "compiler/call.h"
#include "compiler/links.h"
#include "compiler/lists.h"

// Functions over the neighbours in a sense, or over a whole species.
namespace covey::detail {
namespace {

using Kind = GlobalReduction::Kind;

/// What the first argument names: a sense, or else a species.
struct Group {
  const Sense* sense = nullptr;
  int species = 0;
};

Group group_of(const Call& call, bool senses, bool species) {
  Context& context = call.context;
  const Expr& name = call.written(0);
  const AgentValues* const agent = call.scope.agent;
  const std::string_view wanted = !species ? "sense" : senses && agent != nullptr ? "sense or species" : "species";
  if (name.kind == Expr::Kind::generator)
    refuse(name, fmt::format("'{}' takes no generator. Use sum, mean, min, max, any, all, argmin or argmax.",
                             call.expr.text));
  if (name.kind != Expr::Kind::name) {
    refuse(name, fmt::format("expected the name of a {} here.{}", wanted,
                             call.size() == 1 ? "" : " It comes first, and the formula second."));
  }
  std::vector<std::string> known;
  if (senses && agent != nullptr) {
    if (const Sense* const sense = sense_in(call, 0)) return {sense};
    for (const SenseSpec& sense : context.spec.species[agent->species].senses) known.push_back(sense.name.text);
  }
  if (const auto found = context.symbols.species_named(name.text)) {
    if (!species) {
      refuse(
          name,
          fmt::format("'{0}' is a species, where a sense is needed. Define one, as in sense.seen = {{ of = \"{0}\" }}.",
                      name.text));
    }
    if (call.scope.before_agents) refuse(call.expr, "this is needed before there are agents. Use a parameter.");
    return {nullptr, *found};
  }
  if (species) {
    for (const SpeciesSpec& each : context.spec.species) known.push_back(each.name.text);
  }
  refuse(name, fmt::format("there is no {} '{}'.{}", wanted, name.text, hint_among(name.text, known)));
}

/// A rule that has set a variable might be expected to see it inside an aggregate too.
void warn_of_earlier_values(const Call& call, const Typed& term) {
  Context& context = call.context;
  const ColumnValues& changed = call.scope.agent->changed;
  std::vector<Ref> parts;
  std::uint64_t read = 0;
  for (int axis = 0; axis < term.width(); ++axis) {
    parts.push_back(term.parts[axis].ref);
    read |= context.build.facts(term.parts[axis]).own_columns;
  }
  const auto may_be_read = [&](const auto& entry) { return (read >> entry.first.number() % 64 & 1U) != 0; };
  if (std::none_of(changed.lower_bound(column::first_variable), changed.end(), may_be_read)) return;
  for (const Ref ref : context.ir.graph.reachable(parts)) {
    const ColumnId column(context.ir.graph[ref].tag);
    if (context.ir.graph[ref].op != Op::own || column < column::first_variable || !changed.contains(column)) continue;
    const auto variable =
        std::ranges::upper_bound(context.symbols.schema.variables, column, {}, &Schema::Variable::column) - 1;
    const Expr* outermost = &call.expr;
    for (const CallFrame* frame = call.scope.frame; frame != nullptr; frame = frame->caller) outermost = frame->call;
    return context.warn(
        *outermost, fmt::format("inside an aggregate, '{}' has the value with which the turn began, and not the one "
                                "that a rule has set since. Use it outside the aggregate, or set it later.",
                                variable->name));
  }
}

/// Gives `of_member(inner)`, where `inner` is the call as it stands for each member of the group.
template <class OfMember>
Typed for_each_member(const Call& call, const Group& group, const OfMember& of_member) {
  AgentValues start_of_turn{group.sense != nullptr ? call.scope.agent->species : group.species};
  Scope inner = call.scope;
  inner.agent = &start_of_turn;
  inner.may_draw_again = false;
  Neighbour neighbour;
  if (group.sense != nullptr) {
    start_of_turn.member_serial = call.scope.agent->member_serial;
    neighbour = group.sense->neighbour;
    neighbour.enclosing = call.scope.other;
    inner.other = &neighbour;
  } else {
    start_of_turn.member_serial = ++call.context.last_serial;
    inner.other = nullptr;
    inner.for_each_sibling = false;
    inner.event.reset();
  }
  const Typed term = of_member(Call{call.context, call.expr, inner});
  if (group.sense != nullptr) warn_of_earlier_values(call, term);
  return term;
}

/// The second argument, as a number or a vector for each member of the group, or over a species as a list of those.
Typed term_for(const Call& call, const Group& group) {
  return for_each_member(call, group, [&](const Call& inner) {
    const Typed term = group.sense != nullptr ? vector_if_it_fits(call.context, inner.value(1)) : inner.value(1);
    const bool is_list = term.type == Type::list && term.list->info.type != Type::agent && group.sense == nullptr;
    return term.type == Type::vector || is_list ? term : typed(as_number(term, inner.written(1)));
  });
}

/// The second argument, as a mask.
Scalar condition_for(const Call& call, const Group& group) {
  const auto condition = [](const Call& inner) { return truth(as_condition(inner.value(1), inner.written(1))); };
  return for_each_member(call, group, condition).scalar();
}

/// The result of one pass over a group, as the terms of a second pass read it. Inside another aggregate, it may differ
/// for each pair of that one.
Scalar for_second_pass(Scalar result) {
  return result.graph->is_of_pair(result.ref) ? apply(Op::enclosing, result) : result;
}

/// The member of a sense with the highest lot is the one that chance picks.
Scalar lot_for(const Call& call, const Group& group) {
  return apply(Op::lot, for_second_pass(draw(call, 0)), group.sense->neighbour.agent.scalar());
}

Scalar count_of(const Call& call, const Group& group) {
  return group.sense != nullptr ? aggregate(call.context, *group.sense, Combine::sum, call.context.build.number(1))
                                : global_reduction(call.context, Kind::count, group.species).scalar();
}

Scalar count_passing(const Call& call, const Group& group, Scalar mask) {
  return group.sense != nullptr
             ? aggregate(call.context, *group.sense, Combine::sum, mask)
             : global_reduction(call.context, Kind::sum, group.species, typed(mask), {}, call.expr).scalar();
}

/// Of the members that pass the condition, if the call has one.
Scalar counted(const Call& call) {
  if (const std::optional<Scalar> links = count_of_links(call)) return *links;
  const Group group = group_of(call, true, true);
  return call.size() == 1 ? count_of(call, group) : count_passing(call, group, condition_for(call, group));
}

Typed all_pass(const Call& call) {
  const Group group = group_of(call, true, true);
  return truth(opposite(count_passing(call, group, opposite(condition_for(call, group)))));
}

template <Kind What>
Typed total(const Call& call) {
  const Group group = group_of(call, true, true);
  Typed term = term_for(call, group);
  if (group.sense == nullptr) return global_reduction(call.context, What, group.species, term, {}, call.expr);
  term.parts = each_axis(
      term.width(), [&](int axis) { return aggregate(call.context, *group.sense, Combine::sum, term.parts[axis]); });
  if (What == Kind::mean) term.parts = share(term.parts, count_of(call, group));
  return term;
}

/// Of the whole group, not of a sample. The mean comes first, in a pass of its own, as a sum of plain squares would
/// lose a small spread about a large mean.
Typed standard_deviation(const Call& call) {
  const Group group = group_of(call, true, true);
  const auto mean_of = [&](Scalar each) {
    if (group.sense == nullptr)
      return global_reduction(call.context, Kind::mean, group.species, typed(each), {}, call.expr).scalar();
    return apply(Op::share, aggregate(call.context, *group.sense, Combine::sum, each), count_of(call, group));
  };
  const Scalar term = as_number(term_for(call, group), call.written(1));
  const Scalar deviation = term - for_second_pass(mean_of(term));
  // The deviations' own mean is what rounding left in the mean. Taking it out makes the spread of equal values exactly
  // 0.
  const Scalar rounding = mean_of(deviation);
  return typed(root(greatest(mean_of(deviation * deviation) - rounding * rounding, 0)));
}

template <Kind What>
Typed extreme(const Call& call) {
  const Group group = group_of(call, true, true);
  const Scalar term = as_number(term_for(call, group), call.written(1));
  const Scalar found =
      group.sense != nullptr
          ? aggregate(call.context, *group.sense, What == Kind::lowest ? Combine::lowest : Combine::highest, term)
          : global_reduction(call.context, What, group.species, typed(term), {}, call.expr).scalar();
  return typed(call.size() == 3 ? select(count_of(call, group), found, call.number(2)) : found);
}

Typed best_of(const Call& call, const Sense& sense, Scalar merit) {
  return agent_with_handle(call.context, aggregate(call.context, sense, Combine::best, merit),
                           sense.neighbour.agent.may_be);
}

Typed nearest(const Call& call) {
  Sense sense = *group_of(call, true, false).sense;
  // With no radius to bound it, a search for the one nearest is far cheaper than a look at all.
  if (sense.radius.is(range::endless) && !sense.nearest) sense.nearest = call.context.build.number(1);
  return best_of(call, sense, -sense.neighbour.squared_distance);
}

Typed best(const Call& call) {
  const Group group = group_of(call, true, false);
  // Minus infinity marks a neighbour that does not count.
  return best_of(call, *group.sense, greatest(as_number(term_for(call, group), call.written(1)), -range::most));
}

Typed one_member(const Call& call) {
  const Group group = group_of(call, true, false);
  return best_of(call, *group.sense, lot_for(call, group));
}

/// One pass finds the highest merit, and a second draws lots among those who have it.
Typed one_best(const Call& call) {
  const Group group = group_of(call, true, false);
  const Scalar merit = as_number(term_for(call, group), call.written(1));
  const Scalar top = for_second_pass(aggregate(call.context, *group.sense, Combine::highest, merit));
  const Scalar lot = lot_for(call, group);
  return best_of(call, *group.sense, select(equal(merit, top), lot, neutral_of(Combine::best)));
}

/// The third argument of `quantile`.
Scalar quantile_level(const Call& call) {
  const Scalar q = call.number(2);
  if (q.graph->is_of_loop(q.ref))
    refuse(call.written(2), "q cannot change from pass to pass. Write each quantile out.");
  if (!call.context.ir.graph.is_uniform(q.ref))
    refuse(call.written(2), "q must be the same for all agents. Use a number or a parameter.");
  const auto blamed = std::make_shared<Formula>(*call.scope.formula);
  blamed->key = "the quantile's q in " + blamed->key;
  return call.context.build.require(q, {0, 1, "from 0 to 1"}, blamed);
}

/// A reduction that ranks the members of a species. With no third argument, a quantile is the median.
template <Kind What>
Typed of_ranks(const Call& call) {
  const Group group = group_of(call, false, true);
  const Scalar term = as_number(term_for(call, group), call.written(1));
  std::optional<Scalar> q;
  if (What == Kind::quantile) q = call.size() == 3 ? quantile_level(call) : call.context.build.number(0.5);
  return global_reduction(call.context, What, group.species, typed(term), q, call.expr);
}

template <Kind What>
Typed of_species(const Call& call) {
  return global_reduction(call.context, What, group_of(call, false, true).species);
}

template <Kind What>
Typed of_groups(const Call& call) {
  const int species = group_of(call, false, true).species;
  const Scalar link_distance = call.number(1);
  if (link_distance.graph->is_of_loop(link_distance.ref))
    refuse(call.written(1), "the link distance cannot change from pass to pass. Write each call out.");
  if (!call.context.ir.graph.is_uniform(link_distance.ref)) {
    refuse(call.written(1), "the link distance must be the same for all agents. Use a number or a parameter.");
  }
  return group_reduction(call.context, What, species,
                         call.context.build.require(link_distance, range::not_negative, call.scope.formula));
}

}  // namespace

const Sense* sense_in(const Call& call, std::size_t index) {
  Context& context = call.context;
  const Expr& name = call.written(index);
  const AgentValues* const agent = call.scope.agent;
  if (agent == nullptr || name.kind != Expr::Kind::name) return nullptr;
  const auto found = context.symbols.find(agent->species, Symbol::Kind::sense, name.text);
  if (!found) return nullptr;
  if (agent->newborn) refuse(name, "an agent senses nothing as it starts. Do this in a rule.");
  context.ir.remarks.read_names.emplace(agent->species, name.text);
  return &lower_sense(context, agent->species, context.spec.species[agent->species].senses[*found]);
}

void for_each_neighbour(const Call& call, const Sense& sense, const std::function<Typed(const Call&)>& of_neighbour) {
  for_each_member(call, {&sense}, of_neighbour);
}

std::span<const Function> group_functions() {
  constexpr bool over_members = true;
  static constexpr auto functions = std::to_array<Function>({
      {"count(sense, condition?)",
       "How many members a sense or a species has, or how many pass; also how many links of a kind there are.",
       Gives::number, [](const Call& call) { return typed(counted(call)); }, over_members},
      {"any(sense, condition?)", "Whether a sense or a species has a member, or one that passes.", Gives::truth,
       [](const Call& call) { return truth(counted(call) > 0); }, over_members},
      {"all(sense, condition)", "Whether every member of a sense or a species passes.", Gives::truth, all_pass,
       over_members},
      {"sum(sense, formula)", "The total of a number or a vector over a sense or a species.", Gives::like_formula,
       total<Kind::sum>, over_members},
      {"mean(sense, formula)", "The mean of a number or a vector over a sense or a species; zero if it is empty.",
       Gives::like_formula, total<Kind::mean>, over_members},
      {"sd(sense, formula)", "The standard deviation of a number over a sense or a species, dividing by the count.",
       Gives::number, standard_deviation, over_members},
      {"lowest(sense, formula, otherwise?)",
       "The least value over a sense or a species; if it is empty, otherwise or inf.", Gives::number,
       extreme<Kind::lowest>, over_members},
      {"highest(sense, formula, otherwise?)",
       "The greatest value over a sense or a species; if it is empty, otherwise or -inf.", Gives::number,
       extreme<Kind::highest>, over_members},
      {"nearest(sense)", "The nearest neighbour in the sense, or nobody.", Gives::agent, nearest},
      {"best(sense, formula)",
       "The neighbour for which the formula is highest; of several, the one with the lowest id.", Gives::agent, best,
       over_members},
      {"one_of(sense)", "Any neighbour in the sense, each as likely; or nobody.", Gives::agent, one_member},
      {"one_best(sense, formula)", "The neighbour for which the formula is highest; of several, each is as likely.",
       Gives::agent, one_best, over_members},
      {"median(species, formula)", "The middle value of the formula over a species.", Gives::number,
       of_ranks<Kind::quantile>, over_members},
      {"quantile(species, formula, q)", "The value at q of the way through the ranks, where q is from 0 to 1.",
       Gives::number, of_ranks<Kind::quantile>, over_members},
      {"gini(species, formula)",
       "The Gini coefficient: 0 when all values are equal, and near 1 when one agent has everything.", Gives::number,
       of_ranks<Kind::gini>, over_members},
      {"centroid(species)", "The mean position of a species; a circular mean across wrapped edges.", Gives::vector,
       of_species<Kind::centroid>},
      {"polarization(species)", "The length of the mean heading: 1 when all head one way.", Gives::number,
       of_species<Kind::polarization>},
      {"milling(species)", "How much a species turns about its centroid: 1 when all circle one way.", Gives::number,
       of_species<Kind::milling>},
      {"nearest_distance(species)", "The mean distance to the nearest agent of the same species.", Gives::number,
       of_species<Kind::nearest_distance>},
      {"extent(species)", "The root mean square distance from the centroid.", Gives::number, of_species<Kind::extent>},
      {"groups(species, link_distance)",
       "How many groups there are, when any two agents within that distance are in the same one.", Gives::number,
       of_groups<Kind::groups>},
      {"largest_group(species, link_distance)",
       "How many agents the largest group has, when any two within that distance are in the same one.", Gives::number,
       of_groups<Kind::largest_group>},
  });
  return functions;
}

}  // namespace covey::detail
