#include "compiler/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "base/invariant.h"
#include "base/text.h"
#include "compiler/agents.h"
#include "compiler/aggregates.h"
#include "compiler/expressions.h"
#include "compiler/foreign_words.h"
#include "compiler/functions.h"
#include "compiler/lists.h"

namespace covey::detail {
namespace {

// An argument is worked out where it is used, so inside an aggregate it shows the start of the turn. Its `other` is the
// caller's; only where the caller has none is it the function's.
Typed lower_argument(Context& context, const Expr& name, const Scope& scope, std::size_t index) {
  const Expr& written = scope.frame->call->args[index];
  const Scope& caller = *scope.caller;
  Scope outer = caller;
  if (scope.agent != nullptr) outer.agent = scope.agent;
  if (caller.other == nullptr && context.needs.of(written, outer.for_analysis()).pair) outer.other = scope.other;
  const Typed value = lower(context, written, outer);
  const auto of_agent = [&](Scalar part) {
    return part.graph != nullptr && context.build.facts(part).own_columns != 0;
  };
  if (caller.agent != nullptr && caller.agent->member_serial != outer.agent->member_serial &&
      std::ranges::any_of(value.parts.parts, of_agent)) {
    context.warn(
        written,
        fmt::format(
            "'{}' uses this as '{}' over a whole species, where it is each member's own and not the caller's. To "
            "compare with the caller's, use a sense.",
            scope.frame->function->name.text, name.text));
  }
  if (caller.other == nullptr) return value;
  const auto of_pair = [](Scalar part) { return part.graph != nullptr && part.graph->is_of_pair(part.ref); };
  const Neighbour* inner = scope.other;
  while (inner != nullptr && inner != caller.other) inner = inner->enclosing;
  if (inner == nullptr && (of_pair(value.handle) || std::ranges::any_of(value.parts.parts, of_pair))) {
    refuse(written,
           fmt::format("this is about one neighbour, and '{}' would use it over a whole species. Use a sense there.",
                       scope.frame->function->name.text));
  }
  return carried_inward(context.ir.graph, value, written, scope.other, caller.other);
}

bool holds_agents(const Typed& value) { return (value.list ? value.list->info.type : value.type) == Type::agent; }

void require_agent(const Context& context, const Expr& name, const Scope& scope) {
  if (scope.agent != nullptr) return;
  refuse(name, fmt::format("'{0}' belongs to an agent, and this formula is about the world. Use {1}.", name.text,
                           scope.before_agents ? "a parameter"
                                               : "mean(" + context.spec.species[0].name.text + ", " + name.text + ")"));
}

Typed lower_built_in(Context& context, const BuiltInValue& value, const Expr& name, const Scope& scope) {
  IrBuilder& build = context.build;
  if (value.of_pair && scope.other == nullptr) {
    const bool has_function = value.which == BuiltInName::offset || value.which == BuiltInName::distance;
    refuse(name,
           fmt::format("'{0}' is known only in a formula about a pair, such as sum(sense, {0}...) or a 'where'.{1}",
                       name.text, has_function ? " Did you mean " + name.text + "_to(...)?" : ""));
  }
  switch (value.which) {
    case BuiltInName::pi:
      return typed(build.number(std::numbers::pi));
    case BuiltInName::inf:
      return typed(build.number(range::endless));
    case BuiltInName::dt:
      context.ir.remarks.reads_dt = true;
      return typed(time_step(context));
    case BuiltInName::step:
      return typed(build.global(global::step, ValueKind::index));
    case BuiltInName::time:
      return typed(build.global(global::time, ValueKind::real));
    case BuiltInName::center:
      return typed(world_center(context));
    case BuiltInName::self:
      require_agent(context, name, scope);
      return self_of(context, scope);
    case BuiltInName::nobody:
      return no_agent(context);
    case BuiltInName::other:
      return scope.other->agent;
    case BuiltInName::offset:
      return typed(scope.other->offset);
    case BuiltInName::distance:
      return typed(root(scope.other->squared_distance));
    case BuiltInName::toward:
      return typed(toward_other(context, scope, name));
    case BuiltInName::world_size:
      return typed(world_size(context));
    case BuiltInName::settled:
      if (!context.ends_setup) refuse(name, "'settled' is known only in the 'until' of an entry of run.setup");
      return truth(build.global(global::settled, ValueKind::mask));
  }
  return {};
}

[[noreturn]] void refuse_unknown(const Symbols& symbols, const Expr& name, const Scope& scope) {
  const std::string& text = name.text;
  if (text == "event") refuse(name, "'event' is known only in a rule, as event.sender or event.value");
  if (text == "link" && !symbols.spec.links.empty())
    refuse(name, "'link' is not a value. Read one of its variables, as in link.weight.");
  const bool is_function = symbols.function_named(text, scope.names()) != nullptr || built_in_function(text) != nullptr;
  const bool is_state = std::ranges::any_of(symbols.spec.species, [&](const SpeciesSpec& species) {
    return std::ranges::any_of(species.states, [&](const StateSpec& state) { return state.is_called(text); });
  });
  const std::string hint = is_state      ? " To test for that state, write in_state(" + text + ")."
                           : is_function ? " To call that function, write " + text + "(...)."
                                         : advice_on_word(text, symbols.names_in(scope.names()));
  refuse(name, fmt::format("there is no name '{}'.{}", text, hint.empty() ? " Define it in [parameters]." : hint));
}

}  // namespace

Typed carried_inward(const Graph& graph, Typed value, const Expr& written, const Neighbour* inner,
                     const Neighbour* outer) {
  const auto carry = [&](Scalar& part) {
    if (part.graph == nullptr || !graph.is_of_pair(part.ref)) return;
    for (const Neighbour* each = inner; each != outer; each = each->enclosing) {
      part = apply(Op::enclosing, part);
      value.who = Typed::Who::anyone;
      if (value.list) value.list = std::make_shared<const ListForm>(ListForm{value.list->info, value.list->size});
      if ((graph[part.ref].depends & depends::on_any_enclosing) >= depends::on_enclosing << limits::inner_aggregates) {
        refuse(written, fmt::format("this is passed through more aggregates inside one another than the limit of {}",
                                    limits::inner_aggregates));
      }
    }
  };
  std::ranges::for_each(value.parts.parts, carry);
  carry(value.handle);
  return value;
}

Typed lower_name(Context& context, const Expr& name, const Scope& scope) {
  const std::string& text = name.text;
  const Symbol symbol = context.symbols.resolve(text, scope.names());
  switch (symbol.kind) {
    case Symbol::Kind::argument:
      return lower_argument(context, name, scope, symbol.index);
    case Symbol::Kind::let:
      context.ir.remarks.read_names.emplace(scope.agent->species, text);
      return lower_let(context, context.spec.species[scope.agent->species].lets[symbol.index], scope);
    case Symbol::Kind::variable:
    case Symbol::Kind::field:
      require_agent(context, name, scope);
      return field_of(context, self_of(context, scope), text, scope, name);
    case Symbol::Kind::parameter:
      return lower_parameter(context, symbol.index);
    case Symbol::Kind::measure:
      if (!scope.before_agents) return held_value(context, lower_measure(context, symbol.index));
      refuse(name,
             fmt::format("'{}' is a measure, and this is needed before there are agents. Use a parameter.", text));
    case Symbol::Kind::built_in:
      return lower_built_in(context, built_in_values()[symbol.index], name, scope);
    case Symbol::Kind::sense:
      refuse(name, fmt::format("'{0}' is a sense, not a value. Use count({0}), nearest({0}) or mean({0}, ...).", text));
    case Symbol::Kind::species:
      refuse(name, fmt::format("'{0}' is a species, not a value. Use count({0}), or a sense with of = \"{0}\".", text));
    case Symbol::Kind::link:
      refuse(name, fmt::format("'{0}' is a kind of link, not a value. Use count({0}), linked({0}, agent), or a sense "
                               "with link = \"{0}\".",
                               text));
    case Symbol::Kind::unknown:
      break;
  }
  refuse_unknown(context.symbols, name, scope);
}

Typed lower_definition(Context& context, const FormulaPtr& formula, const Name& name, const Scope& scope) {
  const auto key = std::tuple(formula.get(), scope.agent != nullptr ? scope.agent->serial : -1,
                              scope.other != nullptr ? scope.other->serial : -1, scope.event, scope.raised.ref,
                              scope.may_draw_again);
  if (const auto found = context.definitions.find(key); found != context.definitions.end()) return found->second;
  const Expansion::Level level(context.expansion, *formula, name);
  return context.definitions[key] = lower(context, formula, scope);
}

Typed lower_let(Context& context, const Definition& let, const Scope& scope) {
  // Only a let that is about a pair is drawn anew for each pair.
  Scope inner{.agent = scope.agent, .may_draw_again = scope.may_draw_again};
  const NeedsAnalysis::Needs needs = context.needs.of(let.formula->expr, inner.for_analysis());
  if (needs.pair) inner.other = scope.other;
  if (needs.event) {
    inner.event = scope.event;
    inner.raised = scope.raised;
  }
  return lower_definition(context, let.formula, let.name, inner);
}

Typed lower_parameter(Context& context, std::size_t index) {
  const ParameterSpec& written = context.spec.parameters[index];
  const Typed value =
      lower_definition(context, written.formula, written.name,
                       {.before_agents = true, .before_obstacles = context.symbols.shapes_obstacles[index]});
  if (holds_agents(value))
    refuse(written.formula->expr, "a parameter is a number, a truth value or a vector, or a list of those");
  if (value.type == Type::list) {
    ListInfo& form = context.ir.model.schema.parameters[index].list = value.list->info;
    form.name = written.name.text;
  }
  invariant(value.type == context.symbols.schema.parameters[index].type, "a parameter has the type that bind inferred");
  Typed set = value;
  for (int axis = 0; axis < value.width(); ++axis)
    set.parts.parts[axis] = context.build.global(global::of_parameter(index) + axis, kind_of(value.type));
  return chosen(apply(Op::is_nan, set.scalar()), value, set);
}

Typed lower_measure(Context& context, std::size_t index) {
  const Definition& written = context.spec.measures[index];
  const Typed value = lower_definition(context, written.formula, written.name, {});
  if (holds_agents(value))
    refuse(written.formula->expr, "a measure is a number, a truth value or a vector, or a list of those");
  return value;
}

Typed lower_defined_call(Context& context, const FunctionSpec& function, const Expr& call, const Scope& scope) {
  if (call.args.size() != function.arguments.size()) {
    refuse(call, fmt::format("'{0}' takes {1} argument{2}, not {3}. Write {0}({4}).", call.text,
                             function.arguments.size(), function.arguments.size() == 1 ? "" : "s", call.args.size(),
                             fmt::join(function.arguments, ", ")));
  }
  context.ir.remarks.called_functions.insert(function.name.text);
  const CallFrame frame{&function, &call, scope.frame, scope.species()};
  Scope inner = scope;
  inner.frame = &frame;
  inner.caller = &scope;
  inner.site = site_within(scope.site, call.text, call.ordinal);
  try {
    return lower(context, function.formula->expr, inner);
  } catch (const InputError& error) {
    // A mistake that shows inside a steering rule is in the user's call of it.
    if (!function.built_in || !scope.names().sees_scenario() ||
        error.location().file != function.name.span.source->name)
      throw;
    refuse(call, fmt::format("in {}({}): {}", call.text, fmt::join(function.arguments, ", "), error.cause()));
  }
}

std::vector<Scalar> hearing(Context& context, EventId event) {
  const ValueKind value = kind_of(context.symbols.schema.events[event].type);
  return context.build.call({Service::hear, event.number()}, {ValueKind::mask, ValueKind::index, value, value, value});
}

Typed lower_event_part(Context& context, const Expr& expr, const Scope& scope) {
  if (!scope.event)
    refuse(expr, "'event' is known only in a rule that has the key 'event'. Add one, as in event = \"Alarm\".");
  if (expr.text != "sender" && expr.text != "value") {
    refuse(expr, fmt::format("an event has no '{}'. It has event.sender and event.value.", expr.text));
  }
  Schema::Event& event = context.ir.model.schema.events[*scope.event];
  event.read = true;
  const std::vector<Scalar> heard = hearing(context, *scope.event);
  if (expr.text == "sender") return chosen(scope.raised, self_of(context, scope), agent_with_id(context, heard[1]));
  if (event.type == Type::agent) return agent_with_id(context, select(and_not(heard[0], scope.raised), heard[2], -1));
  return {event.type, each_axis(context.symbols.schema.width(event.type),
                                [&](int axis) { return select(scope.raised, 0, heard[2 + axis]); })};
}

Scalar time_step(Context& context) {
  const FormulaPtr& dt = context.spec.dt;
  return dt ? as_number(lower_definition(context, dt, {"dt"}, world_shape_scope()), dt->expr) : context.build.number(1);
}

Vector world_size(Context& context) {
  const FormulaPtr& formula = context.spec.size;
  const Typed size =
      formula ? vector_if_it_fits(context, lower_definition(context, formula, {"world.size"}, world_shape_scope()))
              : typed(context.build.number(100));
  if (size.type == Type::vector) return size.parts;
  return each_axis(context.dimensions, [&](int) { return formula ? as_number(size, formula->expr) : size.scalar(); });
}

Vector world_center(Context& context) {
  if (!Geometry{.shape = context.spec.shape}.bounded()) return context.build.zero_vector();
  return world_size(context) / context.build.number(2);
}

}  // namespace covey::detail
