#include "formula/machine.h"

#include <algorithm>
#include <bit>

namespace covey::detail {

Machine::Machine(const Program& program, std::size_t capacity, Simd simd, std::uint64_t seed)
    : program_(program), kernels_(kernels_for(simd)), seed_(seed), changed_at_(program.registers.size()) {
  // The extra chunk keeps columns from all falling on the same cache sets.
  const auto room = [&](Program::Register kind) {
    return kind == Program::Register::column    ? round_up(capacity, chunk) + chunk
           : kind == Program::Register::uniform ? chunk
                                                : 0;
  };
  std::size_t total = 0;
  for (const auto kind : program.registers) total += room(kind);
  memory_.resize(total);
  double* next = memory_.data();
  for (const auto kind : program.registers) {
    registers_.push_back({next, kind == Program::Register::column ? chunk : 0});
    next += room(kind);
  }
  for (const auto& [to, value] : program.constants) std::fill_n(registers_[to].data, chunk, value);
}

void Machine::read_globals(std::span<const double> globals) {
  const bool first = ++readings_ == 1;
  bool changed = first;
  for (const auto& [to, slot] : program_.globals) {
    if (std::bit_cast<std::uint64_t>(registers_[to][0]) == std::bit_cast<std::uint64_t>(globals[slot])) continue;
    std::fill_n(registers_[to].data, chunk, globals[slot]);
    changed_at_[to] = readings_;
    changed = true;
  }
  if (!changed) return;
  const auto has_changed = [&](std::uint32_t arg) { return changed_at_[arg] == readings_; };
  for (const Instruction& instruction : program_.prologue) {
    if (!first && std::ranges::none_of(instruction.args, has_changed)) continue;
    changed_at_[instruction.out] = readings_;
    kernels_.run(instruction, registers_.data(), 1, seed_);
    double* const out = registers_[instruction.out].data;
    std::fill_n(out + 1, chunk - 1, out[0]);
  }
}

void Machine::run(std::size_t count, Services& services) {
  for (const Instruction& instruction : program_.body) {
    if (instruction.op == Op::call) {
      serve(program_.calls[instruction.tag], count, services);
    } else {
      kernels_.run(instruction, registers_.data(), count, seed_);
    }
  }
}

void Machine::serve(const Program::Call& call, std::size_t count, Services& services) {
  args_.clear();
  results_.clear();
  for (const auto arg : call.args) args_.push_back(registers_[arg]);
  for (const auto result : call.results) results_.push_back(registers_[result].data);
  services.serve(call.tag, args_, results_, count);
}

}  // namespace covey::detail
