#pragma once

#include <array>
#include <cstdint>

#include "formula/operations.h"

namespace covey::detail {

/// A term of the filter of a search for the k nearest, in a form that can be bounded over many pairs at once. In a
/// list of these a term's arguments come before it, and the last is the filter.
struct FilterTerm {
  enum class Source : std::uint8_t {
    constant,
    input,      // of the filter's program; the first argument is its index among them
    operation,  // on the terms in `args`
    fraction,   // a draw or a test of sight: from 0 to 1, and never NaN
    unknown,
  };

  Source source = Source::unknown;
  ValueKind kind = ValueKind::real;
  Op op = Op::constant;
  std::array<std::uint32_t, 3> args{};
  double constant = 0;
};

}  // namespace covey::detail
