#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/operand.h"
#include "formula/list_heap.h"

namespace covey::detail {

/// An index that names no item of its list.
struct BadIndex {
  /// The tag of its `Op::place`.
  std::uint64_t site = 0;
  double index = 0, length = 0;

  friend auto operator<=>(const BadIndex&, const BadIndex&) = default;
};

/// Finds which bad index a NaN comes from. Programs meet others too, in branches that are not chosen, so only running
/// them again with some forgiven can tell.
struct IndexProbe {
  static constexpr std::size_t most_met = 100'000;

  /// The first of those that the programs met.
  std::set<BadIndex> met;
  /// Those up to this one give NaN, and the others the first item.
  std::optional<BadIndex> last_unforgiven;
};

/// The lists that one thread's programs can read: those of a heap, and those that its loops have made.
class ListMemory {
 public:
  void use(const ListHeap& heap) { heap_ = &heap; }

  /// A segment for a loop's lists, until it is given back.
  std::uint32_t take_segment();
  void give_back(std::uint32_t segment);
  /// Makes room in such a segment, from its start.
  double* room_in(std::uint32_t segment, std::size_t numbers);

  /// Null unless a list of so many numbers can be read there.
  const double* find(double at, std::size_t numbers) const;

  // These carry out the operations of the same names.

  void element(Operand addresses, std::size_t count, double* out) const;
  void whole(Operand lists, std::size_t numbers, std::size_t count, double* out) const;
  void keep(Operand lists, Operand guard, std::size_t numbers, std::size_t count, double* out) const;
  /// Only while there is a probe.
  void place(Operand indices, Operand lengths, std::uint64_t site, std::size_t count, double* out) const;

  /// Null ends the probing.
  void set_probe(IndexProbe* probe) {
    probe_ = probe;
    ++probes_;
  }
  bool is_probing() const { return probe_ != nullptr; }
  /// Changes whenever `Op::place` may give other values than before.
  std::uint64_t probe_version() const { return probes_; }

 private:
  struct Stretch {
    double first = 0;
    std::span<const double> numbers;
  };

  /// The segment that an address names. It has no numbers if there is none.
  Stretch segment_at(double at) const;

  const ListHeap* heap_ = nullptr;
  /// The segments from 1 on.
  std::vector<Buffer<double>> own_;
  std::vector<std::uint32_t> spare_;
  IndexProbe* probe_ = nullptr;
  std::uint64_t probes_ = 0;
};

}  // namespace covey::detail
