#pragma once

#include "base/lane_code.h"
#include "plan/plan.h"

// A search as one generated loop: it tests each candidate, runs the program over pairs on it, and reduces the terms,
// with no list of pairs in between. As in engine/traversal.h, lanes hold agents, and candidates come in order of handle.
namespace covey::detail {

/// The loop's operands, by their numbers.
namespace pair_operand {
/// Three each, for the axes. The candidates' columns are indexed by handle.
inline constexpr std::size_t position = 0, candidate_position = 3, period = 6;
inline constexpr std::size_t radius = 9, first_handle = 10, candidate_id = 11;
/// Each input of the program follows, at its register's number: a published column or an argument. Then come the results.
inline constexpr std::size_t first_register = 12;
}  // namespace pair_operand

/// No loop if the program does more than work lane by lane, or leaves a list. With `self`, an agent is its own neighbour.
std::vector<LaneCode> loop_over_pairs(const PairProgram& pairs, int dimensions, bool self);

}  // namespace covey::detail
