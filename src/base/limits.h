#pragma once

#include <cstddef>
#include <cstdint>

// Input past one of these is refused. docs/scenarios.md states them.
namespace covey::detail::limits {

inline constexpr std::size_t scenario_bytes = 8U << 20U;
inline constexpr std::size_t map_bytes = 1U << 30U;
/// Tables and lists inside one another, the parts of a dotted key, and brackets in a formula.
inline constexpr int nesting = 64;
inline constexpr std::size_t formula_bytes = 20'000;
/// Brackets, `let`s and functions inside one another, all told.
inline constexpr int expansion_depth = 500;
/// The terms of all formulas, once `let`s and functions are written out.
inline constexpr std::size_t expansion_terms = 1'000'000;
/// The aggregates inside its own through which a value about one neighbour is passed.
inline constexpr unsigned inner_aggregates = 4;
/// The numbers in one list, in which a vector counts once for each axis; and lists inside one another.
inline constexpr std::size_t list_numbers = 10'000, list_nesting = 4;
/// Loops inside one another, and the product of their lengths.
inline constexpr unsigned loop_nesting = 8;
inline constexpr std::size_t loop_passes = 1'000'000;
/// The kinds of link, and the links of one kind.
inline constexpr std::size_t link_kinds = 64, links = 2'000'000'000;
inline constexpr std::size_t species = 255;
/// Each of: parameters, measures, functions; a species' states, senses, variables, `let`s, rules and diets.
inline constexpr std::size_t entries = 1'000;
/// The entries of a `look`, and the `colors` of each.
inline constexpr std::size_t looks = 64;
/// The keys and list entries of all species, once `like` is written out.
inline constexpr std::size_t species_keys = 200'000;

/// The default of `run.max_agents`, and the most that it may be.
inline constexpr std::int64_t default_agents = 20'000'000;
inline constexpr std::int64_t agents = 2'000'000'000;
/// Ids and steps, which formulas must be able to hold exactly.
inline constexpr std::int64_t steps = 1'000'000'000'000;
inline constexpr std::int64_t id = 10'000'000'000'000;
/// The cells of a grid. Their ids follow all that agents can have.
inline constexpr std::int64_t cells = 2'000'000'000;
/// The default of `at_most` in `run.setup`, and the most that it may be.
inline constexpr std::int64_t default_passes = 10'000, passes = 10'000'000;
inline constexpr int threads = 4096;
/// A coordinate's size, so that the square of any distance is finite.
inline constexpr double coordinate = 1e150;
inline constexpr int bounces = 1000;

}  // namespace covey::detail::limits
