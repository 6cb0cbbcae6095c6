#pragma once

#ifdef __x86_64__

#include <xbyak/xbyak.h>

#include <map>
#include <optional>

#include "base/lane_code.h"

// Machine code for x86-64 with AVX2.
namespace covey::detail::host::x86 {

/// What the general registers hold.
namespace reg {
inline constexpr Xbyak::Reg64 spare{Xbyak::Operand::RAX}, operands{Xbyak::Operand::RDI}, row{Xbyak::Operand::RSI},
    count{Xbyak::Operand::RDX}, ranges{Xbyak::Operand::R8}, starts{Xbyak::Operand::R9}, range{Xbyak::Operand::R10},
    end_range{Xbyak::Operand::R11}, starts_step{Xbyak::Operand::R12}, candidate{Xbyak::Operand::RCX},
    end_candidate{Xbyak::Operand::RBX}, constants{Xbyak::Operand::R13}, memory{Xbyak::Operand::R14},
    memory_at_row{Xbyak::Operand::R15};
}  // namespace reg

inline constexpr std::size_t vector_bytes = LaneCode::width * sizeof(double);
using Vector = std::array<std::uint64_t, LaneCode::width>;

/// What the sections of one function share.
struct Frame {
  Xbyak::CodeGenerator& out;
  const LaneCode& code;
  /// Where the function returns false.
  Xbyak::Label give_up;
  /// The first variables live in the last registers, and the others on the stack.
  std::size_t variables_in_registers = 0;
  /// The vectors that the stack must have room for.
  std::size_t stack_slots = code.variables;
  /// Each constant's place in the table at `reg::constants`.
  std::map<Vector, std::size_t> constants;
};

/// Writes a section's instructions, for `copies` consecutive vectors of rows side by side.
void write_section(Frame& frame, const LaneCode::Section& section, std::size_t copies = 1);

}  // namespace covey::detail::host::x86

#endif
