#include "compiler/generators.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/text.h"
#include "compiler/aggregates.h"
#include "compiler/group_functions.h"
#include "compiler/lists.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

/// The numbers of a `range`, or the items of a list.
struct Sequence {
  std::size_t length = 0;
  /// Absent for a range.
  std::optional<Typed> list;
  double first = 0, step = 1;

  /// The range's number, or the index in the list.
  Scalar key(Scalar pass) const { return pass * step + first; }
};

/// An argument of `range`, which must stay as it is for the whole run.
double bound_of(const Call& call, std::size_t index) {
  IrBuilder& build = call.context.build;
  const Scalar bound = call.number(index);
  const Expr& written = call.written(index);
  const StaticFacts facts = build.facts(bound);
  if (!facts.value) {
    refuse(written,
           "a loop's length must be known when the scenario loads. Use a number, a parameter or len(list), and "
           "leave passes out with 'if'.");
  }
  if (facts.scheduled)
    refuse(written, "a loop's length cannot change during a run, and an [[at]] entry sets this parameter");
  const double value = *facts.value;
  if (!(std::abs(value) < 0x1p52) || value != std::floor(value))
    refuse(written, fmt::format("range takes whole numbers, and this is {}", number_text(value)));
  if (!call.context.ir.graph.constant_value(bound.ref) && call.context.lengths.insert(bound.ref).second) {
    const Formula blamed{written, "a bound of a range in " + call.scope.formula->key};
    build.check(
        call.context.ir.model.settings.job, typed(bound),
        {value, value, "as it was at the start, since a length cannot change during a run. Start again to change it"},
        std::make_shared<const Formula>(blamed));
  }
  return value;
}

Sequence range_of(const Call& call) {
  if (call.size() < 1 || call.size() > 3) refuse(call.expr, "write range(n), range(from, to) or range(from, to, step)");
  const double first = call.size() > 1 ? bound_of(call, 0) : 0;
  const double end = bound_of(call, call.size() > 1 ? 1 : 0);
  const double step = call.size() > 2 ? bound_of(call, 2) : 1;
  if (step == 0) refuse(call.written(2), "a range's step cannot be zero");
  return {static_cast<std::size_t>(std::max(std::ceil((end - first) / step), 0.0)), {}, first, step};
}

Sequence sequence_of(Context& context, const Expr& source, const Scope& scope) {
  if (source.kind == Expr::Kind::call && source.text == "range" &&
      context.symbols.function_named("range", scope.names()) == nullptr)
    return range_of({context, source, scope});
  const Expr& written = written_as(source, scope.frame);
  const Symbol::Kind named = written.kind == Expr::Kind::name
                                 ? context.symbols.resolve(written.text, {scope.species()}).kind
                                 : Symbol::Kind::unknown;
  if (named == Symbol::Kind::sense)
    refuse(written, "a list has a fixed length, and a sense has not. Give the generator to sum, min, any or the like.");
  if (named == Symbol::Kind::species) {
    refuse(written,
           fmt::format("a loop goes through a range, a list or a sense, and '{0}' is a species. Write sum({0}, ...), "
                       "or define a sense with of = \"{0}\".",
                       written.text));
  }
  const Typed list = lower(context, source, scope);
  if (list.is_scalar())
    refuse(written, "this is a number, where a list is needed. To count up to it, write range(...).");
  return {length_of(list, written), list};
}

/// The loop of `written` over a sequence, with no value yet.
Loop loop_over(Context& context, const Sequence& sequence, const Expr& written, const Scope& scope) {
  std::uint32_t level = 0;
  auto passes = static_cast<double>(sequence.length);
  for (const Loop* outer = scope.loop; outer != nullptr; outer = outer->outer) {
    if (!outer->counter) continue;
    ++level;
    passes *= std::max(CounterTag::from(context.ir.graph[outer->counter->ref].tag).passes, 1U);
  }
  if (level >= limits::loop_nesting)
    refuse(written, fmt::format("loops are nested deeper than the limit of {}", limits::loop_nesting));
  if (passes > limits::loop_passes) {
    refuse(written, fmt::format("this makes {} passes{}, more than the limit of {}", number_text(passes),
                                level > 0 ? " with the loops around it" : "", limits::loop_passes));
  }
  const CounterTag tag{level, static_cast<std::uint32_t>(sequence.length),
                       static_cast<std::uint32_t>(site_within(scope.site, "", written.begin))};
  const Scalar counter = context.build.leaf(Op::counter, tag.tag(), ValueKind::index);
  return {written.text,
          scope.frame,
          sequence.list ? item_at(context, *sequence.list, counter, scope) : typed(sequence.key(counter)),
          scope.other,
          scope.member_serial(),
          counter,
          scope.loop};
}

/// What one pass gives, and the mask of the passes that count.
struct Pass {
  Typed item;
  Scalar counts;
};

Pass pass_of(Context& context, const Expr& written, const Loop& loop, Scope scope) {
  scope.loop = &loop;
  const Typed item = lower(context, written.args[0], scope);
  return {item, written.args.size() < 3 ? context.build.number(1)
                                        : as_condition(lower(context, written.args[2], scope), written.args[2])};
}

/// The passes of a loop over anything, and the ways to combine them.
struct Passes {
  const Context& context;
  Pass pass;
  /// Where the item is written.
  const Expr& item;
  std::function<Vector(Fold, const Vector&)> fold;
  /// Gives the key of the first pass with the highest merit.
  std::function<Typed(Scalar)> best;

  Scalar number() const { return as_number(pass.item, item); }
  Scalar fold_one(Fold how, Scalar term) const { return fold(how, {{term}, 1})[0]; }
};

Typed sum_of(const Passes& passes) {
  Typed sum = vector_if_it_fits(passes.context, passes.pass.item);
  if (sum.type != Type::vector) sum = typed(passes.number());
  sum.parts = passes.fold(Fold::sum, select(passes.pass.counts, sum.parts, zero_like(sum.parts)));
  return sum;
}

Typed mean_of(const Passes& passes) {
  Typed mean = sum_of(passes);
  const Scalar count = passes.fold_one(Fold::sum, passes.pass.counts);
  mean.parts = each_axis(mean.width(), [&](int axis) { return apply(Op::share, mean.parts[axis], count); });
  return mean;
}

template <Fold How>
Typed extreme_of(const Passes& passes) {
  const double none = How == Fold::lowest ? range::endless : -range::endless;
  return typed(passes.fold_one(How, select(passes.pass.counts, passes.number(), none)));
}

Typed any_of(const Passes& passes) {
  return truth(passes.fold_one(Fold::sum, both(passes.pass.counts, as_condition(passes.pass.item, passes.item))) > 0);
}

Typed all_of(const Passes& passes) {
  const Scalar fails = both(passes.pass.counts, opposite(as_condition(passes.pass.item, passes.item)));
  return truth(opposite(passes.fold_one(Fold::sum, fails)));
}

/// Minus infinity marks a pass that does not count.
template <bool Lowest>
Typed key_of_extreme(const Passes& passes) {
  const Scalar merit = greatest(Lowest ? -passes.number() : passes.number(), -range::most);
  return passes.best(select(passes.pass.counts, merit, -range::endless));
}

using Combiner = Typed (*)(const Passes&);

struct Combining {
  Generator generator;
  Combiner combine;
};

constexpr auto combinings = std::to_array<Combining>({
    {{"sum", "The total of e over a range, a list or a sense."}, sum_of},
    {{"mean", "The mean of e over a range, a list or a sense."}, mean_of},
    {{"min", "The least e over a range, a list or a sense."}, extreme_of<Fold::lowest>},
    {{"max", "The greatest e over a range, a list or a sense."}, extreme_of<Fold::highest>},
    {{"any", "Whether e holds for some item of a range, a list or a sense."}, any_of},
    {{"all", "Whether e holds for every item of a range, a list or a sense."}, all_of},
    {{"argmin", "The range's number, the list's index or the neighbour with the least e."}, key_of_extreme<true>},
    {{"argmax", "The range's number, the list's index or the neighbour with the greatest e."}, key_of_extreme<false>},
});

Combiner combiner_named(std::string_view name) {
  for (const Combining& each : combinings) {
    if (each.generator.name == name) return each.combine;
  }
  return nullptr;
}

Typed over_sequence(Context& context, Combiner combine, const Sequence& sequence, Scalar counter, const Pass& pass,
                    const Expr& item) {
  const auto fold = [&](Fold how, const Vector& parts) {
    std::vector<Ref> terms;
    for (int axis = 0; axis < parts.dimensions; ++axis) terms.push_back(parts[axis].ref);
    const std::vector<Ref> results = context.ir.graph.loop({how}, counter.ref, terms);
    return each_axis(parts.dimensions, [&](int axis) { return context.build.term(results[axis]); });
  };
  return combine({context, pass, item, fold, [&](Scalar merit) {
                    return typed(sequence.key(fold(Fold::best, {{merit}, 1})[0]));
                  }});
}

Typed over_sense(const Call& generator, Combiner combine, const Sense& sense) {
  Context& context = generator.context;
  Pass pass;
  for_each_neighbour(generator, sense, [&](const Call& inner) {
    const Scope& scope = inner.scope;
    const Loop loop{inner.expr.text,       scope.frame, scope.other->agent, scope.other,
                    scope.member_serial(), {},          scope.loop};
    pass = pass_of(context, inner.expr, loop, scope);
    return pass.item;
  });
  const auto fold = [&](Fold how, const Vector& parts) {
    const Combine way = how == Fold::sum ? Combine::sum : how == Fold::lowest ? Combine::lowest : Combine::highest;
    return each_axis(parts.dimensions, [&](int axis) { return aggregate(context, sense, way, parts[axis]); });
  };
  const auto best = [&](Scalar merit) {
    return agent_with_handle(context, aggregate(context, sense, Combine::best, merit), sense.neighbour.agent.may_be);
  };
  return combine({context, pass, generator.expr.args[0], fold, best});
}

/// Whether the argument of a call such as `any(near)` is meant as a sense or a species.
bool names_group(const Call& call) {
  const Expr& written = call.written(0);
  if (written.kind != Expr::Kind::name) return false;
  const Symbol::Kind kind = call.context.symbols.resolve(written.text, {call.scope.species()}).kind;
  return kind == Symbol::Kind::sense || kind == Symbol::Kind::species ||
         (kind == Symbol::Kind::unknown && built_in_function(call.expr.text)->over_members);
}

Typed needs_items(const Call& call) {
  refuse(call.written(0),
         fmt::format("'{0}' takes a list or a generator, as in {0}(w) or {0}(distance for b in near)", call.expr.text));
}

Typed range_as_list(const Call& call) {
  const Sequence sequence = range_of(call);
  const Loop loop = loop_over(call.context, sequence, call.expr, call.scope);
  return collected(call.context, *loop.counter, loop.value, call.expr);
}

}  // namespace

Typed lower_comprehension(Context& context, const Expr& comprehension, const Scope& scope) {
  const Loop loop = loop_over(context, sequence_of(context, comprehension.args[1], scope), comprehension, scope);
  return collected(context, *loop.counter, pass_of(context, comprehension, loop, scope).item, comprehension);
}

Typed lower_loop_variable(Context& context, const Expr& name, const Scope& scope) {
  const Loop* loop = scope.loop;
  while (loop->variable != name.text || loop->frame != scope.frame) loop = loop->outer;
  const auto is_one_agents = [&](Scalar part) { return part.graph != nullptr && !part.graph->is_uniform(part.ref); };
  if (loop->member_serial != scope.member_serial() && std::ranges::any_of(loop->value.parts.parts, is_one_agents)) {
    refuse(name, fmt::format(
                     "'{}' differs from agent to agent, so a formula over a whole species cannot use it. Use a sense.",
                     name.text));
  }
  return carried_inward(context.ir.graph, loop->value, name, scope.other, loop->other);
}

std::vector<Generator> generators() {
  std::vector<Generator> all;
  for (const Combining& each : combinings) all.push_back(each.generator);
  return all;
}

std::optional<Typed> lower_call_on_items(const Call& call) {
  Context& context = call.context;
  const Combiner combine = combiner_named(call.expr.text);
  if (combine == nullptr || call.size() != 1) return {};
  const Expr& given = call.expr.args[0];
  if (given.kind == Expr::Kind::generator) {
    const Call generator{context, given, call.scope};
    if (const Sense* const sense = sense_in(generator, 1)) return over_sense(generator, combine, *sense);
    const Sequence sequence = sequence_of(context, given.args[1], call.scope);
    const Loop loop = loop_over(context, sequence, given, call.scope);
    return over_sequence(context, combine, sequence, *loop.counter, pass_of(context, given, loop, call.scope),
                         given.args[0]);
  }
  if (names_group(call)) return {};
  const Typed list = call.value(0);
  if (list.type != Type::list && list.type != Type::vector) return {};
  const Sequence sequence{length_of(list, given), list};
  const Loop loop = loop_over(context, sequence, call.expr, call.scope);
  return over_sequence(context, combine, sequence, *loop.counter, {loop.value, context.build.number(1)},
                       call.written(0));
}

Scalar for_each_pass(Context& context, Scalar drawn, const Scope& scope) {
  std::vector<Scalar> keys;
  for (const Loop* loop = scope.loop; loop != nullptr; loop = loop->outer) {
    if (loop->counter) {
      keys.push_back(*loop->counter);
    } else if (loop->other != scope.other && loop->member_serial == scope.member_serial()) {
      keys.push_back(
          carried_inward(context.ir.graph, loop->value, scope.formula->expr, scope.other, loop->other).scalar());
    }
  }
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) drawn = apply(Op::lot, drawn, *key);
  return drawn;
}

std::span<const Function> list_functions() {
  static constexpr auto functions = std::to_array<Function>({
      {"len(list)", "The number of items in a list.", Gives::number,
       [](const Call& call) {
         return typed(call.context.build.number(static_cast<double>(length_of(call.value(0), call.written(0)))));
       }},
      {"range(from?, to, step?)",
       "The list of whole numbers from the first (0 by default) up to, but without, the last.", Gives::numbers,
       range_as_list},
      {"argmin(generator)", "The index of the least item of a list or a generator.", Gives::number, needs_items},
      {"argmax(generator)", "The index of the greatest item of a list or a generator.", Gives::number, needs_items},
  });
  return functions;
}

}  // namespace covey::detail
