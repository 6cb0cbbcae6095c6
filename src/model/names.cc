#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "base/text.h"
#include "model/compiler.h"
#include "model/foreign_words.h"

namespace covey::detail {
namespace {

constexpr unsigned of_pair = 1, of_event = 2;

template <class Named>
const Named* find_named(const std::vector<Named>& list, std::string_view name) {
  const auto found = std::ranges::find_if(list, [&](const Named& entry) { return entry.name.text == name; });
  return found != list.end() ? &*found : nullptr;
}

bool is_pair_name(std::string_view name) {
  return name == "other" || name == "offset" || name == "distance" || name == "toward";
}

std::optional<std::size_t> argument_named(const std::string& name, const Scope& scope) {
  if (scope.frame == nullptr) return {};
  const std::vector<std::string>& arguments = scope.frame->function->arguments;
  const auto found = std::ranges::find(arguments, name);
  return found != arguments.end() ? std::optional<std::size_t>(found - arguments.begin()) : std::nullopt;
}

/// A scenario's own names do not reach into the steering rules.
bool sees_scenario(const Scope& scope) { return scope.frame == nullptr || !scope.frame->function->built_in; }

}  // namespace

Typed Compiler::once(const FormulaPtr& formula, const Name& name, const Scope& scope) {
  const auto key = std::tuple(formula.get(), scope.moment != nullptr ? scope.moment->serial : -1,
                              scope.other != nullptr ? scope.other->serial : -1, scope.event, scope.raised.ref,
                              scope.may_draw_again);
  if (const auto found = lowered_.find(key); found != lowered_.end()) return found->second;
  const Descent descent(*this, *formula, name);
  return lowered_[key] = lower(formula, scope);
}

Typed Compiler::parameter(std::size_t index) {
  const ParameterSpec& written = spec.parameters[index];
  Typed value = once(written.formula, written.name, {.before_agents = true, .draws_once = true});
  if (value.type == Type::agent) refuse(written.formula->expr, "a parameter is a number, a truth value or a vector");
  Typed set = value;
  for (int axis = 0; axis < value.width(); ++axis)
    set.parts.parts[axis] = leaf(Op::global, model.parameter_slots[index] + axis);
  return chosen(apply(Op::is_nan, set.scalar()), value, set);
}

Typed Compiler::measure(std::size_t index) {
  const Definition& written = spec.measures[index];
  const Typed value = once(written.formula, written.name, {});
  if (value.type == Type::agent) refuse(written.formula->expr, "a measure is a number, a truth value or a vector");
  return value;
}

Scalar Compiler::dt() {
  if (!spec.dt) return number(1);
  return as_number(once(spec.dt, {"dt"}, {.before_agents = true, .draws_once = true}), spec.dt->expr);
}

Vector Compiler::world_size() {
  const Typed size =
      spec.size ? once(spec.size, {"world.size"}, {.before_agents = true, .draws_once = true}) : typed(number(100));
  if (size.type == Type::vector) return size.parts;
  return each_axis(model.dimensions, [&](int) { return spec.size ? as_number(size, spec.size->expr) : size.scalar(); });
}

Vector Compiler::center() { return Geometry{.shape = spec.shape}.bounded() ? world_size() / number(2) : zero_vector(); }

Typed Compiler::let(const Definition& definition, const Scope& scope) {
  // Only a let that is about a pair is drawn anew for each pair.
  Scope inner{.moment = scope.moment, .may_draw_again = scope.may_draw_again};
  if (needs_pair(definition.formula->expr, inner)) inner.other = scope.other;
  if (needs_event(definition.formula->expr, inner)) {
    inner.event = scope.event;
    inner.raised = scope.raised;
  }
  return once(definition.formula, definition.name, inner);
}

/// Carries a value about the caller's neighbour into the aggregates that have been entered since the call.
Typed Compiler::from_enclosing_pair(Typed value, const Expr& written, const Scope& caller, const Scope& scope) {
  const auto carry = [&](Scalar& part) {
    if (part.graph == nullptr || !graph.is_of_pair(part.ref)) return;
    for (const Neighbour* inner = scope.other; inner != caller.other; inner = inner->enclosing) {
      if (inner == nullptr) {
        refuse(
            written,
            fmt::format("this is about one neighbour, and '{}' would use it over a whole species. Use a sense there.",
                        scope.frame->function->name.text));
      }
      part = apply(Op::enclosing, part);
      value.who = Typed::Who::anyone;
      if (graph[part.ref].depends >= depends::on_enclosing << limits::inner_aggregates) {
        refuse(written, fmt::format("this is passed through more aggregates inside one another than the limit of {}",
                                    limits::inner_aggregates));
      }
    }
  };
  std::ranges::for_each(value.parts.parts, carry);
  carry(value.handle);
  return value;
}

// An argument is worked out where it is used, so inside an aggregate it shows the start of the turn. Its `other` is the
// caller's; only where the caller has none is it the function's.
Typed Compiler::argument(const Expr& expr, const Scope& scope, std::size_t index) {
  const Expr& written = scope.frame->call->args[index];
  const Scope& caller = scope.frame->caller;
  Scope outer = caller;
  if (scope.moment != nullptr) outer.moment = scope.moment;
  if (caller.other == nullptr && needs_pair(written, outer)) outer.other = scope.other;
  const Typed value = lower(written, outer);
  const auto of_agent = [&](Scalar part) { return part.graph != nullptr && foresight[part.ref].own_columns != 0; };
  if (caller.moment != nullptr && caller.moment->survey != outer.moment->survey &&
      std::ranges::any_of(value.parts.parts, of_agent)) {
    warn(written,
         fmt::format(
             "'{}' uses this as '{}' over a whole species, where it is each member's own and not the caller's. To "
             "compare with the caller's, use a sense.",
             scope.frame->function->name.text, expr.text));
  }
  return caller.other != nullptr ? from_enclosing_pair(value, written, caller, scope) : value;
}

std::pair<const Expr*, const Scope*> Compiler::written(const Expr& expr, const Scope& scope) {
  const auto index = expr.kind == Expr::Kind::name ? argument_named(expr.text, scope) : std::nullopt;
  return index ? written(scope.frame->call->args[*index], scope.frame->caller) : std::pair(&expr, &scope);
}

unsigned Compiler::needs(const Expr& expr, const Scope& scope) {
  const Descent descent(*this, expr);
  const auto of_formula = [&](const FormulaPtr& formula, const Scope& inner) {
    const auto [entry, added] =
        needs_.try_emplace({formula.get(), scope.moment != nullptr ? scope.moment->species : -1}, 0);
    if (added) entry->second = needs(formula->expr, inner);
    return entry->second;
  };
  if (expr.kind == Expr::Kind::name) {
    if (const auto index = argument_named(expr.text, scope)) {
      return scope.frame->call != nullptr ? needs(scope.frame->call->args[*index], scope.frame->caller) : 0;
    }
    if (is_pair_name(expr.text)) return of_pair;
    if (scope.moment == nullptr || !sees_scenario(scope)) return 0;
    if (const auto* let = find_named(spec.species[scope.moment->species].lets, expr.text)) {
      return of_formula(let->formula, {.moment = scope.moment});
    }
    const bool hidden = find_named(spec.parameters, expr.text) != nullptr ||
                        find_named(spec.measures, expr.text) != nullptr ||
                        has_variable(scope.moment->species, expr.text);
    return expr.text == "event" && !hidden ? of_event : 0;
  }
  unsigned found = 0;
  for (const Expr& arg : expr.args) found |= needs(arg, scope);
  if (expr.kind != Expr::Kind::call) return found;
  if (const FunctionSpec* function = function_named(expr.text, scope)) {
    const CallFrame frame{function};
    return found | of_formula(function->formula, {.moment = scope.moment, .frame = &frame});
  }
  constexpr std::array<std::string_view, 5> aggregates = {"sum", "mean", "lowest", "highest", "best"};
  if (std::ranges::count(aggregates, expr.text) == 0) return found;
  return (found & ~of_pair) | (expr.args.size() > 2 ? needs(expr.args[2], scope) : 0);
}

int Compiler::species_named(std::string_view name) const {
  const SpeciesSpec* found = find_named(spec.species, name);
  return found != nullptr ? static_cast<int>(found - spec.species.data()) : -1;
}

int Compiler::event_named(const std::string& name) {
  const auto index = std::ranges::find(model.events, name, &EventPlan::name) - model.events.begin();
  if (std::cmp_equal(index, model.events.size())) model.events.push_back({name});
  return static_cast<int>(index);
}

// The first value that is not passed on from another event fixes the type.
Type Compiler::event_type(int event) {
  if (!typed_events_.insert(event).second) return model.events[event].type;
  const std::string name = model.events[event].name;
  for (const bool passed_on : {false, true}) {
    for (const SpeciesSpec& species : spec.species) {
      Moment moment = moment_of(species_named(species.name.text));
      for (const RuleSpec& rule : species.rules) {
        for (const SendSpec& send : rule.send) {
          if (send.event.text != name || !send.value) continue;
          const Scope scope{
              .moment = &moment, .event = rule.event ? event_named(rule.event->text) : -1, .raised = number(0)};
          if (needs_event(send.value->expr, scope) != passed_on) continue;
          const auto waiting = std::exchange(under_way_, {});
          const Type type = lower(send.value, scope).type;
          under_way_ = waiting;
          return model.events[event].type = type == Type::truth ? Type::number : type;
        }
      }
    }
  }
  return Type::number;
}

Typed Compiler::event_part(const Expr& expr, const Scope& scope) {
  if (scope.event < 0)
    refuse(expr, "'event' is known only in a rule that has the key 'event'. Add one, as in event = \"Alarm\".");
  if (expr.text != "sender" && expr.text != "value") {
    refuse(expr, fmt::format("an event has no '{}'. It has event.sender and event.value.", expr.text));
  }
  model.events[scope.event].read = true;
  const std::vector<Scalar> heard = request(Service::hear, scope.event, 5);
  if (expr.text == "sender") return chosen(scope.raised, self(scope), agent_with_id(heard[1]));
  const Type type = event_type(scope.event);
  if (type == Type::agent) return agent_with_id(select(both(heard[0], opposite(scope.raised)), heard[2], -1));
  const Vector value = each_axis(model.width(type), [&](int axis) { return select(scope.raised, 0, heard[2 + axis]); });
  return {type, value};
}

const FunctionSpec* Compiler::function_named(const std::string& name, const Scope& scope) const {
  const FunctionSpec* own = sees_scenario(scope) ? find_named(spec.functions, name) : nullptr;
  return own != nullptr ? own : find_named(steering_functions(), name);
}

Typed Compiler::call_defined(const FunctionSpec& function, const Expr& call, const Scope& scope) {
  if (call.args.size() != function.arguments.size()) {
    refuse(call, fmt::format("'{0}' takes {1} argument{2}, not {3}. Write {0}({4}).", call.text,
                             function.arguments.size(), function.arguments.size() == 1 ? "" : "s", call.args.size(),
                             fmt::join(function.arguments, ", ")));
  }
  note_read(-1, function.name.text + "()");
  const CallFrame frame{&function, &call, scope};
  Scope inner = scope;
  inner.frame = &frame;
  inner.site = site_within(scope.site, call.text, call.ordinal);
  try {
    return lower(function.formula->expr, inner);
  } catch (const InputError& error) {
    if (!function.built_in || !sees_scenario(scope) || error.location().file != function.name.span.source->name) throw;
    refuse(call, fmt::format("in {}({}): {}", call.text, fmt::join(function.arguments, ", "), error.cause()));
  }
}

std::optional<Typed> Compiler::scenario_name(const Expr& expr, const Scope& scope) {
  const std::string& text = expr.text;
  if (scope.moment != nullptr) {
    const SpeciesSpec& species = spec.species[scope.moment->species];
    if (const auto* definition = find_named(species.lets, text)) {
      note_read(scope.moment->species, text);
      return let(*definition, scope);
    }
    if (has_variable(scope.moment->species, text)) return field(self(scope), text, scope, expr);
    if (find_named(species.senses, text) != nullptr) {
      refuse(expr, fmt::format("'{0}' is a sense, not a value. Use count({0}), nearest({0}) or mean({0}, ...).", text));
    }
  }
  if (const auto* found = find_named(spec.parameters, text)) return parameter(found - spec.parameters.data());
  if (const auto* found = find_named(spec.measures, text)) {
    if (!scope.before_agents) return measure(found - spec.measures.data());
    refuse(expr, fmt::format("'{}' is a measure, and this is needed before there are agents. Use a parameter.", text));
  }
  if (species_named(text) >= 0) {
    refuse(expr, fmt::format("'{0}' is a species, not a value. Use count({0}), or a sense with of = \"{0}\".", text));
  }
  return {};
}

std::optional<Typed> Compiler::built_in_name(const Expr& expr, const Scope& scope) {
  const std::string& text = expr.text;
  if (text == "pi") return typed(number(std::numbers::pi));
  if (text == "inf") return typed(number(range::endless));
  if (text == "dt") {
    reads_dt = true;
    return typed(dt());
  }
  if (text == "step") return typed(leaf(Op::global, global::step));
  if (text == "time") return typed(leaf(Op::global, global::time));
  if (text == "center") return typed(center());
  if (text == "nobody") return nobody_value();
  if (is_pair_name(text)) {
    if (scope.other == nullptr) {
      refuse(expr,
             fmt::format("'{0}' is known only in a formula about a pair, such as sum(sense, {0}...) or a 'where'.{1}",
                         text, text == "other" || text == "toward" ? "" : " Did you mean " + text + "_to(...)?"));
    }
    if (text == "other") return scope.other->agent;
    if (text == "distance") return typed(root(scope.other->squared_distance));
    return typed(text == "offset" ? scope.other->offset : toward(scope, expr));
  }
  const bool of_agent = text == "self" || std::ranges::count(field_names(), text) > 0 ||
                        std::ranges::any_of(spec.species, [&](const SpeciesSpec& species) {
                          return find_named(species.start.vars, text) != nullptr;
                        });
  if (!of_agent) return {};
  if (scope.moment == nullptr) {
    refuse(expr,
           fmt::format("'{0}' belongs to an agent, and this formula is about the world. Use {1}.", text,
                       scope.before_agents ? "a parameter" : "mean(" + spec.species[0].name.text + ", " + text + ")"));
  }
  return text == "self" ? self(scope) : field(self(scope), text, scope, expr);
}

std::vector<std::string> Compiler::names_in(const Scope& scope) const {
  std::vector<std::string> known;
  const auto add = [&](const auto& list) {
    for (const auto& entry : list) known.push_back(entry.name.text);
  };
  if (scope.frame != nullptr) known = scope.frame->function->arguments;
  add(spec.parameters);
  add(spec.measures);
  if (scope.moment != nullptr) {
    const SpeciesSpec& species = spec.species[scope.moment->species];
    add(species.lets);
    add(species.start.vars);
    add(species.senses);
    known.insert(known.end(), field_names().begin(), field_names().end());
  }
  known.insert(known.end(), {"pi", "dt", "step", "time", "center", "true", "false", "self", "nobody", "other", "offset",
                             "distance", "toward"});
  return known;
}

Typed Compiler::name(const Expr& expr, const Scope& scope) {
  if (const auto index = argument_named(expr.text, scope)) return argument(expr, scope, *index);
  if (auto value = sees_scenario(scope) ? scenario_name(expr, scope) : std::nullopt) return *value;
  if (auto value = built_in_name(expr, scope)) return *value;
  if (expr.text == "event") refuse(expr, "'event' is known only in a rule, as event.sender or event.value");
  const bool is_function =
      function_named(expr.text, scope) != nullptr || std::ranges::count(built_in_function_names(), expr.text) > 0;
  const bool is_state = std::ranges::any_of(spec.species, [&](const SpeciesSpec& species) {
    return std::ranges::any_of(species.states, [&](const StateSpec& state) { return state.is_called(expr.text); });
  });
  const std::string hint = is_state      ? " To test for that state, write in_state(" + expr.text + ")."
                           : is_function ? " To call that function, write " + expr.text + "(...)."
                                         : advice_on_word(expr.text, names_in(scope));
  refuse(expr, fmt::format("there is no name '{}'.{}", expr.text, hint.empty() ? " Define it in [parameters]." : hint));
}

}  // namespace covey::detail
