#include <fmt/format.h>

#include "base/text.h"
#include "model/functions.h"

// Functions over the neighbours in a sense, or over a whole species.
namespace covey::detail {
namespace {

using Reduce = Scan::Reduce;
using Kind = Survey::Kind;

/// What the first argument names: a sense, or else a species.
struct Group {
  const Sense* sense = nullptr;
  int species = -1;
};

Group group_of(const Call& call, bool senses, bool species) {
  Compiler& compiler = call.compiler;
  const Expr& name = call.written(0);
  const Moment* const moment = call.scope.moment;
  const std::string_view wanted = !species ? "sense" : senses && moment != nullptr ? "sense or species" : "species";
  if (name.kind != Expr::Kind::name) {
    refuse(name, fmt::format("expected the name of a {} here.{}", wanted,
                             call.size() == 1 ? "" : " It comes first, and the formula second."));
  }
  std::vector<std::string> known;
  if (senses && moment != nullptr) {
    for (const SenseSpec& sense : compiler.spec.species[moment->species].senses) {
      known.push_back(sense.name.text);
      if (sense.name.text != name.text) continue;
      if (moment->newborn) refuse(name, "an agent senses nothing as it starts. Do this in a rule.");
      compiler.note_read(moment->species, name.text);
      return {&compiler.sense(moment->species, sense)};
    }
  }
  if (const int found = compiler.species_named(name.text); found >= 0) {
    if (!species) {
      refuse(
          name,
          fmt::format("'{0}' is a species, where a sense is needed. Define one, as in sense.seen = {{ of = \"{0}\" }}.",
                      name.text));
    }
    if (call.scope.before_agents) refuse(call.expr, "this is needed before there are agents. Use a parameter.");
    return {nullptr, found};
  }
  for (const SpeciesSpec& each : species ? std::span(compiler.spec.species) : std::span<const SpeciesSpec>())
    known.push_back(each.name.text);
  refuse(name, fmt::format("there is no {} '{}'.{}", wanted, name.text, hint_among(name.text, known)));
}

/// A rule that has set a variable might be expected to see it inside an aggregate too.
void warn_of_earlier_values(const Call& call, const Typed& term) {
  Compiler& compiler = call.compiler;
  const std::map<int, Scalar>& changed = call.scope.moment->changed;
  std::vector<Ref> parts;
  std::uint64_t read = 0;
  for (int axis = 0; axis < term.width(); ++axis)
    read |= compiler.foresight[parts.emplace_back(term.parts[axis].ref)].own_columns;
  const auto may_be_read = [&](const auto& entry) { return (read >> entry.first % 64 & 1U) != 0; };
  if (std::none_of(changed.lower_bound(column::first_variable), changed.end(), may_be_read)) return;
  for (const Ref ref : compiler.graph.reachable(parts)) {
    const auto column = static_cast<int>(compiler.graph[ref].tag);
    if (compiler.graph[ref].op != Op::own || column < column::first_variable || !changed.contains(column)) continue;
    const auto variable = std::ranges::upper_bound(compiler.model.variables, column, {}, &Variable::column) - 1;
    const Expr* outermost = &call.expr;
    for (const CallFrame* frame = call.scope.frame; frame != nullptr; frame = frame->caller.frame)
      outermost = frame->call;
    return compiler.warn(
        *outermost, fmt::format("inside an aggregate, '{}' has the value with which the turn began, and not the one "
                                "that a rule has set since. Use it outside the aggregate, or set it later.",
                                variable->name));
  }
}

/// The second argument, for each member of the group.
Typed term_for(const Call& call, const Group& group) {
  Moment start_of_turn = Compiler::moment_of(group.sense != nullptr ? call.scope.moment->species : group.species);
  Scope inner = call.scope;
  inner.moment = &start_of_turn;
  inner.may_draw_again = false;
  Neighbour neighbour;
  if (group.sense != nullptr) {
    start_of_turn.survey = call.scope.moment->survey;
    neighbour = group.sense->neighbour;
    neighbour.enclosing = call.scope.other;
    inner.other = &neighbour;
  } else {
    start_of_turn.survey = call.compiler.new_serial();
    inner.other = nullptr;
    inner.event = -1;
  }
  Typed term = call.compiler.lower(call.expr.args[1], inner);
  if (term.type != Type::vector) term = typed(Compiler::as_number(term, call.written(1)));
  if (group.sense != nullptr) warn_of_earlier_values(call, term);
  return term;
}

Scalar count_of(const Call& call, const Group& group) {
  return group.sense != nullptr ? call.compiler.reduce(*group.sense, Reduce::sum, call.compiler.number(1))
                                : call.compiler.survey(Kind::count, group.species, {}, nullptr).scalar();
}

template <Kind What>
Typed total(const Call& call) {
  const Group group = group_of(call, true, true);
  Typed term = term_for(call, group);
  if (group.sense == nullptr) return call.compiler.survey(What, group.species, term, nullptr);
  term.parts = each_axis(term.width(),
                         [&](int axis) { return call.compiler.reduce(*group.sense, Reduce::sum, term.parts[axis]); });
  if (What == Kind::mean) term.parts = share(term.parts, count_of(call, group));
  return term;
}

template <Kind What>
Typed extreme(const Call& call) {
  const Group group = group_of(call, true, true);
  const Scalar term = Compiler::as_number(term_for(call, group), call.written(1));
  const Scalar found =
      group.sense != nullptr
          ? call.compiler.reduce(*group.sense, What == Kind::lowest ? Reduce::lowest : Reduce::highest, term)
          : call.compiler.survey(What, group.species, typed(term), nullptr).scalar();
  return typed(call.size() == 3 ? select(count_of(call, group), found, call.number(2)) : found);
}

Typed best_of(const Call& call, const Sense& sense, Scalar merit) {
  return call.compiler.agent_with_handle(call.compiler.reduce(sense, Reduce::best, merit),
                                         sense.neighbour.agent.may_be);
}

Typed nearest(const Call& call) {
  Sense sense = *group_of(call, true, false).sense;
  // With no radius to bound it, a search for the one nearest is far cheaper than a look at all.
  if (sense.radius.is(range::endless) && !sense.nearest) sense.nearest = call.compiler.number(1);
  return best_of(call, sense, -sense.neighbour.squared_distance);
}

Typed best(const Call& call) {
  const Group group = group_of(call, true, false);
  // Minus infinity marks a neighbour that does not count.
  return best_of(call, *group.sense,
                 greatest(Compiler::as_number(term_for(call, group), call.written(1)), -range::most));
}

template <Kind What>
Typed of_species(const Call& call) {
  const int species = group_of(call, false, true).species;
  std::optional<Typed> link_distance;
  if (call.size() == 2) {
    link_distance = typed(call.number(1));
    if (!call.compiler.graph.is_uniform(link_distance->scalar().ref)) {
      refuse(call.written(1), "the link distance must be the same for all agents. Use a number or a parameter.");
    }
  }
  return call.compiler.survey(What, species, link_distance, call.scope.formula);
}

}  // namespace

std::span<const Function> group_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"count(sense)", [](const Call& call) { return typed(count_of(call, group_of(call, true, true))); }},
      {"sum(sense, formula)", total<Kind::sum>},
      {"mean(sense, formula)", total<Kind::mean>},
      {"lowest(sense, formula, otherwise?)", extreme<Kind::lowest>},
      {"highest(sense, formula, otherwise?)", extreme<Kind::highest>},
      {"nearest(sense)", nearest},
      {"best(sense, formula)", best},
      {"centroid(species)", of_species<Kind::centroid>},
      {"polarization(species)", of_species<Kind::polarization>},
      {"milling(species)", of_species<Kind::milling>},
      {"nearest_distance(species)", of_species<Kind::nearest_distance>},
      {"extent(species)", of_species<Kind::extent>},
      {"groups(species, link_distance)", of_species<Kind::groups>},
      {"largest_group(species, link_distance)", of_species<Kind::largest_group>},
  });
  return functions;
}

}  // namespace covey::detail
