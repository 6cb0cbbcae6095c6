// The arithmetic under sin, exp, log and the rest. It has no fused multiply-add, which only some processors have.
#if defined(COVEY_BASE_DOUBLE_DOUBLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef COVEY_BASE_DOUBLE_DOUBLE_INL_H
#undef COVEY_BASE_DOUBLE_DOUBLE_INL_H
#else
#define COVEY_BASE_DOUBLE_DOUBLE_INL_H
#endif

#include <bit>
#include <cstdint>
#include <limits>

#include "base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {

inline constexpr hn::RebindToUnsigned<decltype(doubles)> words;
using Bits = hn::Vec<decltype(words)>;

HWY_INLINE Bits all_bits(std::uint64_t bits) { return hn::Set(words, bits); }
HWY_INLINE Bits as_bits(V value) { return hn::BitCast(words, value); }
HWY_INLINE V from_bits(Bits bits) { return hn::BitCast(doubles, bits); }
HWY_INLINE V sign_bit(V value) { return hn::And(value, all(-0.0)); }

/// Adding this rounds a number below 2^51 to a whole one, which the low bits of the sum then hold.
inline constexpr double rounder = 0x1.8p52;

/// The terms from `First` on, by Estrin's scheme, whose chain of dependent operations is shorter than Horner's.
/// `powers` holds x, x^2, x^4 and x^8.
template <std::size_t First, std::size_t Count, std::size_t Size>
HWY_INLINE V estrin(const std::array<double, Size>& terms, const std::array<V, 4>& powers) {
  if constexpr (Count == 1) {
    return all(terms[First]);
  } else {
    constexpr std::size_t lower = std::bit_floor(Count - 1);
    return estrin<First, lower>(terms, powers) +
           estrin<First + lower, Count - lower>(terms, powers) * powers[std::countr_zero(lower)];
  }
}

/// The constant term comes first.
template <std::size_t Size>
HWY_INLINE V rough_polynomial(const std::array<double, Size>& terms, V x) {
  const V second = x * x;
  const V fourth = second * second;
  return estrin<0, Size>(terms, {x, second, fourth, fourth * fourth});
}

/// Adds the constant term last, so that the result has little more error than that one rounding.
template <std::size_t Size>
HWY_INLINE V polynomial(const std::array<double, Size>& terms, V x) {
  const V second = x * x;
  const V fourth = second * second;
  return all(terms[0]) + x * estrin<1, Size - 1>(terms, {x, second, fourth, fourth * fourth});
}

/// The unevaluated sum of two doubles, which has more precision than one (Dekker, 1971).
struct DoubleDouble {
  V head, tail;
};

HWY_INLINE DoubleDouble all_of(const std::array<double, 2>& parts) { return {all(parts[0]), all(parts[1])}; }
HWY_INLINE V nearest(DoubleDouble value) { return value.head + value.tail; }

HWY_INLINE DoubleDouble choose(Mask mask, DoubleDouble yes, DoubleDouble no) {
  return {hn::IfThenElse(mask, yes.head, no.head), hn::IfThenElse(mask, yes.tail, no.tail)};
}

/// The exact sum, if `a` is a multiple of the last place of `b`, as zero and any larger number are.
HWY_INLINE DoubleDouble fast_two_sum(V a, V b) {
  const V sum = a + b;
  return {sum, (a - sum) + b};
}

/// The same value, with a tail below the last place of its head.
HWY_INLINE DoubleDouble normalised(DoubleDouble value) { return fast_two_sum(value.head, value.tail); }

/// The heads are as for `fast_two_sum`.
HWY_INLINE DoubleDouble fast_sum(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble heads = fast_two_sum(a.head, b.head);
  return {heads.head, heads.tail + a.tail + b.tail};
}

/// The leading 26 bits. The product of two such is exact.
HWY_INLINE V upper_half(V value) { return from_bits(hn::And(as_bits(value), all_bits(~std::uint64_t{0} << 27U))); }

/// Good to about 75 bits, if neither tail reaches above the lower half of its head. Nor does that of the result.
HWY_INLINE DoubleDouble product(DoubleDouble a, DoubleDouble b) {
  const V upper_a = upper_half(a.head);
  const V upper_b = upper_half(b.head);
  return {upper_a * upper_b, upper_a * ((b.head - upper_b) + b.tail) + ((a.head - upper_a) + a.tail) * nearest(b)};
}

/// Good to about 75 bits, if `b` is normalised.
HWY_INLINE DoubleDouble quotient(DoubleDouble a, DoubleDouble b) {
  const V inverse = all(1) / b.head;
  const V head = upper_half(a.head * inverse);
  const V upper_b = upper_half(b.head);
  const V remainder = ((a.head - head * upper_b) + a.tail) - head * ((b.head - upper_b) + b.tail);
  return {head, remainder * inverse};
}

}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
