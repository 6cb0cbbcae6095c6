#include "base/quarter_turns.h"

#include <bit>
#include <cmath>
#include <limits>

#include "base/maths_constants.h"

namespace covey::detail::maths {

// By the method of Payne and Hanek (1983). The angle is a whole number times a power of two, so the leading bits of
// 2/pi add only whole turns to the product. The next 192 are enough for any double.
QuarterTurns quarter_turns(double angle) {
  if (std::isinf(angle)) return {0, std::numeric_limits<double>::quiet_NaN(), 0};
  const auto bits = std::bit_cast<std::uint64_t>(angle);
  const __uint128_t significand = (bits & ~std::uint64_t{0} >> 12U) | std::uint64_t{1} << 52U;
  const int exponent = static_cast<int>(bits >> 52U) - 1075;
  const auto first_bit = static_cast<unsigned>(exponent + 62);
  const auto word = [&](unsigned index) {
    const std::uint64_t* const from = &two_over_pi_bits[first_bit / 64 + index];
    return from[0] << first_bit % 64 | from[1] >> 1U >> (63 - first_bit % 64);
  };
  // In fixed point, with two bits before the point.
  const __uint128_t turns = (significand * word(0) << 64U) + significand * word(1) + (significand * word(2) >> 64U);
  const auto rest = static_cast<__int128_t>(turns << 2U);
  constexpr std::int64_t piece = (std::int64_t{1} << 43U) - 1;
  const double high = static_cast<double>(static_cast<std::int64_t>(rest >> 86U)) * 0x1p-42;
  const double middle = static_cast<double>(static_cast<std::int64_t>(rest >> 43U) & piece) * 0x1p-85;
  const double low = static_cast<double>(static_cast<std::int64_t>(rest) & piece) * 0x1p-128;
  const double upper = high + middle;
  const double lower = ((high - upper) + middle) + low;
  const double head = upper + lower;
  return {static_cast<std::uint64_t>(turns >> 126U) + (rest < 0 ? 1 : 0), head, (upper - head) + lower};
}

}  // namespace covey::detail::maths
