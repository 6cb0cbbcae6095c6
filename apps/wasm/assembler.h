#pragma once

#include <cstdint>
#include <span>
#include <string>

// As much of WebAssembly's binary format as generated loops need.
namespace covey::wasm {

enum class Code : std::uint8_t {
  block = 0x02,
  loop = 0x03,
  if_ = 0x04,
  else_ = 0x05,
  end = 0x0B,
  br_if = 0x0D,
  return_ = 0x0F,
  local_get = 0x20,
  local_set = 0x21,
  local_tee = 0x22,
  i32_load = 0x28,
  i32_load8_u = 0x2D,
  i32_const = 0x41,
  i32_lt_u = 0x49,
  i32_add = 0x6A,
  i32_mul = 0x6C,
  i32_and = 0x71,
  i32_shl = 0x74,
  i32_shr_u = 0x76,
  f64_convert_i32_u = 0xB8,
};

/// On vectors of two doubles.
enum class VectorCode : std::uint8_t {
  load = 0x00,
  load64_splat = 0x0A,
  store = 0x0B,
  splat = 0x14,
  eq = 0x47,
  ne = 0x48,
  lt = 0x49,
  le = 0x4B,
  and_ = 0x4E,
  andnot = 0x4F,
  or_ = 0x50,
  xor_ = 0x51,
  bitselect = 0x52,
  any_true = 0x53,
  ceil = 0x74,
  floor = 0x75,
  sqrt = 0xEF,
  add = 0xF0,
  sub = 0xF1,
  mul = 0xF2,
  div = 0xF3,
  pmin = 0xF6,
  pmax = 0xF7,
};

/// The instructions of a function from one 32-bit integer to another. Each method appends one.
class Assembler {
 public:
  Assembler& op(Code code);
  Assembler& op(VectorCode code);
  /// With a local's number, or a branch's depth.
  Assembler& op(Code code, std::uint32_t index);
  /// A load or a store, so many bytes past the address on the stack.
  Assembler& access(Code code, std::uintptr_t offset);
  Assembler& access(VectorCode code, std::uintptr_t offset);
  /// A `block`, `loop` or `if_` that leaves no value.
  Assembler& open(Code code);
  Assembler& integer(std::int32_t value);
  Assembler& get(std::uint32_t local) { return op(Code::local_get, local); }
  Assembler& set(std::uint32_t local) { return op(Code::local_set, local); }

  /// The whole function. Local 0 is its argument; the integers follow, and then the vectors.
  std::string function(std::uint32_t integers, std::uint32_t vectors) const;

 private:
  std::string bytes_;
};

/// A module that imports its memory as `covey.memory`, and exports these functions under their numbers.
std::string module_of(std::span<const std::string> functions);

}  // namespace covey::wasm
