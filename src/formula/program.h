#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "formula/generated_once.h"
#include "formula/graph.h"
#include "formula/kernels.h"

namespace covey::detail {

/// Terms in an order to compute them, with registers. Those that are the same for all agents are computed apart.
struct Program {
  struct Input {
    std::uint32_t to = 0;
    Ref ref = 0;
    Op op = Op::own;
    std::uint64_t tag = 0;
  };
  struct Call {
    /// The term's, which says what is asked.
    std::uint64_t tag = 0;
    std::vector<std::uint32_t> args, results;
    /// No later result is read.
    std::size_t results_read = 0;
  };
  struct Loop {
    /// Its global 0 is the number of the pass.
    std::shared_ptr<const Program> body;
    LoopTag how;
    std::uint32_t passes = 0;
    /// The registers that give the body its inputs, and its globals from 1 on.
    std::vector<std::uint32_t> inputs, globals;
    std::vector<std::uint32_t> results;
  };

  /// Instructions of `body` that work lane by lane on the rows of one region. None overwrites a register that the block
  /// was given, so the block can be fused into one loop, and can be run twice.
  struct Block {
    std::uint32_t begin = 0, end = 0;
  };
  enum class Register : std::uint8_t { uniform, input, column };

  std::vector<Register> registers;
  /// Where each register starts in a `Machine`'s memory, and then where the last ends. An input takes no room.
  std::vector<std::uint32_t> places{0};
  std::vector<std::pair<std::uint32_t, double>> constants;
  /// A register and its global's slot.
  std::vector<std::pair<std::uint32_t, std::size_t>> globals;
  std::vector<Input> inputs;
  /// The tag of an `Op::call` is its index in `calls`, and that of an `Op::loop` in `loops`.
  std::vector<Instruction> prologue, body;
  /// Those that its loops make are listed too, without registers.
  std::vector<Call> calls;
  std::vector<Loop> loops;
  /// What the tags of `Op::table` and of `Op::draw_by_table` number.
  std::vector<std::vector<double>> tables;
  std::vector<std::vector<std::uint64_t>> site_tables;
  std::vector<Block> blocks;
  /// For each region, the one around it. See formula/regions.h.
  std::vector<std::uint32_t> region_parents;
  std::vector<std::uint32_t> outputs;
  /// For each output, whether it is known never to be NaN, and whether it is a mask.
  std::vector<bool> gives_number, gives_mask;
  /// The machine code of `blocks`.
  GeneratedOnce generated;

  bool reads_global(std::size_t slot) const;
};

struct ProgramOptions {
  /// Terms that the caller supplies, beyond the leaves.
  std::function<bool(Ref)> is_input;
  /// Terms to compute as others.
  std::unordered_map<Ref, Ref> replaced;
  /// The caller overwrites its inputs from the outputs, so no output may be an input.
  bool separate_outputs = false;
  /// Terms that are known never to be NaN.
  std::function<bool(Ref)> is_number;
  /// What a call costs for each row, in the units of formula/regions.cc. Nothing for one that needs all rows in order.
  std::function<std::optional<double>(std::uint64_t tag)> cost_of_call;
  /// Work lane by lane is never worth a region, as the caller would rather fuse it all into one loop.
  bool keep_lanes_together = false;
  /// In a loop's body: the terms that are the same for all rows and that the caller supplies, each as the global whose
  /// slot is its `Ref`.
  std::function<bool(Ref)> is_given;
};

/// What the formula layer cannot name by itself.
struct ProgramNames {
  std::function<std::string(std::size_t input)> input;
  std::function<std::string(std::size_t slot)> global;
  std::function<std::string(std::uint64_t tag)> call;
};

struct ProgramListing {
  /// One for each instruction, the prologue's first.
  std::vector<std::string> lines;
  /// The register, input or constant that holds each output.
  std::vector<std::string> outputs;
};

ProgramListing listing_of(const Program& program, const ProgramNames& names);

Program build_program(const Graph& graph, std::span<const Ref> outputs, const ProgramOptions& options = {});

}  // namespace covey::detail
