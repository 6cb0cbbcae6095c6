#include "base/host.h"

#ifdef __x86_64__

#include <algorithm>
#include <cstddef>
#include <new>

#include "host/x86_section.h"

namespace covey::detail::host {
namespace x86 {
namespace {

/// Writes the loops around a `LaneCode`'s sections, as a function of the System V calling convention.
class FunctionWriter {
 public:
  FunctionWriter(Xbyak::CodeGenerator& out, const LaneCode& code) : out_(out), frame_{out, code} {
    // The rest are for what each candidate needs.
    constexpr std::size_t most_variables_in_registers = 8;
    frame_.variables_in_registers = std::min(code.variables, most_variables_in_registers);
  }

  /// Gives the offset of its entry. That is written last, when the stack's size and the constants are known.
  std::size_t write() {
    Xbyak::Label loop;
    Xbyak::Label constants;
    write_rows(loop);
    write_exit();
    out_.align(vector_bytes);
    out_.L(constants);
    std::vector<Vector> table(frame_.constants.size());
    for (const auto& [lanes, place] : frame_.constants) table[place] = lanes;
    out_.db(reinterpret_cast<const std::uint8_t*>(table.data()), table.size() * vector_bytes);
    const std::size_t entry = out_.getSize();
    write_entry();
    out_.lea(reg::constants, out_.ptr[out_.rip + constants]);
    out_.jmp(loop, far);
    return entry;
  }

 private:
  static constexpr auto far = Xbyak::CodeGenerator::T_NEAR;
  static constexpr std::array saved = {reg::end_candidate, reg::starts_step,   reg::constants,
                                       reg::memory,        reg::memory_at_row, Xbyak::Reg64(Xbyak::Operand::RBP)};

  void write_entry() {
    for (const Xbyak::Reg64& each : saved) out_.push(each);
    out_.mov(out_.rbp, out_.rsp);
    out_.sub(out_.rsp, frame_.stack_slots * vector_bytes);
    out_.and_(out_.rsp, -static_cast<int>(vector_bytes));
    const auto argument = [&](std::size_t offset) { return out_.qword[out_.rdi + offset]; };
    out_.mov(reg::count, argument(offsetof(LaneArguments, count)));
    out_.mov(reg::ranges, argument(offsetof(LaneArguments, ranges)));
    out_.mov(reg::starts, argument(offsetof(LaneArguments, starts)));
    out_.mov(reg::starts_step, argument(offsetof(LaneArguments, starts_step)));
    out_.mov(reg::memory, argument(offsetof(LaneArguments, memory)));
    out_.mov(reg::operands, argument(offsetof(LaneArguments, operands)));
    out_.xor_(reg::row, reg::row);
  }

  void write_exit() {
    Xbyak::Label leave;
    out_.mov(out_.eax, 1);
    out_.L(leave);
    out_.mov(out_.rsp, out_.rbp);
    for (auto each = saved.rbegin(); each != saved.rend(); ++each) out_.pop(*each);
    out_.vzeroupper();
    out_.ret();
    out_.L(frame_.give_up);
    out_.xor_(out_.eax, out_.eax);
    out_.jmp(leave);
  }

  void write_rows(Xbyak::Label& loop) {
    // Roots and divisions are slow to answer. With two vectors side by side, the processor has work meanwhile.
    const std::size_t copies = frame_.code.candidates ? 1 : 2;
    out_.align(vector_bytes);
    out_.L(loop);
    out_.lea(reg::memory_at_row, out_.ptr[reg::memory + reg::row * sizeof(double)]);
    write_section(frame_, frame_.code.first, copies);
    if (frame_.code.candidates) write_ranges(*frame_.code.candidates);
    out_.add(reg::row, copies * LaneCode::width);
    out_.cmp(reg::row, reg::count);
    out_.jb(loop, far);
  }

  void point_at_range(const Xbyak::Reg64& to, std::size_t start) {
    out_.mov(to.cvt32(), out_.dword[reg::starts + start * sizeof(std::uint32_t)]);
    out_.imul(to, to, sizeof(CandidateRange));
    out_.add(to, reg::ranges);
  }

  void write_ranges(const LaneCode::Candidates& sections) {
    Xbyak::Label next_range;
    Xbyak::Label own;
    Xbyak::Label across;
    Xbyak::Label done;
    point_at_range(reg::range, 0);
    point_at_range(reg::end_range, 1);
    out_.lea(reg::starts, out_.ptr[reg::starts + reg::starts_step * sizeof(std::uint32_t)]);
    out_.cmp(reg::range, reg::end_range);
    out_.jae(done, far);

    out_.L(next_range);
    out_.mov(reg::candidate.cvt32(), out_.dword[reg::range + offsetof(CandidateRange, begin)]);
    out_.mov(reg::end_candidate.cvt32(), out_.dword[reg::range + offsetof(CandidateRange, end)]);
    write_section(frame_, sections.each_range);
    out_.cmp(out_.byte[reg::range + offsetof(CandidateRange, across)], 0);
    out_.jne(across, far);
    if (!sections.own.empty()) {
      out_.cmp(out_.byte[reg::range + offsetof(CandidateRange, own)], 0);
      out_.jne(own, far);
    }
    const auto write_candidates = [&](const LaneCode::Section& section, Xbyak::Label& next_candidate) {
      out_.L(next_candidate);
      write_section(frame_, section);
      out_.inc(reg::candidate);
      out_.cmp(reg::candidate, reg::end_candidate);
      out_.jb(next_candidate, far);
      out_.add(reg::range, sizeof(CandidateRange));
      out_.cmp(reg::range, reg::end_range);
      out_.jb(next_range, far);
      out_.jmp(done, far);
    };
    Xbyak::Label plain;
    write_candidates(sections.plain, plain);
    if (!sections.own.empty()) write_candidates(sections.own, own);
    write_candidates(sections.across, across);
    out_.L(done);
    write_section(frame_, sections.last);
  }

  Xbyak::CodeGenerator& out_;
  Frame frame_;
};

}  // namespace
}  // namespace x86

MachineCode generate(std::span<const LaneCode> loops) try {
  if (loops.empty()) return {};
  const auto out = std::make_shared<Xbyak::CodeGenerator>(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow);
  std::vector<std::size_t> entries;
  for (const LaneCode& loop : loops) entries.push_back(x86::FunctionWriter(*out, loop).write());
  // The memory is never writable and executable at once.
  out->readyRE();
  MachineCode code{{}, out};
  for (const std::size_t entry : entries)
    code.functions.push_back(reinterpret_cast<MachineCode::Function>(out->getCode<std::uint8_t*>() + entry));
  return code;
} catch (const Xbyak::Error& error) {
  if (error == Xbyak::ERR_CANT_ALLOC) throw std::bad_alloc();
  // Some systems forbid a program to run code that it has written.
  if (error != Xbyak::ERR_CANT_PROTECT) throw;
  return {};
}

}  // namespace covey::detail::host

#else

namespace covey::detail::host {

MachineCode generate(std::span<const LaneCode> /*loops*/) { return {}; }

}  // namespace covey::detail::host

#endif
