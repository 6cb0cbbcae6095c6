#pragma once

#include <cstdint>

namespace covey::detail {

/// Scrambles a number (the output function of SplitMix64, by Steele, Lea and Flood).
constexpr std::uint64_t scramble(std::uint64_t number) {
  number += 0x9E3779B97F4A7C15U;
  number = (number ^ (number >> 30U)) * 0xBF58476D1CE4E5B9U;
  number = (number ^ (number >> 27U)) * 0x94D049BB133111EBU;
  return number ^ (number >> 31U);
}

/// Consecutive seeds are distinct, and below 2^31 they pass through R and spreadsheets unchanged.
constexpr std::uint64_t seed_of_run(std::uint64_t sweep_seed, std::int64_t run) {
  return scramble(sweep_seed) % 2'000'000'000 + run;
}

}  // namespace covey::detail
