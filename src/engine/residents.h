#pragma once

#include <span>
#include <vector>

#include "engine/world.h"

namespace covey::detail {

struct Perception;
class Executor;

/// An agent's row in the published columns, which hold all species one after another. It lasts until the next
/// `perceive`. Handle 0 is nobody, and reads as zero. Cells have the handles from `first_cell_handle` on, and no rows.
using Handle = Index<struct HandleTag>;
inline constexpr Handle no_handle{0};

constexpr bool is_of_cell(Handle handle) { return handle.number() >= first_cell_handle; }
constexpr bool is_of_wall(Handle handle) { return handle.number() >= first_wall_handle && !is_of_cell(handle); }
constexpr Handle handle_of_cell(std::uint32_t index) { return Handle(first_cell_handle + index); }
constexpr std::uint32_t cell_index(Handle handle) { return handle.number() - first_cell_handle; }

/// The agents of some species, in a list for each box of a lattice: the cells of the grid, or boxes of its own choice
/// where there is none. Unlike a sorted `Grid`, it can follow one agent's move in constant time.
///
/// The order within a list follows from the ids and from the moves since `fill`, so that no sum depends on the slots.
class Residents {
 public:
  static constexpr std::uint32_t nowhere = UINT32_MAX;

  /// The perception has its handles already.
  void fill(const Schema& schema, std::span<const int> species, const World& world, const Perception& perception,
            Executor& executor);
  void add(Handle handle, Vec position, bool alone);
  /// For an agent that is listed.
  void move(Handle handle, std::uint32_t box);
  void remove(Handle handle);

  const Lattice& lattice() const { return lattice_; }
  /// `nowhere` for an agent that is not listed.
  std::uint32_t box_of(Handle handle) const { return links_[handle.number()].box; }
  /// The first agent of each box, and the one after each agent, as numbers of handles. 0 ends a list.
  /// One past the last box is a 0 too.
  const std::uint32_t* firsts() const { return firsts_.data(); }
  const std::uint32_t* nexts() const { return nexts_.data(); }
  /// All that have been added since `fill` began, though they may have been removed since.
  std::span<const Handle> members() const { return members_; }
  /// How many `fill` added.
  std::size_t first_count() const { return first_count_; }

  /// No agent of a species with `one_per_cell` stands in the cell.
  bool is_free(std::uint32_t cell) const {
    if (all_are_alone_) return firsts_[cell] == 0;
    std::uint32_t each = firsts_[cell];
    while (each != 0 && !links_[each].alone) each = nexts_[each];
    return each == 0;
  }
  /// Some box holds more than one.
  bool is_crowded() const { return sharing_ > 0; }
  /// Some free cell is open.
  bool has_room() const { return taken_ < terrain_->open_count(); }

 private:
  struct Link {
    std::uint32_t previous = 0, box = nowhere;
    /// Its species has `one_per_cell`.
    bool alone = false;
  };

  void link(std::uint32_t handle, std::uint32_t box);

  Lattice lattice_;
  const Terrain* terrain_ = nullptr;
  Buffer<std::uint32_t> firsts_, nexts_;
  std::vector<Link> links_;
  std::vector<Handle> members_;
  std::size_t first_count_ = 0;
  /// The open cells that are not free.
  std::size_t taken_ = 0;
  /// The agents that are not the last of their list.
  std::size_t sharing_ = 0;
  bool all_are_alone_ = false;
};

}  // namespace covey::detail
