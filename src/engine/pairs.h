#pragma once

#include <span>
#include <vector>

#include "engine/traversal.h"
#include "formula/machine.h"

namespace covey::detail {

/// The most pairs that a pair program computes at a time.
inline constexpr std::size_t pair_block = tile_size;

/// An agent of the tile and one of its neighbours.
struct Pair {
  std::uint32_t agent = 0;
  Handle other;
  /// In a list of `Combine::values`, the pair's term instead.
  double squared_distance = 0;
};

using PairLists = IndexedVector<ListId, std::vector<Pair>>;

/// The columns that a block of pairs is given.
struct PairInputs {
  static constexpr std::size_t stride = pair_block + chunk;
  /// The indices in `room` of the columns that every program may have; the offsets come first.
  static constexpr std::size_t squared = 3, distance = 4, handle = 5, spare = 6, first_copy = 10;
  static constexpr std::size_t column_of_other(std::size_t index) { return first_copy + 2 * index; }
  static constexpr std::size_t column_of_own(std::size_t index) { return first_copy + 2 * index + 1; }

  double* column(std::size_t index) { return &room[index * stride]; }

  Buffer<double> room;
  /// What to copy: published columns, by handle; and the agents' own, by their row in the tile. Both lists are empty,
  /// or both have a length that is even and not zero. A `best` finds the ids first among the others'.
  std::vector<const double*> of_others, own;
  bool wants_distance = false, wants_handle = false;
};

/// A pair program, bound to its inputs, and where its results go.
struct PairWork {
  const Searchers& searchers;
  const PairProgram& program;
  Machine& machine;
  Services& services;
  PairInputs& inputs;
  /// A column for each aggregate, which goes on from what it holds.
  std::span<double* const> results;
  /// For each `best`: a tile of the highest terms so far, and one of their ids.
  double* records;
  PairLists& lists;
};

/// Runs the program on all the rows and reduces its terms, each agent's in the order of its neighbours.
void reduce_pairs(Simd simd, const PairWork& work, const PairRows& rows);

}  // namespace covey::detail
