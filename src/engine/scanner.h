#pragma once

#include "engine/finder.h"
#include "engine/lockstep.h"

namespace covey::detail {

class Interpreter;

/// One thread's means of answering `Service::scan`. It lists each row's neighbours from the boxes around it, which are
/// the cells themselves or those of `Residents`, or from a `Finder`, and reduces their terms in the order of the list.
/// It hands the calls that suit it to `Lockstep`.
class Scanner {
 public:
  /// `interpreter` runs the programs over pairs.
  Scanner(Interpreter& interpreter, PairLists& lists, Simd simd)
      : interpreter_(interpreter), lists_(lists), simd_(simd) {}

  void run(const ScanCall& call, std::span<double* const> results, std::size_t count);

 private:
  /// A neighbour that may be among the k nearest.
  struct Near {
    double squared_distance = 0;
    Id id = 0;
    std::uint32_t handle = 0;
  };

  void begin(std::size_t count);
  LatticeWindow window_of(std::size_t row, double reach) const;
  bool looks_in_boxes() const { return kernel_->finding.among == Neighbours::near && !call_->search.of.empty(); }
  template <class Flush>
  void list(std::size_t row, double reach, PairBatch& batch, const Flush& flush);
  template <class Flush>
  void list_cells(std::size_t row, const LatticeWindow& window, PairBatch& batch, const Flush& flush);
  template <class Flush>
  void list_agents(std::size_t row, const LatticeWindow& window, PairBatch& batch, const Flush& flush);
  void list_own_boxes(std::size_t rows);
  void reduce_batch();
  void reduce(std::size_t aggregate, Operand terms);
  void keep_candidates(std::size_t row, double radius);
  void find_nearest(std::size_t row);

  Interpreter& interpreter_;
  PairLists& lists_;
  Simd simd_;
  Lockstep lockstep_;
  Finder finder_;

  // The call under way.
  const ScanCall* call_ = nullptr;
  const kernel::Scan* kernel_ = nullptr;
  const Lattice* lattice_ = nullptr;
  std::span<double* const> results_;
  Machine* terms_ = nullptr;
  /// Where it notes the cells that it reads, if their values can change.
  ReadLog* cell_reads_ = nullptr;
  bool measures_ = false;

  PairBatch batch_, candidates_;
  std::vector<Near> nearest_;
  /// For each aggregate, a tile of the highest terms so far. Only `best` uses its own.
  std::vector<double> records_;
  /// The rows whose filter was NaN for some candidate.
  std::vector<std::size_t> spoilt_;
};

}  // namespace covey::detail
