#pragma once

#include <optional>
#include <vector>

#include "base/lane_code.h"

// A section of `LaneCode` in the order in which a host writes it.
namespace covey::detail {

/// A value to compute, or a statement to carry out.
struct LaneStep {
  std::optional<LaneCode::Statement> statement;
  LaneCode::Value value;
  /// The steps that give its arguments.
  std::vector<std::size_t> args;
  /// Which of the vectors of rows that go side by side it is for.
  std::size_t copy = 0;
};

/// Puts each value before the first statement that needs it. Each step comes `copies` times in a row.
std::vector<LaneStep> steps_of(const LaneCode& code, const LaneCode::Section& section, std::size_t copies);

}  // namespace covey::detail
