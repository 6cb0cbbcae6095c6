#include "engine/interval.h"

#include <functional>

namespace covey::detail {
namespace {

constexpr ValueRange any_number{-infinity, infinity};

/// For an operation that is monotonic in each argument.
template <class Operation>
ValueRange at_corners(const ValueRange& a, const ValueRange& b, const Operation& operation) {
  const double first = operation(a.low, b.low), second = operation(a.low, b.high);
  const double third = operation(a.high, b.low), fourth = operation(a.high, b.high);
  if (std::isunordered(first, second) || std::isunordered(third, fourth)) return ValueRange::anything();
  return {std::min(std::min(first, second), std::min(third, fourth)),
          std::max(std::max(first, second), std::max(third, fourth))};
}

ValueRange product_bounds(const ValueRange& a, const ValueRange& b) {
  if ((a.holds_zero() && !b.is_finite()) || (b.holds_zero() && !a.is_finite())) return ValueRange::anything();
  return at_corners(a, b, std::multiplies{});
}

/// With `zero_is_safe`, 0 / 0 is no NaN.
ValueRange quotient_bounds(const ValueRange& a, const ValueRange& b, bool zero_is_safe) {
  if (!b.holds_zero()) return at_corners(a, b, std::divides{});
  return {-infinity, infinity, (a.holds_zero() && !zero_is_safe) || (!a.is_finite() && !b.is_finite())};
}

ValueRange size_bounds(const ValueRange& a) {
  return {a.holds_zero() ? 0 : std::min(std::abs(a.low), std::abs(a.high)), std::max(-a.low, a.high)};
}

/// A length is not always worked out by the same steps, so this has a margin.
ValueRange length_bounds(const ValueRange& a, const ValueRange& b, const ValueRange& c) {
  if (!a.is_finite() || !b.is_finite() || !c.is_finite()) return {0, infinity, true};
  const std::array parts = {size_bounds(a), size_bounds(b), size_bounds(c)};
  return {std::max({parts[0].low, parts[1].low, parts[2].low}) * 0.99,
          (parts[0].high + parts[1].high + parts[2].high) * 1.01};
}

ValueRange truth_bounds(bool always, bool ever) { return {always ? 1.0 : 0.0, ever ? 1.0 : 0.0}; }

ValueRange choice_bounds(const ValueRange& test, const ValueRange& chosen, const ValueRange& otherwise) {
  ValueRange found{.may_be_nan = test.may_be_nan};
  if (test.low < 0 || test.high > 0) found.add(chosen);
  if (test.holds_zero()) found.add(otherwise);
  return found;
}

/// Where no argument is NaN.
ValueRange bounds_for_numbers(Op op, const ValueRange& a, const ValueRange& b, const ValueRange& c) {
  const bool same = a.low == b.high && a.high == b.low;
  const bool meet = a.low <= b.high && b.low <= a.high;
  switch (op) {
    // clang-format off
    case Op::copy:         return a;
    case Op::negate:       return {-a.high, -a.low};
    case Op::absolute:     return size_bounds(a);
    case Op::floor:        return {std::floor(a.low), std::floor(a.high)};
    case Op::ceil:         return {std::ceil(a.low), std::ceil(a.high)};
    case Op::sqrt:         return {std::sqrt(std::max(a.low, 0.0)), std::sqrt(std::max(a.high, 0.0)), a.low < 0};
    case Op::add:          return at_corners(a, b, std::plus{});
    case Op::subtract:     return at_corners(a, b, std::minus{});
    case Op::multiply:     return product_bounds(a, b);
    case Op::divide:       return quotient_bounds(a, b, false);
    case Op::share:        return quotient_bounds(a, b, true);
    case Op::modulo:       return a.is_finite() && b.low > 0 ? ValueRange{0, b.high} : ValueRange::anything();
    case Op::minimum:      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::maximum:      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::less:         return truth_bounds(a.high < b.low, a.low < b.high);
    case Op::less_equal:   return truth_bounds(a.high <= b.low, a.low <= b.high);
    case Op::equal:        return truth_bounds(same, meet);
    case Op::not_equal:    return truth_bounds(!meet, !same);
    case Op::mask_and:     return truth_bounds(a.low > 0 && b.low > 0, a.high > 0 && b.high > 0);
    case Op::mask_or:      return truth_bounds(a.low > 0 || b.low > 0, a.high > 0 || b.high > 0);
    case Op::mask_and_not: return truth_bounds(a.low > 0 && b.high <= 0, a.high > 0 && b.low <= 0);
    case Op::length:       return length_bounds(a, b, c);
    case Op::sin:
    case Op::cos:
    case Op::tanh:         return {-2, 2, !a.is_finite()};
    case Op::exp:          return {0, infinity};
    case Op::atan2:        return any_number;
    default:               return ValueRange::anything();
      // clang-format on
  }
}

}  // namespace

ValueRange bounds_of(Op op, const ValueRange& a, const ValueRange& b, const ValueRange& c) {
  if (op == Op::select) return choice_bounds(a, b, c);
  if (op == Op::is_nan) return truth_bounds(false, a.may_be_nan);
  const auto [low, high, makes_nan] = bounds_for_numbers(op, a, b, c);
  return {low, high, makes_nan || a.may_be_nan || b.may_be_nan || c.may_be_nan};
}

}  // namespace covey::detail
