#pragma once

#include "engine/executor.h"

namespace covey::detail {

/// Brings these global reductions up to date, among the world's globals. One that is over a sense's values has to
/// perceive, so populations may be sorted.
void reduce(const Plan& plan, std::span<const ReductionId> reductions, World& world, Perception& perception,
            Executor& executor);

/// For a job outside the turns: reduces and perceives what it reads.
const Job& prepare_job(const Plan& plan, JobId job, World& world, Perception& perception, Executor& executor);

/// Values for the world that may read global reductions, as the world stands now.
Results results_now(const Plan& plan, JobId job, World& world, Perception& perception, Executor& executor);
std::vector<Value> evaluate_now(const Plan& plan, const WorldValues& values, World& world, Perception& perception,
                                Executor& executor);

}  // namespace covey::detail
