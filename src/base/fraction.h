#pragma once

namespace covey::detail {

struct Fraction {
  double numerator = 1, denominator = 1;
};

/// The simple fraction that a double stands for, such as 7/10 for 0.7 or 1/60 for 1 / 60. A whole multiple of it then
/// rounds once: 3 * 7 / 10 is 2.1, though 3 * 0.7 is not. A value that is exact as it is, or near no fraction with a
/// denominator up to 10^9, is given over 1.
Fraction fraction_of(double value);

}  // namespace covey::detail
