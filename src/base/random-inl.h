// The draws of base/random.h, a vector at a time. Highway includes this once for each instruction set.
#if defined(COVEY_BASE_RANDOM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef COVEY_BASE_RANDOM_INL_H
#undef COVEY_BASE_RANDOM_INL_H
#else
#define COVEY_BASE_RANDOM_INL_H
#endif

#include "base/buffer.h"
#include "base/double_double-inl.h"
#include "base/random.h"

HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {

/// The product of the low 32 bits of each.
HWY_INLINE Bits low_product(Bits a, Bits b) {
#if HWY_TARGET == HWY_SCALAR
  return all_bits((hn::GetLane(a) & UINT32_MAX) * (hn::GetLane(b) & UINT32_MAX));
#else
  const hn::Repartition<std::uint32_t, decltype(words)> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
#endif
}

/// One round of `philox`. Vectors have no wide multiplication, so it is made of four of 32 bits.
HWY_INLINE void philox_round(Bits& first, Bits& second, Bits key) {
  const Bits low = all_bits(philox_multiplier), high = all_bits(philox_multiplier >> 32U), mask = all_bits(UINT32_MAX);
  const Bits upper = hn::ShiftRight<32>(first);
  const Bits bottom = low_product(first, low);
  const Bits cross = low_product(upper, low) + hn::ShiftRight<32>(bottom);
  const Bits middle = low_product(first, high) + hn::And(cross, mask);
  first =
      hn::Xor(low_product(upper, high) + hn::ShiftRight<32>(cross) + hn::ShiftRight<32>(middle), hn::Xor(key, second));
  second = hn::Or(hn::ShiftLeft<32>(middle), hn::And(bottom, mask));
}

/// The low 64 bits of a product.
HWY_INLINE Bits times(Bits a, std::uint64_t factor) {
#if HWY_ARCH_WASM
  return a * all_bits(factor);
#else
  const Bits low = all_bits(factor), high = all_bits(factor >> 32U);
  return low_product(a, low) + hn::ShiftLeft<32>(low_product(a, high) + low_product(hn::ShiftRight<32>(a), low));
#endif
}

/// `lot` in each lane.
HWY_INLINE V lots_of(V drawn, V ids) {
  const auto bits_unless_nan = [](V value) { return as_bits(hn::IfThenZeroElse(hn::IsNaN(value), value)); };
  Bits bits = bits_unless_nan(drawn) + bits_unless_nan(ids + all(0x1p52));
  bits = times(hn::Xor(bits, hn::ShiftRight<30>(bits)), mixing_factors[0]);
  bits = times(hn::Xor(bits, hn::ShiftRight<27>(bits)), mixing_factors[1]);
  return from_bits(hn::Or(hn::ShiftRight<12>(hn::Xor(bits, hn::ShiftRight<31>(bits))), as_bits(all(1)))) - all(1);
}

/// An id in the upper 44 bits. Adding `rounder` leaves a whole number in the low bits of the sum. A NaN counts as 0.
HWY_INLINE Bits id_bits(const double* ids) {
  return hn::ShiftLeft<20>(as_bits(hn::IfThenZeroElse(hn::IsNaN(load(ids)), load(ids) + all(rounder))));
}

/// `draw` for a `chunk` of ids. Each round waits for the last, so its vectors go side by side.
HWY_INLINE void draw_chunk(std::uint64_t key, const double* ids, const double* others, std::int64_t step, double* out) {
  constexpr std::size_t vectors = chunk / width;
  const auto steps = static_cast<std::uint64_t>(step);
  std::array<Bits, vectors> first;
  std::array<Bits, vectors> second;
  COVEY_EACH(index, vectors) {
    first[index] = hn::Or(id_bits(ids + index * width), all_bits(steps & 0xFFFFFU));
    second[index] = hn::Or(id_bits(others + index * width), all_bits(steps >> 20U & 0xFFFFFU));
  }
  for (int round = 0; round < 10; ++round, key += philox_key_step) {
    COVEY_EACH(index, vectors) philox_round(first[index], second[index], all_bits(key));
  }
  COVEY_EACH(index, vectors) {
    // The top 52 bits, and then the 53rd.
    const V most = from_bits(hn::Or(hn::ShiftRight<12>(first[index]), as_bits(all(1)))) - all(1);
    const auto is_odd = hn::RebindMask(doubles, hn::TestBit(first[index], all_bits(1U << 11U)));
    store(most + hn::IfThenElseZero(is_odd, all(0x1p-53)), out + index * width);
  }
}

}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
