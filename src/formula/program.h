#pragma once

#include <functional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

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
  };
  enum class Register : std::uint8_t { uniform, input, column };

  std::vector<Register> registers;
  std::vector<std::pair<std::uint32_t, double>> constants;
  /// A register and its global's slot.
  std::vector<std::pair<std::uint32_t, std::size_t>> globals;
  std::vector<Input> inputs;
  /// The tag of an `Op::call` in `body` is its index in `calls`.
  std::vector<Instruction> prologue, body;
  std::vector<Call> calls;
  std::vector<std::uint32_t> outputs;

  bool reads_global(std::size_t slot) const;
};

struct ProgramOptions {
  /// Terms that the caller supplies, beyond the leaves.
  std::function<bool(Ref)> is_input;
  /// Terms to compute as others.
  std::unordered_map<Ref, Ref> replaced;
  /// The caller overwrites its inputs from the outputs, so no output may be an input.
  bool separate_outputs = false;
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
