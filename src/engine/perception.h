#pragma once

#include <cstdint>
#include <vector>

#include "engine/joint_grid.h"
#include "engine/link_index.h"
#include "engine/residents.h"
#include "engine/sieve.h"
#include "engine/tally.h"
#include "engine/world.h"
#include "plan/plan.h"
#include "space/grid.h"
#include "space/sight.h"
#include "space/tree.h"

namespace covey::detail {

/// Finds agents' handles by their ids.
class Directory {
 public:
  void clear(std::size_t agents, Workers& workers);
  /// Several threads may add at once.
  void add(double id, Handle handle);
  void remove(double id);
  /// `no_handle` for an agent that is not there. Cells are always there.
  Handle find(double id) const;
  /// The same for a column, in which a NaN stays one.
  void find_all(Operand ids, std::size_t count, double* handles) const;

 private:
  struct Entry {
    double id;
    std::uint32_t handle;
  };
  std::size_t bucket_of(double id) const;

  Buffer<Entry> entries_;
  int bits_ = 1;
};

/// What agents read of others: derived from the world, and then fixed whatever they do meanwhile.
struct Perception {
  explicit Perception(const Plan& plan);

  struct SpeciesGrid {
    Grid grid;
    /// What the grid was arranged for.
    std::uint64_t layout_version = 0;
    double reach = 0;
  };

  /// For each species, and then one past the last.
  std::vector<Handle> first_handle;
  IndexedVector<PublishedId, Buffer<double>> published;
  std::vector<SpeciesGrid> grids;
  IndexedVector<JointGridId, JointGrid> joint_grids;
  IndexedVector<TallyId, Tally> tallies;
  IndexedVector<TreeId, Tree> trees;
  IndexedVector<SieveId, Sieve> sieves;
  Directory directory;
  IndexedVector<TreeId, Bodies> bodies;
  /// For each kind of link: from the agent, and to it.
  std::vector<std::array<LinkIndex, 2>> links;
  Residents residents;
  /// Otherwise `residents` are left from an earlier perception.
  bool lists_residents = false;
  /// The species of cells, or -1.
  int grid;
  /// The version of the world for which each global reduction was last computed.
  IndexedVector<ReductionId, std::uint64_t> reduced_version;

  /// Memory that only `perceive` needs.
  struct Scratch {
    std::vector<double> reaches;
    std::vector<std::size_t> most_searchers;
    Grid::Scratch sorting;
    Buffer<double> spare_column;
  } scratch;

  Handle handle_of(int species, Slot slot) const {
    return (species == grid ? handle_of_cell(0) : first_handle[species]) + slot.number();
  }
  int species_of(Handle handle) const {
    if (is_of_cell(handle)) return grid;
    return static_cast<int>(std::ranges::upper_bound(first_handle, handle) - first_handle.begin()) - 1;
  }
  Slot slot_of(Handle handle, int species) const { return Slot(handle - handle_of(species, Slot(0))); }
  /// Of a cell, a wall, or an agent whose id is published.
  Id id_of(Handle handle) const {
    if (is_of_wall(handle)) return first_wall_id + (handle.number() - first_wall_handle);
    return is_of_cell(handle) ? first_cell_id + cell_index(handle)
                              : static_cast<Id>(published[published::id][handle.number()]);
  }
  std::size_t handle_count() const { return first_handle.back().number(); }
};

/// Indexes and publishes what a group of jobs reads of other agents. It changes the world only by sorting populations.
/// With `room_to_grow`, each species has handles for more than twice its agents.
void perceive(const Plan& plan, const PerceptionPlan& wanted, World& world, Perception& perception, Executor& executor,
              bool room_to_grow = false);

}  // namespace covey::detail
