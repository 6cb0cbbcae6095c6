#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/free_point.h"
#include "engine/neighbour_search.h"
#include "engine/scanner.h"

namespace covey::detail {

/// A value out of range.
struct Fault {
  /// Nobody in a job for the world.
  Id id = nobody;
  int species = 0;
  /// Absent where a move went out of all bounds.
  const Check* check = nullptr;
  double value = 0;
  /// `anywhere()` found no point for this agent or one beside it, and gave NaN.
  bool found_no_point = false;
  /// What the NaN comes from, if it is one.
  std::optional<BadIndex> bad_index;
};

/// One thread's means of running programs: their registers, and the services that they call.
class alignas(64) Interpreter final : public Services {
 public:
  /// One that serves another shares its lists.
  Interpreter(const Plan& plan, Simd simd, std::shared_ptr<ListMemory> lists = std::make_shared<ListMemory>());

  /// The outputs last until this interpreter runs the same program again.
  const Machine& run(const Routine& routine, const Sources& sources, const Tile& tile);
  /// Runs a job again, for the newborn with this number among those of a `spawn.count`, and says whether it `passes`.
  bool run_for_sibling(const Job& job, const Sources& sources, const Tile& tile, std::size_t sibling);
  /// Whether all checks of a job held for a tile.
  bool is_sound(const Job& job, const Machine& machine, const Tile& tile) const;
  /// Reports any value that a check refuses, and says whether there was none.
  bool passes(const Job& job, const Machine& machine, const Sources& sources, const Tile& tile);
  /// Keeps the fault of the lowest id.
  void report(const Fault& found) {
    if (!fault_ || found.id < fault_->id) fault_ = found;
  }
  std::optional<Fault> take_fault() { return std::exchange(fault_, std::nullopt); }
  /// What a `Combine::list` aggregate found in the last tile.
  std::span<const Pair> list(ListId id) const { return lists_[id]; }
  const ListMemory& list_memory() const { return *list_memory_; }
  /// A program's registers, with the present globals in them.
  Machine& machine_of(const Routine& routine, const World& world);
  /// Lets go of a program's registers.
  void forget(const Routine& routine) { machines_[routine.id].reset(); }

 private:
  using Args = std::span<const Operand>;
  using Columns = std::span<double* const>;

  void serve(const Program::Call& call, Args args, Columns results, std::size_t count) override;
  // In diagnosis.cc.
  const Machine& run_probing(const Job& job, const Sources& sources, const Tile& tile, IndexProbe& probe);
  std::optional<BadIndex> index_to_blame(const Job& job, const Sources& sources, const Tile& tile,
                                         const std::set<BadIndex>& suspects, OutputId output, std::size_t row);
  void search_for_pairs(const Search& search, Args args, Columns results, std::size_t count);
  void scan(const Search& search, Args args, Columns results, std::size_t count);
  void fetch(FetchId id, Args args, double* out, std::size_t count) const;
  Operand column_of(const Tile& tile, ColumnId column);
  void find_free_points(Args args, Columns results, std::size_t count);
  void follow_paths(Service service, Args args, Columns results, std::size_t count) const;

  const Plan& plan_;
  Simd simd_;
  const Kernels& kernels_;
  /// Those of the program under way.
  const Sources* sources_ = nullptr;
  Tile tile_;
  std::shared_ptr<ListMemory> list_memory_;
  IndexedVector<RoutineId, std::unique_ptr<Machine>> machines_;
  std::size_t sibling_ = 0;
  /// A tile of each column that follows from the cells' indices.
  Buffer<double> computed_;
  PairLists lists_;
  NeighbourSearch search_;
  /// One for each scan that runs inside another's program over pairs, of which `scans_under_way_` are in use.
  std::vector<std::unique_ptr<Scanner>> scanners_;
  std::size_t scans_under_way_ = 0;
  /// Runs the searches that this one's programs over pairs ask for.
  std::unique_ptr<Interpreter> inner_;
  std::vector<Tree::Found> nearest_senders_;
  FreePointFinder free_points_;
  bool found_no_point_ = false;
  std::optional<Fault> fault_;
};

}  // namespace covey::detail
