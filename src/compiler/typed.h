#pragma once

#include <memory>

#include "compiler/ir.h"
#include "formula/algebra.h"
#include "formula/parser.h"

namespace covey::detail {

struct ListForm;

/// A formula's value: its type, and the terms that compute it.
struct Typed {
  enum class Who : std::uint8_t { anyone, self, other };

  Type type = Type::number;
  /// A number, a truth value, an agent's id or a list's address is the first part.
  Vector parts;
  /// Of an agent.
  Scalar handle;
  SpeciesSet may_be;
  Who who = Who::anyone;
  /// Of a list.
  std::shared_ptr<const ListForm> list;

  Scalar scalar() const { return parts.parts[0]; }
  int width() const { return type == Type::vector ? parts.dimensions : 1; }
  bool is_scalar() const { return type == Type::number || type == Type::truth; }
};

struct ListForm {
  /// With no name.
  ListInfo info;
  /// The numbers in it.
  std::size_t size = 0;
  /// Of a literal, which can then be read with no memory.
  std::vector<Typed> items;
};

inline Typed typed(Scalar value, Type type = Type::number) { return {type, {{value}, 1}}; }
inline Typed typed(const Vector& value) { return {Type::vector, value}; }
inline Typed truth(Scalar value) { return typed(value, Type::truth); }

/// Such as "a vector".
std::string_view described(Type type);
/// Likewise, or such as "a list of 3 lists of 2 numbers".
std::string described(const Typed& value);
std::string described(const ListInfo& list);

// These refuse a value of another type, with advice, and point to `expr`.
Scalar as_number(const Typed& value, const Expr& expr);
/// A list with a number for each axis will do.
Vector as_vector(const Typed& value, const Expr& expr, int dimensions);
/// A mask. A number is true where it is not zero.
Scalar as_condition(const Typed& value, const Expr& expr);
Typed as_agent(const Typed& value, const Expr& expr);

/// `a` where the condition holds, and otherwise `b`. Two lists must have the same form.
Typed chosen(Scalar condition, const Typed& a, const Typed& b);

}  // namespace covey::detail
