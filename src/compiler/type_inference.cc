#include "compiler/type_inference.h"

#include <algorithm>

#include "compiler/functions.h"

namespace covey::detail {

// A formula that rests on itself counts as a number meanwhile.
TypeInference::Inferred TypeInference::of_definition(const Formula& formula, const Scope& scope) {
  const auto [entry, added] = definitions_.try_emplace({&formula, scope.species, scope.event});
  if (added) entry->second = of(formula.expr, scope);
  return entry->second;
}

TypeInference::Inferred TypeInference::of_first_value(const std::string& variable) {
  for (int species = 0; species < std::ssize(symbols_.spec.species); ++species) {
    if (const auto index = symbols_.find(species, Symbol::Kind::variable, variable))
      return of_definition(*symbols_.spec.species[species].start.vars[*index].formula, {{species}});
  }
  return {};
}

Type TypeInference::of_event(const std::string& name) {
  const auto [entry, added] = events_.try_emplace(name, Type::number);
  if (!added) return entry->second;
  for (const bool passed_on : {false, true}) {
    for (int species = 0; species < std::ssize(symbols_.spec.species); ++species) {
      for (const RuleSpec& rule : symbols_.spec.species[species].rules) {
        for (const SendSpec& send : rule.send) {
          if (send.event.text != name || !send.value) continue;
          if (needs_.of(send.value->expr, {species}).event != passed_on) continue;
          const Type type = of(send.value->expr, {{species}, passed_on && rule.event ? &*rule.event : nullptr}).outer();
          return entry->second = type == Type::truth ? Type::number : type == Type::list ? Type::vector : type;
        }
      }
    }
  }
  return Type::number;
}

TypeInference::Inferred TypeInference::of_name(const Expr& expr, const Scope& scope) {
  const Spec& spec = symbols_.spec;
  const Symbol symbol = symbols_.resolve(expr.text, scope.names());
  switch (symbol.kind) {
    case Symbol::Kind::argument:
      // Inside an aggregate over a species, an argument is about each member.
      return of(scope.frame->call->args[symbol.index], {{scope.species, scope.frame->caller}, scope.event});
    case Symbol::Kind::let:
      return of_definition(*spec.species[*scope.species].lets[symbol.index].formula, {{scope.species}, scope.event});
    case Symbol::Kind::parameter:
      return of_definition(*spec.parameters[symbol.index].formula, {});
    case Symbol::Kind::measure:
      return of_definition(*spec.measures[symbol.index].formula, {});
    case Symbol::Kind::built_in:
      return {built_in_values()[symbol.index].type};
    case Symbol::Kind::variable:
    case Symbol::Kind::field:
      return symbols_.variables.contains(expr.text) ? of_first_value(expr.text)
                                                    : Inferred{*symbols_.field_type(expr.text)};
    default:
      return {};
  }
}

TypeInference::Inferred TypeInference::of_field(const Expr& expr, const Scope& scope) {
  const Expr& whole = expr.args[0];
  if (whole.kind == Expr::Kind::name && whole.text == "event" && needs_.of(whole, scope).event) {
    if (expr.text == "sender") return {Type::agent};
    return {scope.event != nullptr ? of_event(scope.event->text) : Type::number};
  }
  if (symbols_.names_link(whole, scope.names())) return {symbols_.link_variable_type(expr.text)};
  // A variable may be called x, y or z, as a vector's parts are.
  if (!symbols_.variables.contains(expr.text)) return {symbols_.field_type(expr.text).value_or(Type::number)};
  return of(whole, scope).outer() == Type::agent ? of_first_value(expr.text) : Inferred{};
}

std::optional<TypeInference::Inferred> TypeInference::of_call_on_items(const Expr& call, const Scope& scope) {
  if (call.args.size() != 1) return {};
  const Expr& given = call.args[0];
  const bool is_generator = given.kind == Expr::Kind::generator;
  if (call.text == "argmin" || call.text == "argmax")
    return Inferred{is_generator && needs_.is_sense(given.args[1], scope) ? Type::agent : Type::number};
  if (call.text != "sum" && call.text != "mean") return {};
  const Inferred item = is_generator ? of_pass(given, scope) : of(given, scope).inner();
  return Inferred{item.type == Type::vector || item.lists > 0 ? Type::vector : Type::number};
}

TypeInference::Inferred TypeInference::of_call(const Expr& call, const Scope& scope) {
  if (const FunctionSpec* const function = symbols_.function_named(call.text, scope.names())) {
    if (call.args.size() != function->arguments.size()) return {};
    const CallFrame frame{function, &call, scope.frame, scope.species};
    return of(function->formula->expr, {{scope.species, &frame}, scope.event});
  }
  const Function* const function = built_in_function(call.text);
  if (function == nullptr) return {};
  if (const std::optional<Inferred> combined = of_call_on_items(call, scope)) return *combined;
  if (function->gives == Gives::numbers) return {Type::number, 1};
  if (const auto fixed = function->fixed_type(symbols_.schema.dimensions)) return {*fixed};
  if (call.args.size() < 2) return {};
  if (function->gives == Gives::like_variable)
    return {of_variable(written_as(call.args[0], scope.frame).text) == Type::vector ? Type::vector : Type::number};
  Scope member = scope;
  if (const auto species = symbols_.species_named(written_as(call.args[0], scope.frame).text)) member.species = species;
  const Inferred each = of(call.args[1], member);
  // Over a sense, a list can only stand for a vector.
  if (each.lists > 0 && needs_.is_sense(call.args[0], scope)) return {Type::vector};
  return {each.type == Type::vector ? Type::vector : Type::number, each.lists};
}

TypeInference::Inferred TypeInference::of_literal(const Expr& literal, const Scope& scope) {
  std::optional<Inferred> item;
  bool all_scalars = true;
  for (const Expr& arg : literal.args) {
    const Inferred next = of(arg, scope);
    all_scalars &= next.outer() == Type::number || next.outer() == Type::truth;
    if (!item) item = next;
    if (item->type == Type::truth && next.type != Type::truth) item->type = Type::number;
  }
  if (all_scalars && std::ssize(literal.args) == symbols_.schema.dimensions) return {Type::vector};
  return {item.value_or(Inferred{}).type, item.value_or(Inferred{}).lists + 1};
}

TypeInference::Inferred TypeInference::of_pass(const Expr& loop, const Scope& scope) {
  const Inferred variable =
      needs_.is_sense(loop.args[1], scope) ? Inferred{Type::agent} : of(loop.args[1], scope).inner();
  loop_variables_.push_back({loop.text, scope.frame, variable});
  const Inferred item = of(loop.args[0], scope);
  loop_variables_.pop_back();
  return item;
}

TypeInference::Inferred TypeInference::common(const Expr& a, const Expr& b, const Scope& scope) {
  Inferred first = of(a, scope);
  if (first.type == Type::truth && of(b, scope).type != Type::truth) first.type = Type::number;
  return first;
}

TypeInference::Inferred TypeInference::of(const Expr& expr, const Scope& scope) {
  const Expansion::Level level(expansion_, expr);
  const auto is_truth = [&](const Expr& arg) { return of(arg, scope).outer() == Type::truth; };
  // In arithmetic, a list can only stand for a vector.
  const auto has_parts = [&](const Expr& arg) {
    const Type type = of(arg, scope).outer();
    return type == Type::vector || type == Type::list;
  };
  switch (expr.kind) {
    case Expr::Kind::number:
    case Expr::Kind::generator:
      return {};
    case Expr::Kind::truth:
    case Expr::Kind::comparison:
      return {Type::truth};
    case Expr::Kind::vector:
      return of_literal(expr, scope);
    case Expr::Kind::name:
      return of_name(expr, scope);
    case Expr::Kind::field:
      return of_field(expr, scope);
    case Expr::Kind::call:
      return of_call(expr, scope);
    case Expr::Kind::unary:
    case Expr::Kind::arithmetic:
      if (expr.kind == Expr::Kind::unary && expr.text == "not") return {Type::truth};
      return {std::ranges::any_of(expr.args, has_parts) ? Type::vector : Type::number};
    case Expr::Kind::logic:
      return {std::ranges::all_of(expr.args, is_truth) ? Type::truth : Type::number};
    case Expr::Kind::conditional:
      return common(expr.args[0], expr.args[2], scope);
    case Expr::Kind::item:
      return of(expr.args[0], scope).inner();
    case Expr::Kind::comprehension: {
      const Inferred item = of_pass(expr, scope);
      return {item.type, item.lists + 1};
    }
    case Expr::Kind::loop_variable:
      return std::find_if(loop_variables_.rbegin(), loop_variables_.rend(),
                          [&](const LoopVariable& each) { return each.name == expr.text && each.frame == scope.frame; })
          ->type;
  }
  return {};
}

}  // namespace covey::detail
