#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace covey::detail {

// A loop is the term `Op::loop`. Its first argument is its `Op::counter`, and the others are what each pass gives. It
// runs as a program of its own, once for each pass, on the same rows as the program around it.

/// How a loop combines what its passes give.
enum class Fold : std::uint8_t {
  sum,      // a result for each argument
  lowest,   // likewise
  highest,  // likewise
  best,     // the number of the first pass with the highest value above minus infinity, or else NaN
  collect,  // the address of a list of all arguments of all passes, which lasts until the loop runs again
};

constexpr std::string_view name_of(Fold fold) {
  return std::array{"sum", "lowest", "highest", "best", "collect"}[static_cast<std::size_t>(fold)];
}

/// The tag of an `Op::loop`.
struct LoopTag {
  Fold fold = Fold::sum;
  /// Where it collects lists and not numbers: the numbers in each.
  std::uint32_t list_size = 0;

  std::uint64_t tag() const { return std::uint64_t{list_size} << 8U | static_cast<std::uint8_t>(fold); }
  static LoopTag from(std::uint64_t tag) {
    return {static_cast<Fold>(tag & 0xFFU), static_cast<std::uint32_t>(tag >> 8U)};
  }
};

/// The tag of an `Op::counter`.
struct CounterTag {
  /// How many loops are around its own.
  std::uint32_t level = 0;
  std::uint32_t passes = 0;
  /// Tells it from the counters of other loops.
  std::uint32_t identity = 0;

  std::uint64_t tag() const { return std::uint64_t{identity} << 32U | std::uint64_t{passes} << 4U | level; }
  static CounterTag from(std::uint64_t tag) {
    const auto low = static_cast<std::uint32_t>(tag);
    return {low & 0xFU, low >> 4U, static_cast<std::uint32_t>(tag >> 32U)};
  }
};

}  // namespace covey::detail
