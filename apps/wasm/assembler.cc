#include "wasm/assembler.h"

namespace covey::wasm {
namespace {

constexpr char integer_type = 0x7F, vector_type = 0x7B, no_value = 0x40, function_type = 0x60;

/// LEB128: seven bits to a byte, lowest first. The eighth says that more follow.
std::string leb128(std::size_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  return bytes + static_cast<char>(number);
}

std::string with_length(const std::string& bytes) { return leb128(bytes.size()) + bytes; }

/// The first number says that nothing is known of the alignment.
std::string place_of_access(std::uintptr_t offset) { return leb128(0) + leb128(offset); }

}  // namespace

Assembler& Assembler::op(Code code) {
  bytes_ += static_cast<char>(code);
  return *this;
}

Assembler& Assembler::op(VectorCode code) {
  bytes_ += '\xFD' + leb128(static_cast<std::size_t>(code));
  return *this;
}

Assembler& Assembler::op(Code code, std::uint32_t index) {
  op(code).bytes_ += leb128(index);
  return *this;
}

Assembler& Assembler::access(Code code, std::uintptr_t offset) {
  op(code).bytes_ += place_of_access(offset);
  return *this;
}

Assembler& Assembler::access(VectorCode code, std::uintptr_t offset) {
  op(code).bytes_ += place_of_access(offset);
  return *this;
}

Assembler& Assembler::open(Code code) {
  op(code).bytes_ += no_value;
  return *this;
}

/// In signed LEB128, whose last byte has the sign in its seventh bit.
Assembler& Assembler::integer(std::int32_t value) {
  op(Code::i32_const);
  for (; value < -0x40 || value >= 0x40; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
  bytes_ += static_cast<char>(value & 0x7F);
  return *this;
}

std::string Assembler::function(std::uint32_t integers, std::uint32_t vectors) const {
  const std::string locals = leb128(2) + leb128(integers) + integer_type + leb128(vectors) + vector_type;
  return with_length(locals + bytes_ + static_cast<char>(Code::end));
}

std::string module_of(std::span<const std::string> functions) {
  enum Section : char { types = 1, imports = 2, signatures = 3, exports = 7, code = 10 };
  constexpr char a_function = 0, a_memory = 2;
  std::string bytes("\0asm\1\0\0\0", 8);
  const auto add = [&](Section section, std::size_t count, const std::string& entries) {
    bytes += static_cast<char>(section) + with_length(leb128(count) + entries);
  };
  std::string names, bodies;
  for (std::size_t index = 0; index < functions.size(); ++index) {
    names += with_length(std::to_string(index)) + a_function + leb128(index);
    bodies += functions[index];
  }
  add(types, 1, {function_type, 1, integer_type, 1, integer_type});
  // Of no pages or more.
  add(imports, 1, with_length("covey") + with_length("memory") + std::string{a_memory, 0, 0});
  add(signatures, functions.size(), std::string(functions.size(), 0));
  add(exports, functions.size(), names);
  add(code, functions.size(), bodies);
  return bytes;
}

}  // namespace covey::wasm
