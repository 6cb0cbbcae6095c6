#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "formula/kernels.h"
#include "plan/schema.h"
#include "space/column_geometry.h"
#include "space/lattice.h"

namespace covey::detail {

/// An agent's row in its population. It changes whenever the population is sorted, or loses a member.
using Slot = Index<struct SlotTag>;

/// Counts changes, so that whatever is derived from them can tell that it is stale.
class Version {
 public:
  /// Once one thread has called this, several may until the next `now`, as they then only read.
  void touch() {
    if (!touched_) touched_ = true;
  }
  /// Never 0. It is higher than before if there has been a `touch` since.
  std::uint64_t now() const { return count_ += std::exchange(touched_, false) ? 1 : 0; }

 private:
  mutable std::uint64_t count_ = 1;
  mutable bool touched_ = false;
};

/// The agents of one species, as columns. Their order is the index's business, and no result depends on it.
/// Every change goes through a method that moves the versions which it affects.
class Population {
 public:
  /// No agents, and no columns.
  Population() = default;
  /// No agents yet.
  explicit Population(const Schema& schema);
  /// Agents that lack every value that a `start` gives.
  static Population newborn(const Schema& schema, int species, std::size_t count);
  /// Cells that lack their states and variables. A cell's slot is its index, for life.
  static Population cells(const Schema& schema, const Lattice& lattice);

  bool is_of_cells() const { return lattice_.has_value(); }
  /// Only of cells.
  const Lattice& lattice() const { return *lattice_; }
  /// Whether a column's values follow from the slots. `read` would store them, so threads must use `at` or `compute`.
  bool is_computed(ColumnId column) const { return lattice_ && follows_from_cell(column); }
  /// The values of such a column, for consecutive slots.
  void compute(ColumnId column, Slot first, std::size_t count, double* out) const;

  std::size_t count() const { return count_; }
  int dimensions() const { return dimensions_; }
  IndexRange<Slot> slots() const { return {Slot(0), Slot(count_)}; }

  double at(ColumnId column, Slot slot) const {
    return is_computed(column) ? computed(column, slot) : columns_[column].operand()[slot.number()];
  }
  Id id(Slot slot) const {
    return lattice_ ? first_cell_id + slot.number() : static_cast<Id>(columns_[column::id].values[slot.number()]);
  }
  /// For an agent, it looks through all slots.
  std::optional<Slot> slot_of(Id wanted) const;
  Vec vector(ColumnId first, Slot slot) const {
    return {at(first, slot), at(first + 1, slot), dimensions_ == 3 ? at(first + 2, slot) : 0};
  }
  /// Uniform while all agents have the same value, as only that is then stored. Ids and positions are never uniform.
  Operand read(ColumnId column) const {
    if (is_computed(column)) store_computed(column);
    return columns_[column].operand();
  }
  Points positions() const;
  /// By slot.
  std::vector<Id> ids() const;
  /// Each slot's rank in order of id.
  const std::uint32_t* ranks(Simd simd, Workers& workers) const;

  /// A column's values, to change them. Threads may call this and `set` at once, for columns that one has asked for
  /// first.
  double* write(ColumnId column) {
    contents_.touch();
    if (column == column::id) order_.touch();
    if (is_always_stored(column)) layout_.touch();
    Column& own = columns_[column];
    return own.stored ? own.values.data() : own.store(count_).data();
  }
  Points write_positions();
  void set(ColumnId column, Slot slot, double value);
  void set(ColumnId first, Slot slot, Vec value);
  /// Starts `state_time` again unless the agent is in that state already.
  void set_state(Slot slot, double state);
  /// Trades a column's values for a buffer of as many.
  void swap_values(ColumnId column, Buffer<double>& values);
  /// All the places where a column of lists holds an address, to move the lists, which changes no value.
  std::span<double> addresses(ColumnId column);
  /// Stores a single value for each column in which all have the same.
  void compact();
  void append(Population&& others);
  /// `slots` is in any order and may have repeats.
  void remove(std::vector<Slot> slots);
  /// Has `remove` keep the ids until they are taken.
  void note_departures() { notes_departures_ = true; }
  std::vector<Id> take_departed() { return std::exchange(departed_, {}); }
  /// The agent in slot `order[i]` goes to slot `i`. With `swap`, columns trade buffers with `spare` and save a copy.
  void permute(const std::uint32_t* order, Buffer<double>& spare, bool swap, Workers& workers);

  /// Of the members and their values, whatever their order.
  std::uint64_t contents_version() const { return contents_.now(); }
  /// Of each slot's position.
  std::uint64_t layout_version() const { return layout_.now(); }
  /// Of each slot's id.
  std::uint64_t order_version() const { return order_.now(); }

 private:
  struct Column {
    Buffer<double> values;
    std::array<double, chunk> single{};
    bool stored = false;

    Operand operand() const {
      // Programs never write to their inputs.
      return stored ? Operand{const_cast<double*>(values.data()), chunk}
                    : Operand{const_cast<double*>(single.data()), 0};
    }
    Buffer<double>& store(std::size_t count);
    /// Goes back to a single value if all are the same.
    void compact();
  };

  bool is_always_stored(ColumnId column) const { return column < column::position + dimensions_; }
  void touch_order();
  double computed(ColumnId column, Slot slot) const;
  void store_computed(ColumnId column) const;

  std::size_t count_ = 0;
  int dimensions_ = 2;
  std::optional<Lattice> lattice_;
  mutable IndexedVector<ColumnId, Column> columns_;
  Version contents_, layout_, order_;
  bool notes_departures_ = false;
  std::vector<Id> departed_;
  mutable Buffer<std::uint32_t> ranks_;
  mutable std::uint64_t ranked_order_ = 0;
};

}  // namespace covey::detail
