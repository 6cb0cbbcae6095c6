#include "compiler/aggregates.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "compiler/expressions.h"
#include "compiler/lists.h"

namespace covey::detail {
namespace {

/// `domain` is that of the job which computes `argument`.
Typed reduction_of(Context& context, GlobalReduction::Kind kind, int species, const std::optional<Typed>& argument,
                   Domain domain, std::optional<Scalar> q = {}) {
  std::vector<Ref> terms;
  for (int axis = 0; argument && axis < argument->width(); ++axis) terms.push_back(argument->parts[axis].ref);
  if (q) terms.push_back(q->ref);
  const auto [entry, added] = context.reductions.try_emplace({kind, species, terms});
  if (!added) return entry->second;

  Model& model = context.ir.model;
  GlobalReduction reduction{kind, species, {}, GlobalId(model.global_count())};
  if (argument) {
    const JobId job = context.build.new_job(fmt::format("argument of reduction{}", model.reductions.size()), domain);
    reduction.argument = {job, context.build.output(job, context.build.check_indices(job, *argument))};
    if (argument->type == Type::list) reduction.list_size = argument->list->size;
    if (q) reduction.argument->q = context.build.output(job, *q);
  }
  model.reductions.add(reduction);
  const auto part = [&](int axis) { return context.build.global(reduction.result + axis, ValueKind::real); };
  if (reduction.list_size > 0) {
    ListInfo info = argument->list->info;
    if (info.type == Type::truth && kind != GlobalReduction::Kind::held) info.type = Type::number;
    // A copy, since a list in the heap is trusted to hold no NaN.
    const Scalar once = context.build.leaf(Op::counter, CounterTag{.passes = 1}.tag(), ValueKind::index);
    const LoopTag copies{Fold::collect, static_cast<std::uint32_t>(reduction.list_size)};
    const Ref copy = context.ir.graph.loop(copies, once.ref, std::array{part(0).ref})[0];
    return entry->second = list_at(context, context.build.term(copy), std::move(info));
  }
  const bool is_vector = kind == GlobalReduction::Kind::centroid || (argument && argument->type == Type::vector);
  return entry->second = is_vector ? typed(each_axis(context.dimensions, part)) : typed(part(0));
}

/// The counter of the innermost loop on whose passes a value rests, if any.
std::optional<Scalar> innermost_counter(Context& context, const Typed& value) {
  const Graph& graph = context.ir.graph;
  const auto loops_of = [&](Ref ref) { return graph[ref].depends & depends::on_any_loop; };
  Ref ref = value.scalar().ref;
  for (int axis = 1; axis < value.width(); ++axis)
    ref = loops_of(value.parts[axis].ref) > loops_of(ref) ? value.parts[axis].ref : ref;
  const unsigned innermost = std::bit_floor(loops_of(ref));
  return innermost != 0 ? std::optional(context.build.term(graph.counter_of(ref, innermost))) : std::nullopt;
}

/// Has a job leave a list of pairs. Gives the aggregate, which as an output is computed though no formula reads it.
std::pair<ListId, Scalar> listing(Context& context, JobId job, const Sense& over, Scalar guard, Combine how,
                                  Scalar term) {
  Sense narrowed = over;
  narrowed.radius = select(guard, over.radius, Aggregate::no_search);
  const Scalar result = aggregate(context, narrowed, how, term);
  context.build.output(job, result);
  return {context.ir.aggregates[AggregateId(context.ir.graph[result.ref].tag)].list, result};
}

}  // namespace

Neighbour any_neighbour(Context& context, const std::vector<int>& species) {
  IrBuilder& build = context.build;
  Typed agent{Type::agent,
              {{build.column(Op::other, column::id)}, 1},
              build.leaf(Op::other_handle, 0, ValueKind::index),
              {},
              Typed::Who::other};
  for (const int each : species) agent.may_be.set(each);
  return {agent, each_axis(context.dimensions, [&](int axis) { return build.leaf(Op::offset, axis, ValueKind::real); }),
          build.leaf(Op::squared_distance, 0, ValueKind::real), ++context.last_serial};
}

const Sense& lower_sense(Context& context, int species, const SenseSpec& written) {
  if (const auto found = context.senses.find(&written); found != context.senses.end()) return found->second;
  IrBuilder& build = context.build;
  AgentValues start_of_turn{species};
  Scope scope{.agent = &start_of_turn};
  const auto setting = [&](const FormulaPtr& formula, double otherwise) {
    if (!formula) return build.number(otherwise);
    const Expansion::Level level(context.expansion, *formula, written.name);
    return build.require(lower_number(context, formula, scope), range::not_negative, formula);
  };
  Sense sense{
      written.name.text,
      written.of,
      written.self,
      written.cells ? apply(Op::floor, setting(written.cells, 0) + 0.5) : setting(written.radius, range::endless),
      setting(written.view_degrees, 360),
      build.number(1)};
  if (written.cells) sense.pattern = written.pattern;
  if (written.nearest) sense.nearest = apply(Op::floor, setting(written.nearest, 0) + 0.5);
  sense.neighbour = any_neighbour(context, written.of);
  sense.neighbour.finding = {written.among, written.link, written.walls};
  Typed& other = sense.neighbour.agent;
  other.may_be[any_wall] = written.walls;
  other.parts.parts[0] = id_with_walls(other, other.scalar());
  if ((written.among == Neighbours::voronoi || written.among == Neighbours::visible) &&
      context.spec.species[species].random_order) {
    refuse(
        written.name.span,
        fmt::format("a sense with '{}' needs all agents to act together. Remove order = \"random\", or use 'nearest'.",
                    written.among == Neighbours::voronoi ? "voronoi" : "visible"));
  }
  const Vector& offset = sense.neighbour.offset;

  if (written.view_degrees) {
    // The margin keeps a neighbour that is exactly on the cone's side, such as abeam at 180 degrees, in view.
    const Scalar least_cosine = apply(Op::cos, least(sense.view_degrees, 360) * (std::numbers::pi / 360)) - 1e-14;
    sense.passes =
        dot(build.columns(Op::own, column::heading), offset) >= least_cosine * root(sense.neighbour.squared_distance);
  }
  if (std::ranges::any_of(context.spec.obstacles, &ObstacleSpec::opaque) && !is_by_links(written.among)) {
    const Vector from = build.columns(Op::own, column::position);
    sense.passes =
        sense.passes & build.call({Service::in_sight}, {ValueKind::mask},
                                  {from[0], from[1], from[2], offset[0], offset[1], offset[2], is_wall(other)})[0];
  }
  if (written.where) {
    const Expansion::Level level(context.expansion, *written.where, written.name);
    scope.other = &sense.neighbour;
    sense.passes = both(sense.passes, lower_condition(context, written.where, scope));
  }
  return context.senses[&written] = std::move(sense);
}

Scalar aggregate(Context& context, const Sense& over, Combine how, Scalar term) {
  Ir& ir = context.ir;
  IrBuilder& build = context.build;
  // The k nearest are chosen among those that pass, so they need a filter. Otherwise the term carries the test.
  const Scalar filter = over.nearest ? over.passes : build.number(1);
  if (!over.nearest) term = select(over.passes, term, neutral_of(how));
  const Aggregate kind{over.of, over.self, over.nearest.has_value(), how, {}, over.pattern, over.neighbour.finding};
  const AggregateId id = leaves_list(how) ? ir.aggregates.add(kind) : ir.aggregates.find_or_add(kind);
  if (leaves_list(how)) ir.aggregates[id].list = ListId(ir.list_count++);
  const Ref ref =
      ir.graph.declare(Op::aggregate, id.number(), how == Combine::best ? ValueKind::index : ValueKind::real,
                       {term.ref, over.radius.ref, over.nearest.value_or(build.number(0)).ref, filter.ref});
  ir.senses[ref].insert(over.name);
  return build.term(ref);
}

ListId list_neighbours(Context& context, JobId job, const Sense& over, Scalar guard, const FormulaPtr& where) {
  const auto [list, count] = listing(context, job, over, guard, Combine::list, opposite(is_wall(over.neighbour.agent)));
  if (where) context.build.check(job, typed(count), range::number, where);
  return list;
}

ListId list_with_walls(Context& context, JobId job, const Sense& over) {
  return listing(context, job, over, context.build.number(1), Combine::list, context.build.number(1)).first;
}

ListId list_values(Context& context, JobId job, const Sense& over, Scalar guard, Scalar value,
                   const FormulaPtr& formula) {
  const Scalar finite =
      select(apply(Op::within, value, -range::most, range::most), value, std::numeric_limits<double>::quiet_NaN());
  const auto [list, highest] = listing(context, job, over, guard, Combine::values,
                                       select(is_wall(over.neighbour.agent), neutral_of(Combine::values), finite));
  context.build.check(job, typed(highest), range::number, formula);
  return list;
}

// Inside a loop, each member gives a list with a value for each pass, and the passes read their items of the result.
Typed global_reduction(Context& context, GlobalReduction::Kind kind, int species, const std::optional<Typed>& of_member,
                       std::optional<Scalar> q, const Expr& at) {
  const std::optional<Scalar> counter = of_member ? innermost_counter(context, *of_member) : std::nullopt;
  if (!counter) return reduction_of(context, kind, species, of_member, Domain::of(species), q);
  if (CounterTag::from(context.ir.graph[counter->ref].tag).passes == 0) {
    Typed unread = *of_member;
    unread.parts = zero_like(unread.parts);
    return unread;
  }
  const Typed all = global_reduction(context, kind, species, collected(context, *counter, *of_member, at), q, at);
  return item_at(context, all, *counter, {});
}

Typed held_value(Context& context, const Typed& value) {
  bool is_uniform = true;
  for (int axis = 0; axis < value.width(); ++axis) is_uniform &= context.ir.graph.is_uniform(value.parts[axis].ref);
  if (is_uniform || !context.spec.grid) return value;
  const Typed held = reduction_of(context, GlobalReduction::Kind::held, *context.spec.grid, value, Domain::world());
  return value.type == Type::truth ? truth(differ(held.scalar(), 0)) : held;
}

Typed group_reduction(Context& context, GlobalReduction::Kind kind, int species, Scalar link_distance) {
  return reduction_of(context, kind, species, typed(link_distance), Domain::world());
}

}  // namespace covey::detail
