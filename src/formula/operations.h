#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/buffer.h"
#include "base/simd.h"

namespace covey::detail {

/// What formulas are made of. Every value is a double; a truth value is 0 or 1, or NaN where it rests on a NaN, so that
/// a fault surfaces only in the branch that is chosen.
enum class Op : std::uint8_t {
  // Leaves, whose tag says which.
  constant,
  global,            // one value for the whole world
  own,               // a column of the agent
  other,             // a column of its neighbour
  offset,            // an axis of the offset to the neighbour
  squared_distance,  //
  other_handle,      //
  enclosing,         // its argument, a term of the enclosing aggregate's pair, as an inner aggregate reads it

  call,       // work that the engine does on whole columns
  result,     // one of the columns that a call gives
  aggregate,  // a reduction over neighbours, which planning turns into a result

  // Operations on columns.
  copy,
  negate,
  absolute,
  floor,
  ceil,
  sqrt,
  is_nan,
  add,
  subtract,
  multiply,
  divide,
  share,  // a / b, or 0 where b is 0
  modulo,
  minimum,
  maximum,
  less,
  less_equal,
  equal,
  not_equal,
  select,         // b where a is not 0, otherwise c
  length,         // of (a, b, c), without overflow
  nearest_image,  // of the offset a in a world of side b
  sin,
  cos,
  tan,
  asin,
  acos,
  atan2,
  tanh,
  exp,
  log,
  power,
  draw,  // for the id a, the other's id b and the step c; the tag is the site

  // Two operations in one pass, each rounded as if alone: the inner of a and b, then the outer of that and c. In the
  // order of `fused`.
  first_fused,
};

/// `inner` is add, subtract or multiply. `outer` is one of those, or, with `reversed`, c minus the inner or c over it.
constexpr Op fused(Op inner, Op outer, bool reversed) {
  const auto index = [](Op op) { return static_cast<int>(op) - static_cast<int>(Op::add); };
  return static_cast<Op>(static_cast<int>(Op::first_fused) +
                         3 * (reversed ? (outer == Op::subtract ? 3 : 4) : index(outer)) + index(inner));
}
inline constexpr std::size_t op_count = static_cast<std::size_t>(Op::first_fused) + 15;

/// A padded column, or one `chunk` of a value that holds for all.
struct Operand {
  double* data = nullptr;
  /// `chunk` for a column, 0 for a single value.
  std::size_t step = 0;

  bool is_uniform() const { return step == 0; }
  double operator[](std::size_t at) const { return data[step != 0 ? at : 0]; }
  /// Where up to a vector's worth of values from `at` on can be loaded.
  const double* from(std::size_t at) const { return data + (step != 0 ? at : 0); }
};

struct Instruction {
  Op op = Op::copy;
  /// Registers.
  std::uint32_t out = 0;
  std::array<std::uint32_t, 3> args{};
  std::uint64_t tag = 0;
};

/// Fills `count` values of the instruction's output, rounded up to a `chunk`.
using Kernel = void (*)(const Instruction&, const Operand* registers, std::size_t count, std::uint64_t seed);

struct Kernels {
  std::array<Kernel, op_count> of{};
  /// The place of the first value outside `[low, high]`, as NaN is, or `count`.
  std::size_t (*first_outside)(Operand values, std::size_t count, double low, double high) = nullptr;
};

const Kernels& kernels_for(Simd simd);

}  // namespace covey::detail
