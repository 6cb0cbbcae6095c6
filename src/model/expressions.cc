#include <fmt/format.h>

#include "base/text.h"
#include "model/compiler.h"
#include "model/foreign_words.h"

namespace covey::detail {
namespace {

bool is_scalar(const Typed& value) { return value.type == Type::number || value.type == Type::truth; }

[[noreturn]] void refuse_type(const Expr& expr, Type found, Type wanted, std::string_view advice) {
  refuse(expr, fmt::format("this is {}, where {} is needed.{}", described(found), described(wanted), advice));
}

Scalar of_numbers(const std::string& sign, Scalar a, Scalar b) {
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  if (sign == "/") return a / b;
  return sign == "%" ? apply(Op::modulo, a, b) : power(a, b);
}

Typed combined(const std::string& sign, const Typed& a, const Typed& b, const Expr& at) {
  if (is_scalar(a) && is_scalar(b)) return typed(of_numbers(sign, a.scalar(), b.scalar()));
  const bool vectors = a.type == Type::vector && b.type == Type::vector;
  if (vectors && sign == "+") return typed(a.parts + b.parts);
  if (vectors && sign == "-") return typed(a.parts - b.parts);
  if (a.type == Type::vector && is_scalar(b) && sign == "*") return typed(a.parts * b.scalar());
  if (a.type == Type::vector && is_scalar(b) && sign == "/") return typed(a.parts / b.scalar());
  if (b.type == Type::vector && is_scalar(a) && sign == "*") return typed(b.parts * a.scalar());
  const std::string_view advice =
      a.type == Type::agent || b.type == Type::agent ? "Use a field of the agent, such as .position, or offset_to(...)."
      : vectors && sign == "*"                       ? "Use dot(a, b) or cross(a, b)."
                                                     : "Use length(v) or v.x for a number, or [x, y] for a vector.";
  refuse(at, fmt::format("'{}' cannot join {} and {}. {}", sign, described(a.type), described(b.type), advice));
}

Scalar compared(const std::string& sign, const Typed& a, const Typed& b, const Expr& at) {
  const bool equality = sign == "==" || sign == "!=";
  if (is_scalar(a) && is_scalar(b)) {
    const Scalar x = a.scalar();
    const Scalar y = b.scalar();
    if (equality) return sign == "==" ? equal(x, y) : differ(x, y);
    return sign == "<" ? x < y : sign == "<=" ? x <= y : sign == ">" ? x > y : x >= y;
  }
  if (!equality || a.type != b.type) {
    refuse(at,
           fmt::format("'{}' cannot compare {} and {}. {}", sign, described(a.type), described(b.type),
                       a.type == Type::agent || b.type == Type::agent ? "Compare a field, such as .id."
                                                                      : "Compare length(v), or a part such as v.x."));
  }
  // By handle, so that an agent that has died is nobody.
  Scalar alike = a.type == Type::agent ? equal(a.handle, b.handle) : equal(a.parts[0], b.parts[0]);
  for (int axis = 1; axis < a.width(); ++axis) alike = alike * equal(a.parts[axis], b.parts[axis]);
  return sign == "==" ? alike : opposite(alike);
}

}  // namespace

Scalar Compiler::as_number(const Typed& value, const Expr& expr) {
  if (is_scalar(value)) return value.scalar();
  refuse_type(expr, value.type, Type::number,
              value.type == Type::vector ? " Use length(v), or a part such as v.x." : " Use a field, such as .id.");
}

Vector Compiler::as_vector(const Typed& value, const Expr& expr) const {
  if (value.type == Type::vector) return value.parts;
  refuse_type(expr, value.type, Type::vector,
              value.type == Type::agent ? " Use offset_to(...), or its .position."
              : model.dimensions == 2   ? " Write [x, y], or direction(angle)."
                                        : " Write [x, y, z].");
}

Scalar Compiler::as_condition(const Typed& value, const Expr& expr) {
  if (is_scalar(value)) return value.type == Type::truth ? value.scalar() : differ(value.scalar(), 0);
  refuse_type(expr, value.type, Type::truth, value.type == Type::agent ? " Use exists(...)." : " Use length(v) > 0.");
}

Typed Compiler::as_agent(const Typed& value, const Expr& expr) {
  if (value.type != Type::agent) refuse_type(expr, value.type, Type::agent, " Use nearest(sense), self or nobody.");
  return value;
}

Typed Compiler::as_type(Typed value, Type type, const Expr& expr, const std::string& what) {
  if (value.type != type && (value.type != Type::truth || type != Type::number)) {
    refuse(expr, fmt::format("this is {}, but {} is {}. {}", described(value.type), what, described(type),
                             type == Type::truth ? "Use true, false or a comparison." : "Give both the same type."));
  }
  value.type = type;
  if (type == Type::agent) stored |= value.may_be;
  return value;
}

Typed Compiler::chosen(Scalar condition, const Typed& a, const Typed& b) {
  Typed value{a.type == b.type ? a.type : Type::number, select(condition, a.parts, b.parts)};
  if (value.type == Type::agent) {
    value.handle = select(condition, a.handle, b.handle);
    value.may_be = condition.is(0) ? b.may_be : condition.is(1) ? a.may_be : a.may_be | b.may_be;
  }
  return value;
}

Typed Compiler::arithmetic(const Expr& expr, const Scope& scope) {
  Typed value = lower(expr.args[0], scope);
  for (std::size_t index = 1; index < expr.args.size(); ++index) {
    const Expr both_sides{
        .span = expr.span, .begin = expr.begin, .end = index + 1 < expr.args.size() ? expr.args[index].end : expr.end};
    value = combined(expr.operators[index - 1], value, lower(expr.args[index], scope), both_sides);
  }
  return value;
}

Typed Compiler::comparison(const Expr& expr, const Scope& scope) {
  Typed left = lower(expr.args[0], scope);
  Scalar all = number(1);
  for (std::size_t index = 1; index < expr.args.size(); ++index) {
    const Typed right = lower(expr.args[index], scope);
    all = both(all, compared(expr.operators[index - 1], left, right, expr));
    left = right;
  }
  return truth(all);
}

Typed Compiler::member(const Expr& expr, const Scope& scope) {
  const Expr& whole = expr.args[0];
  if (whole.kind == Expr::Kind::name && needs_event(whole, scope) && whole.text == "event")
    return event_part(expr, scope);
  const Typed value = lower(whole, scope);
  Expr at{.span = expr.span, .begin = expr.end - static_cast<std::uint32_t>(expr.text.size()), .end = expr.end};
  if (value.type == Type::vector) {
    const std::size_t axis = std::string_view("xyz").substr(0, model.dimensions).find(expr.text);
    if (expr.text.size() == 1 && axis != std::string_view::npos) return typed(value.parts[static_cast<int>(axis)]);
    refuse(at, fmt::format("a vector has no '{}' here. Its parts are {}.", expr.text,
                           model.dimensions == 2 ? ".x and .y" : ".x, .y and .z"));
  }
  if (value.type != Type::agent) {
    refuse(at, fmt::format("{} has no '{}'. Only vectors and agents have fields.", described(value.type), expr.text));
  }
  if (auto found = field(value, expr.text, scope, at)) return *found;
  std::vector<std::string> known(field_names().begin(), field_names().end());
  for (const SpeciesSpec& species : spec.species) {
    for (const Definition& variable : species.start.vars) known.push_back(variable.name.text);
    if (std::ranges::any_of(species.lets, [&](const Definition& let) { return let.name.text == expr.text; })) {
      refuse(at, fmt::format("'{}' is a let, which no other agent can read. Keep its value in a variable.", expr.text));
    }
  }
  refuse(at, fmt::format("an agent has no field '{}'.{}", expr.text,
                         expr.text.size() == 1 ? " Use .position." + expr.text + "." : hint_among(expr.text, known)));
}

Typed Compiler::lower(const Expr& expr, const Scope& scope) {
  const Descent descent(*this, expr);
  switch (expr.kind) {
    case Expr::Kind::number:
      return typed(number(expr.value));
    case Expr::Kind::truth:
      return truth(number(expr.value));
    case Expr::Kind::name:
      return name(expr, scope);
    case Expr::Kind::field:
      return member(expr, scope);
    case Expr::Kind::arithmetic:
      return arithmetic(expr, scope);
    case Expr::Kind::comparison:
      return comparison(expr, scope);
    case Expr::Kind::call: {
      if (const FunctionSpec* function = function_named(expr.text, scope)) return call_defined(*function, expr, scope);
      if (auto value = call_built_in(*this, expr, scope)) return *value;
      std::vector<std::string> known = built_in_function_names();
      for (const FunctionSpec& function : spec.functions) known.push_back(function.name.text);
      refuse({.span = expr.span, .begin = expr.begin, .end = expr.begin + static_cast<std::uint32_t>(expr.text.size())},
             fmt::format("there is no function '{}'.{}", expr.text, advice_on_word(expr.text, known)));
    }
    case Expr::Kind::vector:
      if (std::cmp_not_equal(expr.args.size(), model.dimensions)) {
        refuse(expr, fmt::format("a vector in this {}D world has {} parts, not {}. Write {}.", model.dimensions,
                                 model.dimensions, expr.args.size(), model.dimensions == 2 ? "[x, y]" : "[x, y, z]"));
      }
      return typed(each_axis(model.dimensions,
                             [&](int axis) { return as_number(lower(expr.args[axis], scope), expr.args[axis]); }));
    case Expr::Kind::unary: {
      const Typed value = lower(expr.args[0], scope);
      if (expr.text == "not") return truth(opposite(as_condition(value, expr.args[0])));
      if (value.type == Type::vector) return expr.text == "-" ? typed(-value.parts) : value;
      const Scalar scalar = as_number(value, expr.args[0]);
      return typed(expr.text == "-" ? 0 - scalar : scalar);
    }
    case Expr::Kind::logic: {
      // As in Python, the result is the operand that decides.
      std::optional<Typed> value;
      for (const Expr& arg : expr.args) {
        const Typed next = lower(arg, scope);
        as_condition(next, arg);
        value = !value               ? next
                : expr.text == "and" ? chosen(value->scalar(), next, *value)
                                     : chosen(value->scalar(), *value, next);
      }
      return value.value_or(Typed{});
    }
    case Expr::Kind::conditional: {
      const Typed a = lower(expr.args[0], scope);
      const Scalar condition = as_condition(lower(expr.args[1], scope), expr.args[1]);
      const Typed b = lower(expr.args[2], scope);
      if (a.type != b.type && !(is_scalar(a) && is_scalar(b))) {
        refuse(expr, fmt::format("this is {} in one case and {} in the other. Give both the same type.",
                                 described(a.type), described(b.type)));
      }
      return chosen(condition, a, b);
    }
  }
  return {};
}

Typed Compiler::lower(const FormulaPtr& formula, Scope scope) {
  scope.formula = formula;
  scope.site = formula->site;
  scope.frame = nullptr;
  return lower(formula->expr, scope);
}

Scalar Compiler::lower_number(const FormulaPtr& formula, const Scope& scope) {
  return as_number(lower(formula, scope), formula->expr);
}

Vector Compiler::lower_vector(const FormulaPtr& formula, const Scope& scope) {
  return as_vector(lower(formula, scope), formula->expr);
}

Scalar Compiler::lower_condition(const FormulaPtr& formula, const Scope& scope) {
  return formula ? as_condition(lower(formula, scope), formula->expr) : number(1);
}

}  // namespace covey::detail
