// clang-format off
#include "base/simd_targets.h"
#include "formula/kernels.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "base/maths.h"
#include "base/random.h"
#include "base/variates.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formula/kernels.cc"
#include <hwy/foreach_target.h>
#include "base/exponential-inl.h"
#include "base/random-inl.h"
#include "base/trigonometry-inl.h"
// clang-format on

// Only operations that IEEE 754 defines to the bit are used: Highway's MulAdd, Min, Max and Round differ by target.
HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {
namespace {

HWY_INLINE V truth(Mask holds) { return hn::IfThenElseZero(holds, all(1)); }
/// A lane with all bits set is a NaN.
HWY_INLINE V nan_with(V result, V a) { return hn::Or(result, hn::VecFromMask(doubles, hn::IsNaN(a))); }
HWY_INLINE V nan_with(V result, V a, V b) { return nan_with(nan_with(result, a), b); }

HWY_INLINE V length_of(V x, V y, V z) {
  const V largest = hn::Abs(x) + hn::Abs(y) + hn::Abs(z);
  const Mask extreme = hn::Or(largest > all(1e139), hn::And(largest > all(0), largest < all(1e-139)));
  if (HWY_LIKELY(hn::AllFalse(doubles, extreme))) return hn::Sqrt(x * x + y * y + z * z);
  std::array<std::array<double, width>, 3> parts;
  store(x, parts[0].data());
  store(y, parts[1].data());
  store(z, parts[2].data());
  for (std::size_t lane = 0; lane < width; ++lane) {
    parts[0][lane] = maths::length(parts[0][lane], parts[1][lane], parts[2][lane]);
  }
  return load(parts[0].data());
}

HWY_INLINE V place_of(V index, V length) {
  const V place = index + hn::IfThenElseZero(index < all(0), length);
  const Mask fits = hn::And(hn::And(place >= all(0), place < length), hn::Floor(index) == index);
  return hn::Or(place, hn::VecFromMask(doubles, hn::Not(fits)));
}

template <Op What>
HWY_INLINE V apply(V a, V b, V c) {
  switch (What) {
    // clang-format off
    case Op::negate:        return hn::Neg(a);
    case Op::absolute:      return hn::Abs(a);
    // Adding zero removes a minus zero, on which targets disagree.
    case Op::floor:         return hn::Floor(a) + all(0);
    case Op::ceil:          return hn::Ceil(a) + all(0);
    case Op::sqrt:          return hn::Sqrt(a);
    case Op::is_nan:        return truth(hn::IsNaN(a));
    case Op::add:           return a + b;
    case Op::subtract:      return a - b;
    case Op::multiply:      return a * b;
    case Op::divide:        return a / b;
    case Op::share:         return hn::IfThenZeroElse(b == all(0), a / b);
    case Op::minimum:       return nan_with(hn::IfThenElse(b < a, b, a), b);
    case Op::maximum:       return nan_with(hn::IfThenElse(b > a, b, a), b);
    case Op::less:          return nan_with(truth(a < b), a, b);
    case Op::less_equal:    return nan_with(truth(a <= b), a, b);
    case Op::equal:         return nan_with(truth(a == b), a, b);
    case Op::not_equal:     return nan_with(truth(hn::Not(a == b)), a, b);
    case Op::within:        return truth(hn::And(a >= b, a <= c));
    case Op::mask_and:      return a * b;
    case Op::mask_or:       return a + b - a * b;
    case Op::mask_and_not:  return a - a * b;
    case Op::select:        return nan_with(hn::IfThenElse(a == all(0), c, b), a);
    case Op::length:        return length_of(a, b, c);
    case Op::nearest_image: return a - hn::CopySign((hn::Ceil(hn::Abs(a) / b - all(0.5)) + all(0)) * b, a);
    case Op::place:         return place_of(a, b);
    default:                return a;
      // clang-format on
  }
}

template <std::size_t Index>
HWY_INLINE V apply_fused(V a, V b, V c) {
  constexpr Fusion fusion = fusions[Index];
  const V inner = apply<fusion.inner>(a, b, c);
  return fusion.reversed ? apply<fusion.outer>(c, inner, c) : apply<fusion.outer>(inner, c, c);
}

template <V (*Apply)(V, V, V)>
void over_lanes(const Instruction& instruction, const Operand* registers, std::size_t count, std::uint64_t /*seed*/) {
  Operand a = registers[instruction.args[0]];
  Operand b = registers[instruction.args[1]];
  Operand c = registers[instruction.args[2]];
  double* out = registers[instruction.out].data;
  for (const double* const end = out + count; out < end;
       out += chunk, a.data += a.step, b.data += b.step, c.data += c.step) {
    HWY_UNROLL(4)
    for (std::size_t at = 0; at < chunk; at += width) {
      const V result = Apply(load(a.data + at), load(b.data + at), load(c.data + at));
      store(result, out + at);
    }
  }
}

template <Op What>
HWY_INLINE V transcendental_of(V a, V b) {
  if constexpr (What == Op::asin) return arc_sine(a);
  if constexpr (What == Op::acos) return arc_cosine(a);
  if constexpr (What == Op::atan2) return arc_tangent(a, b);
  if constexpr (What == Op::tanh) return hyperbolic_tangent(a);
  if constexpr (What == Op::exp) return exponential(a);
  if constexpr (What == Op::log) return logarithm(a);
  if constexpr (What == Op::log10) return decimal_logarithm(a);
  if constexpr (What == Op::power) return power(a, b);
}

/// Unlike `over_lanes` it stops at the last vector that is wanted, as each is costly.
template <Op What>
void transcendental(const Instruction& instruction, const Operand* registers, std::size_t count,
                    std::uint64_t /*seed*/) {
  const Operand a = registers[instruction.args[0]];
  const Operand b = registers[instruction.args[1]];
  double* const out = registers[instruction.out].data;
  for (std::size_t at = 0; at < count; at += width)
    store(transcendental_of<What>(load(a.from(at)), load(b.from(at))), out + at);
}

/// Looks up the small whole powers of one base, as in the chance `1 - (1 - p) ** count(contacts)`.
void powers(const Instruction& instruction, const Operand* registers, std::size_t count, std::uint64_t seed) {
  const Operand base = registers[instruction.args[0]];
  if (!base.is_uniform() || count < 4 * chunk) return transcendental<Op::power>(instruction, registers, count, seed);
  std::array<double, 8> small;
  for (std::size_t at = 0; at < small.size(); at += width)
    store(power(all(base[0]), hn::Iota(doubles, static_cast<double>(at))), &small[at]);
  const Operand exponents = registers[instruction.args[1]];
  double* const out = registers[instruction.out].data;
  for (std::size_t at = 0; at < count; at += width) {
    const V exponent = load(exponents.from(at));
    V found = all(0);
    Mask known = hn::FirstN(doubles, 0);
    COVEY_EACH(whole, small.size()) {
      found = hn::IfThenElse(exponent == all(whole), all(small[whole]), found);
      known = hn::Or(known, exponent == all(whole));
    }
    store(hn::AllTrue(doubles, known) ? found : power(all(base[0]), exponent), out + at);
  }
}

/// In one loop, each vector's chain of operations would be too long for the processor to overlap with the next one's.
template <Op What>
void trigonometric(const Instruction& instruction, const Operand* registers, std::size_t count,
                   std::uint64_t /*seed*/) {
  const Operand angles = registers[instruction.args[0]];
  double* const out = registers[instruction.out].data;
  std::array<ReducedAngle, 16> reduced;
  for (std::size_t first = 0; first < count; first += reduced.size() * width) {
    const std::size_t end = std::min(count, first + reduced.size() * width);
    for (std::size_t at = first, index = 0; at < end; at += width, ++index) {
      const V angle = load(angles.from(at));
      reduced[index] = What == Op::tan ? reduce_for_tangent(angle) : reduce_for_sine(angle);
    }
    for (std::size_t at = first, index = 0; at < end; at += width, ++index) {
      const V angle = load(angles.from(at));
      if constexpr (What == Op::sin) store(sine(angle, reduced[index]), out + at);
      if constexpr (What == Op::cos) store(cosine(angle, reduced[index]), out + at);
      if constexpr (What == Op::tan) store(tangent(angle, reduced[index]), out + at);
    }
  }
}

/// Python's: the result has the sign of the divisor.
void modulo(const Instruction& instruction, const Operand* registers, std::size_t count, std::uint64_t /*seed*/) {
  const auto whole = [](double value) { return std::abs(value) < 0x1p53 && value == std::trunc(value); };
  for (std::size_t at = 0; at < count; ++at) {
    const double a = registers[instruction.args[0]][at];
    const double b = registers[instruction.args[1]][at];
    const double rest = whole(a) && whole(b) && b != 0
                            ? static_cast<double>(static_cast<std::int64_t>(a) % static_cast<std::int64_t>(b))
                            : std::fmod(a, b);
    registers[instruction.out].data[at] = rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest + 0.0;
  }
}

/// One row at a time, as each takes its own number of tries.
template <double (*Variate)(double, double)>
void variate(const Instruction& instruction, const Operand* registers, std::size_t count, std::uint64_t /*seed*/) {
  for (std::size_t at = 0; at < count; ++at)
    registers[instruction.out].data[at] =
        Variate(registers[instruction.args[0]][at], registers[instruction.args[1]][at]);
}

void lots(const Instruction& instruction, const Operand* registers, std::size_t count, std::uint64_t /*seed*/) {
  const Operand drawn = registers[instruction.args[0]], ids = registers[instruction.args[1]];
  double* const out = registers[instruction.out].data;
  for (std::size_t at = 0; at < count; at += width) store(lots_of(load(drawn.from(at)), load(ids.from(at))), out + at);
}

void draws(const Instruction& instruction, const Operand* registers, std::size_t count, std::uint64_t seed) {
  const std::uint64_t key = draw_key(seed, instruction.tag);
  const Operand id = registers[instruction.args[0]];
  const Operand other = registers[instruction.args[1]];
  const auto step = static_cast<std::int64_t>(registers[instruction.args[2]][0]);
  double* const out = registers[instruction.out].data;
  std::size_t at = 0;
  // Narrower vectors are slower than one wide multiplication for each draw.
  for (; width >= 4 && at + chunk / 2 < count; at += chunk)
    draw_chunk(key, id.from(at), other.from(at), step, out + at);
  for (; at < count; ++at)
    out[at] = draw(key, static_cast<std::int64_t>(id[at]), static_cast<std::int64_t>(other[at]), step);
}

std::size_t first_outside(Operand values, std::size_t count, double low, double high) {
  std::size_t at = 0;
  for (const double* data = values.data; at + chunk <= count; at += chunk, data += values.step) {
    Mask inside = hn::FirstN(doubles, width);
    HWY_UNROLL(4)
    for (std::size_t lane = 0; lane < chunk; lane += width) {
      const V value = load(data + lane);
      inside = hn::And(inside, hn::And(value >= all(low), value <= all(high)));
    }
    if (!hn::AllTrue(doubles, inside)) break;
    if (values.is_uniform()) return count;
  }
  while (at < count && values[at] >= low && values[at] <= high) ++at;
  return at;
}

bool holds_for_all(Operand mask, std::size_t count) {
  if (mask.is_uniform()) return count == 0 || mask[0] == 1;
  V differing = all(0);
  std::size_t at = 0;
  for (; at + chunk <= count; at += chunk) {
    V in_chunk = hn::Xor(load(mask.data + at), all(1));
    HWY_UNROLL(16)
    for (std::size_t lane = width; lane < chunk; lane += width)
      in_chunk = hn::Or(in_chunk, hn::Xor(load(mask.data + at + lane), all(1)));
    differing = hn::Or(differing, in_chunk);
  }
  while (at < count && mask.data[at] == 1) ++at;
  const hn::RebindToUnsigned<decltype(doubles)> words;
  return at == count && hn::AllTrue(words, hn::BitCast(words, differing) == hn::Zero(words));
}

// It has no branch for each row, which the processor could not guess.
std::size_t rows_where(Operand mask, bool holds, std::size_t count, TileRow* rows) {
  constexpr std::uint64_t in_each_byte = 0x0101010101010101U;
  const V wanted = all(holds ? 1 : 0);
  TileRow* next = rows;
  std::uint64_t first = 0;
  const double* data = mask.data;
  for (std::size_t at = 0; at < count; at += chunk, data += mask.step) {
    COVEY_EACH(eight, chunk / 8) {
      unsigned bits = 0;
      COVEY_EACH(part, 8 / width) bits |= bits_of(load(data + eight * 8 + part * width) == wanted) << part * width;
      const std::uint64_t numbers = std::bit_cast<std::uint64_t>(set_bits<TileRow, 8>[bits]) + first;
      std::memcpy(next, &numbers, sizeof numbers);
      next += std::popcount(bits);
      first += 8 * in_each_byte;
    }
  }
  while (next != rows && next[-1] >= count) --next;
  return next - rows;
}

void pick_rows(std::span<const double> column, Operand rows, std::size_t count, double* out) {
  const hn::Rebind<std::int32_t, decltype(doubles)> integers;
  const V end = all(static_cast<double>(column.size()));
  for (std::size_t at = 0; at < count; at += width) {
    const V row = load(rows.from(at));
    const Mask inside = hn::And(row >= all(0), row < end);
    std::array<std::int32_t, width> numbers;
    hn::StoreU(hn::DemoteTo(integers, hn::IfThenElseZero(inside, row)), integers, numbers.data());
    std::array<std::size_t, width> indexes;
    COVEY_EACH(lane, width) indexes[lane] = static_cast<std::uint32_t>(numbers[lane]);
    store(hn::Or(pick(column.data(), indexes), hn::VecFromMask(doubles, hn::Not(inside))), out + at);
  }
}

template <Op What>
constexpr Kernel kernel_of() {
  constexpr Operation::Kernel kernel = operation(What).kernel;
  if constexpr (kernel == Operation::Kernel::lanes) return over_lanes<apply<What>>;
  if constexpr (kernel == Operation::Kernel::trigonometric) return trigonometric<What>;
  if constexpr (kernel == Operation::Kernel::transcendental) return What == Op::power ? powers : transcendental<What>;
  if constexpr (kernel == Operation::Kernel::modulo) return modulo;
  if constexpr (What == Op::poisson) return variate<variates::poisson>;
  if constexpr (What == Op::gamma) return variate<variates::gamma>;
  if constexpr (What == Op::von_mises) return variate<variates::von_mises>;
  if constexpr (kernel == Operation::Kernel::lot) return lots;
  if constexpr (kernel == Operation::Kernel::draw) return draws;
  return nullptr;
}

template <std::size_t... Single, std::size_t... Fused>
constexpr Kernels table(std::index_sequence<Single...> /*operations*/, std::index_sequence<Fused...> /*fusions*/) {
  return {{kernel_of<operations[Single].op>()...},
          {over_lanes<apply_fused<Fused>>...},
          first_outside,
          holds_for_all,
          rows_where,
          pick_rows};
}

const Kernels& kernels() {
  static constexpr Kernels all_kernels =
      table(std::make_index_sequence<operations.size()>(), std::make_index_sequence<fusions.size()>());
  return all_kernels;
}

}  // namespace
}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::detail {

const Kernels& kernels_for(Simd simd) { return COVEY_VERSION_FOR(simd, kernels)(); }

}  // namespace covey::detail
#endif
