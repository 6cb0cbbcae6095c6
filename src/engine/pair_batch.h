#pragma once

#include <span>

#include "engine/pairs.h"
#include "engine/tile.h"

namespace covey::detail {

/// One call of `Service::scan`.
struct ScanCall {
  const Plan& plan;
  const Search& search;
  const Sources& sources;
  std::span<const Operand> args;
  /// Null where the neighbours are agents.
  const Population* cells;

  Vec position(std::size_t row) const {
    const Operand* const parts = &args[scan_argument::position];
    return {parts[0][row], parts[1][row], plan.schema.dimensions == 3 ? parts[2][row] : 0};
  }
  bool has_walls() const { return std::get<kernel::Scan>(search.kernel).finding.walls; }
  /// Of a neighbour.
  Vec position_of(Handle other) const {
    if (cells != nullptr) return cells->lattice().centre(cells->lattice().place_of(cell_index(other)));
    const auto along = [&](int axis) {
      return sources.perception->published[published::position + axis][other.number()];
    };
    return {along(0), along(1), plan.schema.dimensions == 3 ? along(2) : 0};
  }
};

/// Up to `pair_block` pairs, one searching agent's after another's, and what a program over pairs reads of them.
class PairBatch {
 public:
  /// The pairs of one searching row, which begin where those of the span before end.
  struct Span {
    std::uint32_t row = 0, end = 0;
  };

  /// The handles of the neighbours. There is room for one more than a block.
  std::uint32_t* handles() { return handles_.data(); }
  const std::uint32_t* handles() const { return handles_.data(); }
  std::size_t count() const { return span_count_ > 0 ? spans_[span_count_ - 1].end : 0; }
  std::span<const Span> spans() const { return {spans_.data(), span_count_}; }
  /// Gives a row the handles that have been written since the last span, up to `end`.
  void end_span(std::size_t row, std::size_t end) {
    spans_[span_count_] = {static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(end)};
    span_count_ += end > count() ? 1 : 0;
  }
  void clear() { span_count_ = 0; }
  /// Gives a row more neighbours, and calls `flush` whenever the batch is full, which must clear it.
  template <class Flush>
  void add(std::size_t row, std::span<const std::uint32_t> others, const Flush& flush) {
    while (!others.empty()) {
      const std::size_t before = count(), more = std::min(others.size(), pair_block - before);
      std::copy_n(others.begin(), more, &handles_[before]);
      end_span(row, before + more);
      others = others.subspan(more);
      if (count() == pair_block) flush();
    }
  }

  /// Works out each pair's offset and squared distance, and drops those beyond their row's radius, if there are radii.
  void measure(const ScanCall& call, const Operand* radii);
  const double* squared_distances() const { return &geometry_[3 * stride]; }
  /// Whether a program reads what `measure` works out; and whether it or one of its lists does.
  static bool reads_offsets(const PairProgram& program);
  static bool needs_measuring(const PairProgram& program);
  /// Runs a program on the pairs. The machine has the present globals.
  void run(const ScanCall& call, const PairProgram& program, Machine& machine, Services& services);

 private:
  static constexpr std::size_t stride = pair_block + chunk;

  Operand input(const ScanCall& call, const PairInput& source, double* room);
  void read_others(const ScanCall& call, PublishedId column, double* out) const;
  void spread(Operand of_rows, double* out) const;

  std::array<std::uint32_t, stride> handles_{};
  std::array<Span, pair_block + 1> spans_;
  std::size_t span_count_ = 0;
  /// Three columns of offsets, and one of squared distances.
  Buffer<double> geometry_{4 * stride};
  Buffer<double> inputs_;
};

}  // namespace covey::detail
