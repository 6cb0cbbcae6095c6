#include "base/fraction.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

namespace covey::detail {

// Tries the convergents of the value's continued fraction.
Fraction fraction_of(double value) {
  Fraction before{1, 0};
  Fraction latest{std::floor(value), 1};
  for (double rest = value; value > 0 && latest.denominator <= 1e9;) {
    if (latest.numerator / latest.denominator == value)
      return std::has_single_bit(static_cast<std::uint32_t>(latest.denominator)) ? Fraction{value, 1} : latest;
    rest = 1 / (rest - std::floor(rest));
    const double whole = std::floor(rest);
    before = std::exchange(
        latest, {whole * latest.numerator + before.numerator, whole * latest.denominator + before.denominator});
  }
  return {value, 1};
}

}  // namespace covey::detail
