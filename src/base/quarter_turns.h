#pragma once

#include <cstdint>

namespace covey::detail::maths {

/// An angle in quarter turns: a whole number, of which only the two low bits count, and a remainder of at most one
/// half, as the sum of two doubles.
struct QuarterTurns {
  std::uint64_t whole = 0;
  double head = 0, tail = 0;
};

/// For an angle of 1 or more. Infinity leaves a remainder of NaN.
QuarterTurns quarter_turns(double angle);

}  // namespace covey::detail::maths
