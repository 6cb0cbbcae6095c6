#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/source.h"

namespace covey::detail {

/// A formula's syntax.
struct Expr {
  enum class Kind : std::uint8_t {
    number,         // `value`
    truth,          // `value`
    name,           // `text`
    call,           // `text(args)`
    field,          // `args[0].text`
    vector,         // `[args]`: a vector or a list
    unary,          // `text args[0]`: -, + or not
    arithmetic,     // `args` joined by `operators`, from the left; ** has just two
    comparison,     // `args` joined by `operators`
    logic,          // `args` joined by `text`: and, or
    conditional,    // `args[0] if args[1] else args[2]`
    item,           // `args[0][args[1]]`
    comprehension,  // `[args[0] for text in args[1]]`
    generator,      // `args[0] for text in args[1]`, and `if args[2]` if there is one; only as a call's sole argument
    loop_variable,  // `text`, of the innermost comprehension or generator around it that has this name
  };

  Kind kind = Kind::number;
  double value = 0;
  std::string text;
  std::vector<Expr> args;
  std::vector<std::string> operators;
  /// Of a call: how many calls of the same function stand before it in the formula.
  int ordinal = 0;
  /// The string in the scenario, or the number, that this comes from; and its bytes there, unless it is the whole.
  SourceSpan span;
  std::uint32_t begin = 0, end = 0;

  Location locate() const { return end > 0 ? span.locate_within(begin, end) : span.locate(); }
};

[[noreturn]] void refuse(const Expr& expr, const std::string& cause);

/// Parses `text`, which starts at byte `offset` of the string at `span`. Throws `InputError`.
Expr parse_formula(std::string_view text, const SourceSpan& span, std::size_t offset = 0);

/// Sets the `ordinal` of each call, once the parts of a formula have been put together.
void number_calls(Expr& formula);

/// Whether a formula could refer to something by this name.
bool is_identifier(std::string_view name);
bool is_keyword(std::string_view name);

}  // namespace covey::detail
