#pragma once

#include "engine/executor.h"

// What follows from the parameters. These throw `InputError`, and then have changed nothing.
namespace covey::detail {

/// Halves go up.
inline double rounded(double value) { return std::floor(value + 0.5); }

/// Works out the settings, and moves any agent that a new geometry leaves no room for.
void apply_settings(const Plan& plan, World& world, Executor& executor);

/// A parameter by its index, and a value for it.
using ParameterValue = std::pair<std::size_t, Value>;
void set_parameters(const Plan& plan, std::span<const ParameterValue> values, World& world, Executor& executor);

/// The starting number of each species.
std::vector<std::size_t> starting_counts(const Plan& plan, const World& world, Executor& executor);
/// Refuses to let the population grow by this many.
void check_room(const Schema& schema, const World& world, double more, const SourceSpan& where);

}  // namespace covey::detail
