#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "base/hash.h"

// Released scenarios depend on every bit of these functions.
namespace covey::detail {

inline constexpr std::uint64_t philox_multiplier = 0xD2B74407B1CE6E93U, philox_key_step = 0x9E3779B97F4A7C15U;

/// The high and the low half of a product.
constexpr std::array<std::uint64_t, 2> wide_product(std::uint64_t a, std::uint64_t b) {
#ifdef __wasm__
  // It has no such instruction, and would call a function that multiplies 128 bits by 128.
  const std::uint64_t a_low = a & UINT32_MAX, a_high = a >> 32U, b_low = b & UINT32_MAX, b_high = b >> 32U;
  const std::uint64_t cross = a_high * b_low + (a_low * b_low >> 32U);
  const std::uint64_t middle = a_low * b_high + (cross & UINT32_MAX);
  return {a_high * b_high + (cross >> 32U) + (middle >> 32U), a * b};
#else
  const __uint128_t product = __uint128_t{a} * b;
  return {static_cast<std::uint64_t>(product >> 64U), static_cast<std::uint64_t>(product)};
#endif
}

/// Philox2x64-10, of Salmon, Moraes, Dror and Shaw (2011). Their Random123 library is not on conda-forge.
constexpr std::array<std::uint64_t, 2> philox(std::uint64_t first, std::uint64_t second, std::uint64_t key) {
#pragma GCC unroll 10
  for (int round = 0; round < 10; ++round) {
    const auto [high, low] = wide_product(philox_multiplier, first);
    first = high ^ key ^ second;
    second = low;
    key += philox_key_step;
  }
  return {first, second};
}

/// Where a draw is made: a hash of the key path and of the calls that lead to it.
using Site = std::uint64_t;

inline Site site_within(Site outer, std::string_view name, std::uint64_t ordinal = 0) {
  return hash_bytes(name, outer + ordinal * 0x9E3779B97F4A7C15U);
}

/// The generator's key for one site in one run.
inline std::uint64_t draw_key(std::uint64_t seed, Site site) { return philox(seed, site, 0)[0]; }

/// Uniform in [0, 1). Each id (-1 for nobody) has 44 bits of the counter, and the step has 40.
inline double draw(std::uint64_t key, std::int64_t id, std::int64_t other, std::int64_t step) {
  const auto steps = static_cast<std::uint64_t>(step);
  const std::uint64_t first = static_cast<std::uint64_t>(id) << 20U | (steps & 0xFFFFFU);
  const std::uint64_t second = static_cast<std::uint64_t>(other) << 20U | (steps >> 20U & 0xFFFFFU);
  return static_cast<double>(static_cast<std::int64_t>(philox(first, second, key)[0] >> 11U)) * 0x1p-53;
}

inline constexpr std::array<std::uint64_t, 2> mixing_factors{0xBF58476D1CE4E5B9U, 0x94D049BB133111EBU};

/// The mixing step of SplitMix64, of Steele, Lea and Flood (2014).
constexpr std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ bits >> 30U) * mixing_factors[0];
  bits = (bits ^ bits >> 27U) * mixing_factors[1];
  return bits ^ bits >> 31U;
}

/// Uniform in [0, 1): the lot of one member of a group, from a draw that all share. It costs far less than a draw.
inline double lot(double drawn, std::int64_t id) {
  const auto of_id = std::bit_cast<std::uint64_t>(static_cast<double>(id) + 0x1p52);
  return static_cast<double>(static_cast<std::int64_t>(mixed(std::bit_cast<std::uint64_t>(drawn) + of_id) >> 12U)) *
         0x1p-52;
}

}  // namespace covey::detail
