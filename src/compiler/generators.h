#pragma once

#include <optional>

#include "compiler/call.h"

// Lowers comprehensions and generators.
namespace covey::detail {

/// A function that takes a generator, `e for v in source`.
struct Generator {
  std::string_view name;
  /// One sentence of plain text, which the editor shows.
  std::string_view about;
};
std::vector<Generator> generators();

Typed lower_comprehension(Context& context, const Expr& comprehension, const Scope& scope);
Typed lower_loop_variable(Context& context, const Expr& name, const Scope& scope);

/// A call such as `sum(x for x in xs)` or `max(xs)`. Nothing for any other call.
std::optional<Typed> lower_call_on_items(const Call& call);

/// A draw, made different for each pass of the loops around it.
Scalar for_each_pass(Context& context, Scalar drawn, const Scope& scope);

}  // namespace covey::detail
