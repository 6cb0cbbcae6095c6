#include "compiler/typed.h"

#include <fmt/format.h>

#include <utility>

#include "compiler/lists.h"

namespace covey::detail {
namespace {

[[noreturn]] void refuse_type(const Expr& expr, Type found, Type wanted, std::string_view advice) {
  refuse(expr, fmt::format("this is {}, where {} is needed.{}", described(found), described(wanted),
                           found == Type::list ? " Use an item, as in w[0], or sum(w)." : advice));
}

}  // namespace

std::string_view described(Type type) {
  constexpr std::array<std::string_view, 5> words = {"a number", "a truth value", "a vector", "an agent", "a list"};
  return words[static_cast<int>(type)];
}

std::string described(const ListInfo& list) {
  std::string text = "a list of ";
  for (std::size_t depth = 0; depth + 1 < list.lengths.size(); ++depth)
    text += fmt::format("{} list{} of ", list.lengths[depth], list.lengths[depth] == 1 ? "" : "s");
  const std::string_view item = described(list.type);
  return fmt::format("{}{}{}{}", text, list.lengths.back(), item.substr(item.find(' ')),
                     list.lengths.back() == 1 ? "" : "s");
}

std::string described(const Typed& value) {
  return value.type == Type::list ? described(value.list->info) : std::string(described(value.type));
}

Scalar as_number(const Typed& value, const Expr& expr) {
  if (value.is_scalar()) return value.scalar();
  refuse_type(expr, value.type, Type::number,
              value.type == Type::vector ? " Use length(v), or a part such as v.x." : " Use a field, such as .id.");
}

Vector as_vector(const Typed& value, const Expr& expr, int dimensions) {
  if (value.type == Type::vector) return value.parts;
  if (value.type == Type::list && value.list->info.lengths.size() == 1 && value.list->info.type <= Type::truth) {
    if (std::cmp_equal(value.list->size, dimensions))
      return each_axis(dimensions, [&](int axis) { return number_in(value, axis); });
    refuse(expr, fmt::format("a vector in this {}D world has {} parts, not {}. Write {}.", dimensions, dimensions,
                             value.list->size, dimensions == 2 ? "[x, y]" : "[x, y, z]"));
  }
  refuse_type(expr, value.type, Type::vector,
              value.type == Type::agent ? " Use offset_to(...), or its .position."
              : dimensions == 2         ? " Write [x, y], or direction(angle)."
                                        : " Write [x, y, z].");
}

Scalar as_condition(const Typed& value, const Expr& expr) {
  if (value.is_scalar()) return value.type == Type::truth ? value.scalar() : differ(value.scalar(), 0);
  refuse_type(expr, value.type, Type::truth, value.type == Type::agent ? " Use exists(...)." : " Use length(v) > 0.");
}

Typed as_agent(const Typed& value, const Expr& expr) {
  if (value.type != Type::agent) refuse_type(expr, value.type, Type::agent, " Use nearest(sense), self or nobody.");
  return value;
}

Typed chosen(Scalar condition, const Typed& a, const Typed& b) {
  Typed value{a.type == b.type ? a.type : Type::number, select(condition, a.parts, b.parts)};
  if (value.type == Type::list) {
    ListInfo info = a.list->info;
    if (info.type == Type::truth && b.list->info.type != Type::truth) info.type = Type::number;
    value.list = std::make_shared<const ListForm>(ListForm{std::move(info), a.list->size});
  }
  if (value.type == Type::agent) {
    value.handle = select(condition, a.handle, b.handle);
    value.may_be = condition.is(0) ? b.may_be : condition.is(1) ? a.may_be : a.may_be | b.may_be;
  }
  return value;
}

}  // namespace covey::detail
