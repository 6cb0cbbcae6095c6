#pragma once

#include "formula/program.h"

namespace covey::detail {

/// The terms that some outputs rest on, each after its arguments.
struct TermList {
  struct Item {
    Ref ref = 0;
    Op op = Op::constant;
    /// Indices in `items`. An input has none.
    std::vector<std::uint32_t> args;
    bool input = false, uniform = false, is_number = false;
  };

  TermList(const Graph& graph, std::span<const Ref> wanted, const ProgramOptions& options);

  std::vector<Item> items;
  std::vector<std::uint32_t> outputs;
};

}  // namespace covey::detail
