#pragma once

#include "base/lane_code.h"
#include "plan/plan.h"

// A search as one generated loop: it tests each candidate, runs the program over pairs on it, and reduces the terms,
// with no list of pairs in between. As in engine/traversal.h, lanes hold agents, and candidates come in order of
// handle.
namespace covey::detail {

/// The loop's operands, by their numbers.
namespace pair_operand {
/// Three each, for the axes. The candidates' columns are indexed by handle.
inline constexpr std::size_t position = 0, candidate_position = 3;
inline constexpr std::size_t radius = 6, candidate_id = 7;
/// Each input of the program follows, at its register's number: a published column or an argument. Then come the
/// results.
inline constexpr std::size_t first_register = 8;
}  // namespace pair_operand

/// Where its memory has a vector of the first agent's handle, and one of the world's period for each axis.
namespace pair_memory {
inline constexpr std::size_t first_handle = 0, period = LaneCode::width, size = 4 * LaneCode::width;
}  // namespace pair_memory

/// No loop if the program is very long, does more than work lane by lane, or leaves a list. Only with `may_meet_itself`
/// may a range be `own`.
std::vector<LaneCode> loop_over_pairs(const PairProgram& pairs, int dimensions, bool may_meet_itself);

}  // namespace covey::detail
