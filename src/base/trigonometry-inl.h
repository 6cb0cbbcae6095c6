// sin, cos, tan and their inverses, for each lane. No lane's result depends on another lane.
#if defined(COVEY_BASE_TRIGONOMETRY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef COVEY_BASE_TRIGONOMETRY_INL_H
#undef COVEY_BASE_TRIGONOMETRY_INL_H
#else
#define COVEY_BASE_TRIGONOMETRY_INL_H
#endif

#include <numbers>

#include "base/double_double-inl.h"
#include "base/maths_constants.h"
#include "base/quarter_turns.h"

HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {

/// An angle as whole quarter turns and a remainder of at most an eighth of a turn.
struct ReducedAngle {
  /// Only its two low bits count.
  Bits quarters;
  DoubleDouble rest;
};

/// Reduces the chosen lanes again, one by one, with as many digits of pi as any angle needs.
HWY_NOINLINE inline void reduce_exactly(const double* angles, Mask chosen, ReducedAngle& reduced) {
  std::array<std::uint64_t, width> quarters{};
  std::array<double, width> heads{};
  std::array<double, width> tails{};
  for (unsigned lanes = bits_of(chosen); lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const maths::QuarterTurns turns = maths::quarter_turns(angles[lane]);
    quarters[lane] = turns.whole;
    heads[lane] = turns.head;
    tails[lane] = turns.tail;
  }
  const DoubleDouble rest = product({load(heads.data()), load(tails.data())}, all_of(maths::half_pi));
  reduced.quarters = hn::IfThenElse(hn::RebindMask(words, chosen), hn::LoadU(words, quarters.data()), reduced.quarters);
  reduced.rest = choose(chosen, rest, reduced.rest);
}

/// Takes off a multiple of pi/2 in two parts, after Cody and Waite. `angle` is not negative. Where so many digits
/// cancel that two parts are too few, an angle of `careful_from` or more is reduced exactly.
HWY_INLINE ReducedAngle reduce_angle(V angle, double careful_from) {
  const V shifted = angle * all(2 / std::numbers::pi) + all(rounder);
  const V back = all(rounder) - shifted;
  const V tail = back * all(maths::half_pi[1]);
  // Up to ten quarter turns, the product is exact as it is. Beyond, it is made of four that are.
  if (hn::AllTrue(doubles, angle < all(careful_from)))
    return {as_bits(shifted), {angle + back * all(maths::half_pi[0]), tail}};
  const V upper = upper_half(back);
  const V lower = back - upper;
  const V first = all(maths::half_pi_halves[0]);
  const V second = all(maths::half_pi_halves[1]);
  const ReducedAngle reduced{as_bits(shifted),
                             {angle + upper * first + lower * first + upper * second + lower * second, tail}};
  const Mask cancels = hn::And(angle >= all(careful_from), hn::Abs(nearest(reduced.rest)) < angle * all(0x1p-49));
  const Mask hard = hn::Or(cancels, angle >= all(0x1p42));
  if (HWY_LIKELY(hn::AllFalse(doubles, hard))) return reduced;
  std::array<double, width> angles;
  store(angle, angles.data());
  ReducedAngle mended = reduced;
  reduce_exactly(angles.data(), hard, mended);
  return mended;
}

/// Up to ten quarter turns, the digits that cancel cost less than one unit in the last place, which these can afford.
HWY_INLINE ReducedAngle reduce_for_sine(V angle) { return reduce_angle(hn::Abs(angle), 16); }
HWY_INLINE ReducedAngle reduce_for_tangent(V angle) { return reduce_angle(hn::Abs(angle), 1); }

/// `odd` where the number of quarter turns is odd. It has no branch for a scalar processor to mispredict.
HWY_INLINE V by_parity(Bits quarters, V odd, V even) {
  const V is_even = from_bits(hn::And(quarters, all_bits(1)) - all_bits(1));
  return hn::Xor(odd, hn::And(is_even, hn::Xor(odd, even)));
}

HWY_INLINE V sine_of_reduced(Bits quarters, V x) {
  const V square = x * x;
  const V sine = x + x * square * rough_polynomial(maths::sin_terms, square);
  const V cosine = all(1) - (square * all(0.5) - square * square * rough_polynomial(maths::cos_terms, square));
  return hn::Xor(by_parity(quarters, cosine, sine), sign_bit(from_bits(hn::ShiftLeft<62>(quarters))));
}

// These three take the angle and its reduction, so that a caller can reduce many angles first.

HWY_INLINE V sine(V angle, const ReducedAngle& reduced) {
  return hn::Xor(sine_of_reduced(reduced.quarters, nearest(reduced.rest)), sign_bit(angle));
}

HWY_INLINE V cosine(V /*angle*/, const ReducedAngle& reduced) {
  return sine_of_reduced(reduced.quarters + all_bits(1), nearest(reduced.rest));
}

HWY_INLINE V tangent(V angle, const ReducedAngle& reduced) {
  const DoubleDouble x = normalised(reduced.rest);
  const DoubleDouble square = product(x, x);
  const V z = nearest(square);
  DoubleDouble sine = fast_sum(x, product(product(square, x), all_of(maths::minus_sixth)));
  sine.tail += x.head * z * z * polynomial(maths::fine_sin_terms, z);
  DoubleDouble cosine = fast_two_sum(all(1), square.head * all(-0.5));
  cosine.tail += z * z * polynomial(maths::cos_terms, z) - square.tail * all(0.5);
  sine = normalised(sine);
  cosine = normalised(cosine);
  const Bits quarters = reduced.quarters;
  const V ratio =
      nearest(quotient({by_parity(quarters, cosine.head, sine.head), by_parity(quarters, cosine.tail, sine.tail)},
                       {by_parity(quarters, sine.head, cosine.head), by_parity(quarters, sine.tail, cosine.tail)}));
  return hn::Xor(ratio, hn::Xor(from_bits(hn::ShiftLeft<63>(quarters)), sign_bit(angle)));
}

/// The arc sine of `size`, or where it is above one half, the arc cosine, by acos x = 2 asin(sqrt((1 - x) / 2)).
HWY_INLINE DoubleDouble arc_from_nearest_axis(V size, Mask above_half) {
  const V square = hn::IfThenElse(above_half, (all(1) - size) * all(0.5), size * size);
  const V root = hn::Sqrt(square);
  const V upper = upper_half(root);
  const V lower = (square - upper * upper) / (root + upper + all(0x1p-500));
  const V series = square * polynomial(maths::asin_terms, square);
  return choose(above_half, {upper + upper, (lower + root * series) * all(2)}, {size, size * series});
}

/// So many quarter turns, less `arc` with `sign` applied to it.
HWY_INLINE V quarters_less(V quarters, DoubleDouble arc, V sign) {
  const V flip = hn::Xor(sign, all(-0.0));
  return nearest(fast_sum({quarters * all(maths::half_pi[0]), quarters * all(maths::half_pi[1])},
                          {hn::Xor(arc.head, flip), hn::Xor(arc.tail, flip)}));
}

HWY_INLINE V arc_sine(V x) {
  const Mask above_half = hn::Abs(x) > all(0.5);
  const DoubleDouble arc = arc_from_nearest_axis(hn::Abs(x), above_half);
  return hn::Xor(hn::IfThenElse(above_half, quarters_less(all(1), arc, all(0)), nearest(arc)), sign_bit(x));
}

HWY_INLINE V arc_cosine(V x) {
  const Mask above_half = hn::Abs(x) > all(0.5);
  const V quarters = all(1) - hn::IfThenElseZero(above_half, hn::Or(all(1), sign_bit(x)));
  const V sign = hn::Xor(sign_bit(x), hn::IfThenElseZero(above_half, all(-0.0)));
  return quarters_less(quarters, arc_from_nearest_axis(hn::Abs(x), above_half), sign);
}

/// As C's `atan2`, with its rules for zeros and infinities.
HWY_INLINE V arc_tangent(V y, V x) {
  const Mask steep = hn::Abs(y) > hn::Abs(x);
  V small = hn::IfThenElse(steep, hn::Abs(x), hn::Abs(y));
  V large = hn::IfThenElse(steep, hn::Abs(y), hn::Abs(x));
  // Avoids 0 / 0, infinity over infinity, and a sum that overflows.
  if (HWY_UNLIKELY(!hn::AllFalse(doubles, hn::Or(large == all(0), small > all(0x1p1000))))) {
    const V scale = hn::IfThenElse(small > all(0x1p1000), all(0.25), all(1));
    const Mask both_infinite = hn::And(hn::IsInf(small), hn::IsInf(large));
    small = hn::IfThenElse(both_infinite, all(1), small * scale);
    large = hn::IfThenElse(hn::Or(both_infinite, large == all(0)), all(1), large * scale);
  }
  // Near a diagonal, the angle is measured from that: atan t = pi/4 + atan((t - 1) / (t + 1)).
  const Mask diagonal = small + small > large;
  const V t = (small - hn::IfThenElseZero(diagonal, large)) / (large + hn::IfThenElseZero(diagonal, small));
  const V left = hn::Or(all(1), sign_bit(x));
  const V sense = hn::IfThenElse(steep, hn::Neg(left), left);
  const V quarters = hn::IfThenElse(steep, all(1), all(1) - left) + hn::IfThenElseZero(diagonal, sense * all(0.5));
  const V arc = t * sense;
  const V series = arc * (t * t) * polynomial(maths::atan_terms, t * t);
  return hn::Xor(quarters * all(maths::half_pi[0]) + (arc + (series + quarters * all(maths::half_pi[1]))), sign_bit(y));
}

}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
