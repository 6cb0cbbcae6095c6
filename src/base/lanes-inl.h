// What the SIMD kernels share. Highway includes this once for each instruction set, hence the guard that toggles.
#if defined(COVEY_BASE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef COVEY_BASE_LANES_INL_H
#undef COVEY_BASE_LANES_INL_H
#else
#define COVEY_BASE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <utility>

// Loops over axes, columns and lanes must be unrolled for their values to stay in registers.
#define COVEY_EACH(index, count) HWY_UNROLL(8) for (int index = 0; index < static_cast<int>(count); ++index)  // NOLINT

HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::ScalableTag<double> doubles;
inline constexpr std::size_t width = hn::MaxLanes(doubles);
using V = hn::Vec<decltype(doubles)>;
using Mask = hn::Mask<decltype(doubles)>;

HWY_INLINE V all(double value) { return hn::Set(doubles, value); }
HWY_INLINE V load(const double* from) { return hn::LoadU(doubles, from); }
HWY_INLINE void store(V values, double* to) { hn::StoreU(values, doubles, to); }

HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(doubles, mask, bytes.data());
  return bytes[0];
}

/// For each pattern of `Count` bits, the numbers of those that are set, and then zeros.
template <class Number, std::size_t Count>
inline constexpr auto set_bits = [] {
  std::array<std::array<Number, Count>, std::size_t{1} << Count> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    for (std::size_t bit = 0, found = 0; bit < Count; ++bit) {
      if ((bits >> bit & 1U) != 0) table[bits][found++] = static_cast<Number>(bit);
    }
  }
  return table;
}();

/// A gather. It uses plain loads, which beat the gather instructions of many processors.
template <std::size_t... Lane>
HWY_INLINE V pick(const double* from, const std::array<std::size_t, width>& indexes,
                  std::index_sequence<Lane...> /*lanes*/) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  return load(std::array{from[indexes[Lane]]...}.data());
#else
  return V{decltype(V::raw){from[indexes[Lane]]...}};
#endif
}

HWY_INLINE V pick(const double* from, const std::array<std::size_t, width>& indexes) {
  return pick(from, indexes, std::make_index_sequence<width>());
}

/// Adds `term` in the lanes of `mask`. Both forms give the same bits, since a sum that starts at zero is never minus
/// zero.
HWY_INLINE V add_where(Mask mask, V sum, V term) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::IfThenElse(mask, sum + term, sum);
#else
  return sum + hn::IfThenElseZero(mask, term);
#endif
}

template <int Dimensions>
HWY_INLINE V squared_length(const std::array<V, Dimensions>& offset) {
  const V flat = offset[0] * offset[0] + offset[1] * offset[1];
  return Dimensions == 2 ? flat : flat + offset[Dimensions - 1] * offset[Dimensions - 1];
}

/// `offset_between` of covey/geometry.h for one axis of a wrapped world, in each lane.
HWY_INLINE V nearest_image(V offset, double side) {
  return offset - hn::IfThenElseZero(hn::Abs(offset) > all(side / 2), hn::CopySignToAbs(all(side), offset));
}

}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
