#pragma once

#include "formula/regions.h"

namespace covey::detail {

/// A term in one region, or a move of values between regions: an instruction that has no registers yet.
struct Task {
  Op op = Op::constant;
  /// The term that it computes or moves, or that chooses the rows it lists.
  const TermList::Item* item = nullptr;
  /// As in an `Instruction`.
  std::uint32_t region = 0;
  std::optional<std::uint8_t> fusion;
  /// Indices among the tasks.
  std::vector<std::uint32_t> args;
  /// The `Op::enter` that counts its rows, unless it is in region 0.
  std::optional<std::uint32_t> rows;

  bool is_term() const { return operation(op).kernel != Operation::Kernel::rows; }
  bool is_input() const { return is_term() && item->input; }
  bool is_uniform() const { return is_term() && item->uniform; }
  bool is_lanes() const { return operation(op).kernel == Operation::Kernel::lanes && !is_input() && !is_uniform(); }
};

struct Tasks {
  std::vector<Task> all;
  /// An order to compute them in, with those that work lane by lane on the same rows together.
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> outputs;
};

Tasks tasks_of(const TermList& terms, Regions& regions);

}  // namespace covey::detail
