#include "compiler/expressions.h"

#include <fmt/format.h>

#include "base/text.h"
#include "compiler/call.h"
#include "compiler/foreign_words.h"
#include "compiler/generators.h"
#include "compiler/links.h"
#include "compiler/lists.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

Scalar of_numbers(const std::string& sign, Scalar a, Scalar b) {
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  if (sign == "/") return a / b;
  if (sign == "//") return floor_quotient(a, b);
  return sign == "%" ? apply(Op::modulo, a, b) : power(a, b);
}

Typed combined(const std::string& sign, const Typed& a, const Typed& b, const Expr& at) {
  if (a.is_scalar() && b.is_scalar()) return typed(of_numbers(sign, a.scalar(), b.scalar()));
  const bool vectors = a.type == Type::vector && b.type == Type::vector;
  if (vectors && sign == "+") return typed(a.parts + b.parts);
  if (vectors && sign == "-") return typed(a.parts - b.parts);
  if (a.type == Type::vector && b.is_scalar() && sign == "*") return typed(a.parts * b.scalar());
  if (a.type == Type::vector && b.is_scalar() && sign == "/") return typed(a.parts / b.scalar());
  if (b.type == Type::vector && a.is_scalar() && sign == "*") return typed(b.parts * a.scalar());
  const std::string_view advice =
      a.type == Type::list || b.type == Type::list ? "Work on the items, as in [2 * v for v in w]."
      : a.type == Type::agent || b.type == Type::agent
          ? "Use a field of the agent, such as .position, or offset_to(...)."
      : vectors && sign == "*" ? "Use dot(a, b) or cross(a, b)."
                               : "Use length(v) or v.x for a number, or [x, y] for a vector.";
  refuse(at, fmt::format("'{}' cannot join {} and {}. {}", sign, described(a.type), described(b.type), advice));
}

Scalar compared(const std::string& sign, const Typed& a, const Typed& b, const Expr& at) {
  const bool equality = sign == "==" || sign == "!=";
  if (a.is_scalar() && b.is_scalar()) {
    const Scalar x = a.scalar();
    const Scalar y = b.scalar();
    if (equality) return sign == "==" ? equal(x, y) : differ(x, y);
    return sign == "<" ? x < y : sign == "<=" ? x <= y : sign == ">" ? x > y : x >= y;
  }
  if (a.type == Type::list || b.type == Type::list)
    refuse(at,
           fmt::format("'{}' cannot compare lists. Compare the items, as in all(a[i] == b[i] for i in range(len(a))).",
                       sign));
  if (!equality || a.type != b.type) {
    refuse(at,
           fmt::format("'{}' cannot compare {} and {}. {}", sign, described(a.type), described(b.type),
                       a.type == Type::agent || b.type == Type::agent ? "Compare a field, such as .id."
                                                                      : "Compare length(v), or a part such as v.x."));
  }
  // By handle, so that an agent that has died is nobody.
  Scalar alike = a.type == Type::agent ? equal(a.handle, b.handle) : equal(a.parts[0], b.parts[0]);
  for (int axis = 1; axis < a.width(); ++axis) alike = alike & equal(a.parts[axis], b.parts[axis]);
  return sign == "==" ? alike : opposite(alike);
}

Typed conditional(Context& context, const Expr& expr, const Scope& scope) {
  const Typed a = lower(context, expr.args[0], scope);
  const Scalar condition = as_condition(lower(context, expr.args[1], scope), expr.args[1]);
  const Typed b = lower(context, expr.args[2], scope);
  if (a.is_scalar() && b.is_scalar()) return chosen(condition, a, b);
  if (const std::optional<Typed> alike = in_form_of(context, b, a)) return chosen(condition, a, *alike);
  // A list of truth values, and one of numbers.
  if (const std::optional<Typed> alike = in_form_of(context, a, b); alike && a.type == Type::list)
    return chosen(condition, a,
                  *in_form_of(context, b, list_at(context, a.scalar(), {.lengths = a.list->info.lengths})));
  refuse(expr, fmt::format("this is {} in one case and {} in the other. Give both the same type.", described(a),
                           described(b)));
}

Typed arithmetic(Context& context, const Expr& expr, const Scope& scope) {
  Typed value = vector_if_it_fits(context, lower(context, expr.args[0], scope));
  for (std::size_t index = 1; index < expr.args.size(); ++index) {
    const Expr both_sides{
        .span = expr.span, .begin = expr.begin, .end = index + 1 < expr.args.size() ? expr.args[index].end : expr.end};
    value = combined(expr.operators[index - 1], value,
                     vector_if_it_fits(context, lower(context, expr.args[index], scope)), both_sides);
  }
  return value;
}

Typed comparison(Context& context, const Expr& expr, const Scope& scope) {
  Typed left = vector_if_it_fits(context, lower(context, expr.args[0], scope));
  Scalar all = context.build.number(1);
  for (std::size_t index = 1; index < expr.args.size(); ++index) {
    const Typed right = vector_if_it_fits(context, lower(context, expr.args[index], scope));
    all = both(all, compared(expr.operators[index - 1], left, right, expr));
    left = right;
  }
  return truth(all);
}

Typed member(Context& context, const Expr& expr, const Scope& scope) {
  const Expr& whole = expr.args[0];
  if (whole.kind == Expr::Kind::name && whole.text == "event" && context.needs.of(whole, scope.for_analysis()).event)
    return lower_event_part(context, expr, scope);
  if (context.symbols.names_link(whole, scope.names())) return lower_link_variable(context, expr, scope);
  const Typed value = vector_if_it_fits(context, lower(context, whole, scope));
  Expr at{.span = expr.span, .begin = expr.end - static_cast<std::uint32_t>(expr.text.size()), .end = expr.end};
  if (value.type == Type::vector) {
    const std::size_t axis = std::string_view("xyz").substr(0, context.dimensions).find(expr.text);
    if (expr.text.size() == 1 && axis != std::string_view::npos) return typed(value.parts[static_cast<int>(axis)]);
    refuse(at, fmt::format("a vector has no '{}' here. Its parts are {}.", expr.text,
                           context.dimensions == 2 ? ".x and .y" : ".x, .y and .z"));
  }
  if (value.type != Type::agent) {
    refuse(at, fmt::format("{} has no '{}'. Only vectors and agents have fields.", described(value.type), expr.text));
  }
  if (context.symbols.field_type(expr.text)) return field_of(context, value, expr.text, scope, at);
  std::vector<std::string> known = field_names();
  for (const SpeciesSpec& species : context.spec.species) {
    for (const Definition& variable : species.start.vars) known.push_back(variable.name.text);
    if (std::ranges::any_of(species.lets, [&](const Definition& let) { return let.name.text == expr.text; })) {
      refuse(at, fmt::format("'{}' is a let, which no other agent can read. Keep its value in a variable.", expr.text));
    }
  }
  refuse(at, fmt::format("an agent has no field '{}'.{}", expr.text,
                         expr.text.size() == 1 ? " Use .position." + expr.text + "." : hint_among(expr.text, known)));
}

}  // namespace

Typed as_stored(Context& context, Typed value, Type type, const Expr& expr, const std::string& what) {
  if (type == Type::vector && value.type == Type::list) return typed(as_vector(value, expr, context.dimensions));
  if (value.type != type && (value.type != Type::truth || type != Type::number)) {
    refuse(expr, fmt::format("this is {}, but {} is {}. {}", described(value.type), what, described(type),
                             type == Type::truth ? "Use true, false or a comparison." : "Give both the same type."));
  }
  value.type = type;
  if (type != Type::agent) return value;
  value = unless_wall(context, value);
  context.ir.stored |= value.may_be;
  return value;
}

Typed lower(Context& context, const Expr& expr, const Scope& scope) {
  const Expansion::Level level(context.expansion, expr, context.ir.graph.size());
  switch (expr.kind) {
    case Expr::Kind::number:
      return typed(context.build.number(expr.value));
    case Expr::Kind::truth:
      return truth(context.build.number(expr.value));
    case Expr::Kind::name:
      return lower_name(context, expr, scope);
    case Expr::Kind::field:
      return member(context, expr, scope);
    case Expr::Kind::arithmetic:
      return arithmetic(context, expr, scope);
    case Expr::Kind::comparison:
      return comparison(context, expr, scope);
    case Expr::Kind::call: {
      if (const FunctionSpec* function = context.symbols.function_named(expr.text, scope.names()))
        return lower_defined_call(context, *function, expr, scope);
      if (const Function* function = built_in_function(expr.text))
        return lower_built_in_call(*function, {context, expr, scope});
      std::vector<std::string> known = built_in_function_names();
      for (const FunctionSpec& function : context.spec.functions) known.push_back(function.name.text);
      refuse({.span = expr.span, .begin = expr.begin, .end = expr.begin + static_cast<std::uint32_t>(expr.text.size())},
             fmt::format("there is no function '{}'.{}", expr.text, advice_on_word(expr.text, known)));
    }
    case Expr::Kind::vector:
      return lower_literal(context, expr, scope);
    case Expr::Kind::item:
      return lower_item(context, expr, scope);
    case Expr::Kind::comprehension:
      return lower_comprehension(context, expr, scope);
    case Expr::Kind::loop_variable:
      return lower_loop_variable(context, expr, scope);
    case Expr::Kind::generator:
      refuse(expr,
             "only sum, mean, min, max, any, all, argmin and argmax take a generator. To make a list, put it in [ ].");
    case Expr::Kind::unary: {
      const Typed value = vector_if_it_fits(context, lower(context, expr.args[0], scope));
      if (expr.text == "not") return truth(opposite(as_condition(value, expr.args[0])));
      if (value.type == Type::vector) return expr.text == "-" ? typed(-value.parts) : value;
      const Scalar scalar = as_number(value, expr.args[0]);
      return typed(expr.text == "-" ? 0 - scalar : scalar);
    }
    case Expr::Kind::logic: {
      // As in Python, the result is the operand that decides.
      std::optional<Typed> value;
      for (const Expr& arg : expr.args) {
        const Typed next = lower(context, arg, scope);
        as_condition(next, arg);
        value = !value               ? next
                : expr.text == "and" ? chosen(value->scalar(), next, *value)
                                     : chosen(value->scalar(), *value, next);
      }
      return value.value_or(Typed{});
    }
    case Expr::Kind::conditional:
      return conditional(context, expr, scope);
  }
  return {};
}

Typed lower(Context& context, const FormulaPtr& formula, Scope scope) {
  scope.formula = formula;
  scope.site = formula->site;
  scope.frame = nullptr;
  scope.caller = nullptr;
  scope.loop = nullptr;
  return lower(context, formula->expr, scope);
}

Scalar lower_number(Context& context, const FormulaPtr& formula, const Scope& scope) {
  return as_number(lower(context, formula, scope), formula->expr);
}

Vector lower_vector(Context& context, const FormulaPtr& formula, const Scope& scope) {
  return as_vector(lower(context, formula, scope), formula->expr, context.dimensions);
}

Scalar lower_condition(Context& context, const FormulaPtr& formula, const Scope& scope) {
  return formula ? as_condition(lower(context, formula, scope), formula->expr) : context.build.number(1);
}

}  // namespace covey::detail
