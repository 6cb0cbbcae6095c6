#pragma once

#include <optional>

#include "base/buffer.h"
#include "base/simd.h"
#include "formula/operations.h"

// The loops that carry out operations on columns, for each instruction set.
namespace covey::detail {

/// A padded column, or one `chunk` of a value that holds for all rows.
struct Operand {
  double* data = nullptr;
  /// `chunk` for a column, 0 for a single value.
  std::size_t step = 0;

  bool is_uniform() const { return step == 0; }
  double operator[](std::size_t row) const { return data[step != 0 ? row : 0]; }
  /// Where up to a vector's worth of values from `row` on can be loaded.
  const double* from(std::size_t row) const { return data + (step != 0 ? row : 0); }
  /// The rows from `row` on.
  Operand rest(std::size_t row) const { return {data + (step != 0 ? row : 0), step}; }
};

struct Instruction {
  Op op = Op::copy;
  /// Registers.
  std::uint32_t out = 0;
  std::array<std::uint32_t, 3> args{};
  std::uint64_t tag = 0;
  /// The index in `fusions`, where `op` is the outer operation of two.
  std::optional<std::uint8_t> fusion;
};

/// Fills `count` values of the instruction's output, rounded up to a `chunk`.
using Kernel = void (*)(const Instruction&, const Operand* registers, std::size_t count, std::uint64_t seed);

struct Kernels {
  std::array<Kernel, operations.size()> single{};
  std::array<Kernel, fusions.size()> fused{};
  /// The first row whose value is outside `[low, high]`, as NaN is, or `count`.
  std::size_t (*first_outside)(Operand values, std::size_t count, double low, double high) = nullptr;

  void run(const Instruction& instruction, const Operand* registers, std::size_t count, std::uint64_t seed) const {
    (instruction.fusion ? fused[*instruction.fusion] : single[static_cast<std::size_t>(instruction.op)])(
        instruction, registers, count, seed);
  }
};

const Kernels& kernels_for(Simd simd);

}  // namespace covey::detail
