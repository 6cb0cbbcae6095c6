#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/operand.h"

namespace covey::detail {

/// Consecutive agents, by handle, that a vector of searching agents must test.
struct CandidateRange {
  std::uint32_t begin = 0, end = 0;
  /// A bit for each lane that it is for.
  std::uint8_t lanes = 0;
  /// It lies across an edge of a wrapped world.
  bool across = false;
  /// It holds some of the searching agents themselves, who must not count themselves.
  bool own = false;
};

/// A loop over rows, a vector at a time, in terms that a host can turn into machine code one for one. A truth is a lane
/// with all bits set or none.
struct LaneCode {
#ifdef __wasm__
  static constexpr std::size_t width = 2;
#else
  static constexpr std::size_t width = 4;
#endif
  using Id = std::uint32_t;

  enum class Op : std::uint8_t {
    // These read what `index` names.
    constant,  // whose bits are the index
    variable,
    column,   // the present rows of a column that starts at this index of `memory`
    single,   // one value for all rows, which fills a vector at this index of `memory`
    operand,  // the present rows of an operand
    other,    // an operand's value at the present candidate, in every lane
    // These read where the loop is.
    row,          // each lane's number among the rows
    range_begin,  // the present range's first handle
    range_gaps,   // true in the lanes that the present range is not for
    // These have one argument.
    sqrt,
    floor,
    ceil,
    // These have two.
    add,
    subtract,
    multiply,
    divide,
    minimum,  // a if a < b, otherwise b
    maximum,  // a if a > b, otherwise b
    bit_and,
    bit_or,
    bit_xor,
    bit_clear,  // b without the bits of a
    less,
    less_equal,
    equal,
    not_equal,  // true of a NaN
    unordered,  // either is NaN
    // This has three.
    blend,  // b where a is true, otherwise c
  };

  static constexpr std::size_t arity(Op op) { return op < Op::sqrt ? 0 : op < Op::add ? 1 : op < Op::blend ? 2 : 3; }

  struct Value {
    Op op = Op::constant;
    std::array<Id, 3> args{};
    std::uint64_t index = 0;

    friend bool operator==(const Value&, const Value&) = default;
  };

  /// A value is computed when a statement first needs it.
  struct Statement {
    enum class Kind : std::uint8_t {
      store,       // to the present rows of the column at `index` in `memory`
      hand_over,   // to the present rows of the operand `index`
      set,         // the variable `index`, which the rest of the section must not read
      give_up_if,  // any lane is true: the function returns false
      if_any,      // up to the matching `end`, statements are skipped unless some lane is true
      end,
    };

    Kind kind = Kind::store;
    Id value = 0;
    std::uint32_t index = 0;
  };
  using Section = std::vector<Statement>;

  /// The sections of a loop that also goes through the candidates of each vector of rows.
  struct Candidates {
    Section each_range;
    /// For each candidate of a range that is neither `own` nor `across`, of one that is `own` alone, and of the rest.
    /// Where `own` is empty, `plain` stands in for it.
    Section plain, own, across;
    Section last;
  };

  /// Each after its arguments.
  std::vector<Value> values;
  /// Those with low numbers get registers first.
  std::size_t variables = 0;
  /// What each vector of rows begins with.
  Section first;
  std::optional<Candidates> candidates;
};

/// What the machine code of a `LaneCode` is called with.
struct LaneArguments {
  const Operand* operands = nullptr;
  double* memory = nullptr;
  /// At least 1. The loop may go on to the end of the last `chunk`.
  std::size_t count = 0;
  const CandidateRange* ranges = nullptr;
  /// Where the first vector's ranges start, and then where they end.
  const std::uint32_t* starts = nullptr;
  /// From there to the next vector's: 1, or 0 if all have the same ranges.
  std::size_t starts_step = 0;
};

}  // namespace covey::detail
