#pragma once

#include <memory>
#include <span>
#include <vector>

#include "formula/list_memory.h"
#include "formula/program.h"

namespace covey::detail {

/// Answers a program's calls.
class Services {
 public:
  virtual void serve(const Program::Call& call, std::span<const Operand> args, std::span<double* const> results,
                     std::size_t count) = 0;

 protected:
  Services() = default;
  ~Services() = default;
};

/// One thread's registers for one program. It runs each block as machine code once there is some, and until then, and
/// where that gives up, instruction by instruction.
class Machine {
 public:
  Machine(const Program& program, Simd simd, std::uint64_t seed, ListMemory& lists);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  void bind(const Program::Input& input, Operand values) { registers_[input.to] = values; }
  /// Of what is the same for all agents, recomputes just that which rests on a changed global.
  void read_globals(std::span<const double> globals) { read_globals(globals, false); }
  /// For up to `tile_size` rows.
  void run(std::size_t count, Services& services);
  Operand output(std::size_t index) const { return registers_[program_.outputs[index]]; }

 private:
  /// What one of the program's loops runs on.
  struct LoopState {
    std::unique_ptr<Machine> body;
    std::vector<double> globals;
    /// Where it collects a list, or keeps the records of `Fold::best`.
    std::uint32_t segment = 0;
  };

  void read_globals(std::span<const double> globals, bool all_changed);
  void run_uniform(const Instruction& instruction);
  // In machine_loops.cc. `services` is null for a loop that is the same for all rows.
  void run_loop(std::size_t index, std::size_t count, Services* services);
  void fold_pass(const Program::Loop& loop, const Machine& body, std::size_t pass, std::size_t count, double* room);
  void collect_pass(const Program::Loop& loop, const Machine& body, std::size_t count, double* room,
                    std::size_t stride);
  /// Of an instruction that has a kernel, or works on lists.
  void run_plain(const Instruction& instruction, std::size_t count);
  void serve(const Program::Call& call, std::size_t count, Services& services);
  void look_for_code(std::size_t count);
  void enter(const Instruction& instruction);
  void move_rows(const Instruction& instruction);
  void draw_by_table(const Instruction& instruction);
  void run_alone(const Instruction& instruction, std::size_t count, Services& services);
  void run_block(std::size_t index);

  const Program& program_;
  const Kernels& kernels_;
  std::uint64_t seed_;
  ListMemory& lists_;
  std::uint64_t probe_version_ = 0;
  std::vector<LoopState> loops_;
  /// Machine code for the program's blocks is yet to come.
  bool generates_;
  std::span<const host::MachineCode::Function> blocks_;
  /// The rows of each region in the run under way.
  std::vector<std::size_t> counts_;
  /// The generator's key for each of the program's tabulated sites.
  std::vector<std::vector<std::uint64_t>> keys_;
  /// The calls of `read_globals` so far, and for each register the one that last changed it.
  std::uint64_t readings_ = 0;
  std::vector<std::uint64_t> changed_at_;
  Buffer<double> memory_;
  std::vector<Operand> registers_;
  /// Room for those of any call.
  std::vector<Operand> args_;
  std::vector<double*> results_;
};

}  // namespace covey::detail
