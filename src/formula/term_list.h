#pragma once

#include "formula/program.h"

namespace covey::detail {

/// The terms that some outputs rest on, each after its arguments.
struct TermList {
  struct Item {
    Ref ref = 0;
    Op op = Op::constant;
    /// Indices in `items`. An input has none, and a loop has what its passes read that is the same in all of them.
    std::vector<std::uint32_t> args;
    bool input = false, uniform = false, is_number = false;
    /// Of a loop: one of its calls needs all rows in order.
    bool needs_all_rows = false;
  };

  TermList(const Graph& graph, std::span<const Ref> wanted, const ProgramOptions& options);

  std::vector<Item> items;
  std::vector<std::uint32_t> outputs;
};

/// Whether a term that a loop reads is computed before it. `counter` is the loop's.
bool is_hoisted(const Graph& graph, Ref counter, Ref ref);

}  // namespace covey::detail
