#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "formula/graph.h"
#include "formula/kernels.h"

namespace covey::detail {

/// What an `Op::call` asks of the engine. It travels in the term's tag.
struct Request {
  std::uint8_t kind = 0;
  std::uint32_t results = 1;
  std::uint32_t index = 0;

  std::uint64_t tag() const { return std::uint64_t{kind} << 56U | std::uint64_t{results} << 32U | index; }
  static Request from(std::uint64_t tag) {
    return {static_cast<std::uint8_t>(tag >> 56U), static_cast<std::uint32_t>(tag >> 32U & 0xFFFFFFU),
            static_cast<std::uint32_t>(tag)};
  }
};

/// Terms in an order to compute them, with registers. Those that are the same for all agents are computed apart.
struct Program {
  struct Input {
    std::uint32_t to = 0;
    Ref ref = 0;
    Op op = Op::own;
    std::uint64_t tag = 0;
  };
  struct Call {
    Request request;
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
};

struct ProgramOptions {
  /// Terms that the caller supplies, beyond the leaves.
  std::function<bool(Ref)> is_input;
  /// Terms to compute as others.
  std::unordered_map<Ref, Ref> replaced;
  /// The caller overwrites its inputs from the outputs, so no output may be an input.
  bool separate_outputs = false;
};

Program build_program(const Graph& graph, std::span<const Ref> outputs, const ProgramOptions& options = {});

}  // namespace covey::detail
