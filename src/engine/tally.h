#pragma once

#include <array>
#include <vector>

#include "engine/world.h"
#include "plan/plan.h"

namespace covey::detail {

class Executor;
struct Searchers;

/// Counts the neighbours that pass a test about themselves alone, such as being ill, while few pass it. Each of the few
/// is entered in every cell that it can be seen from, so a searcher reads one cell, and nobody need be sorted.
class Tally {
 public:
  /// Finds those who pass, and whether they are few enough and far enough apart.
  void prepare(const Plan& plan, const Search& search, const World& world, Executor& executor);
  bool is_in_use() const { return in_use_; }
  /// `ids` are the searchers' own, which count only with `self`.
  void count(const Searchers& searchers, const double* ids, bool self, double* counts) const;

 private:
  struct Member {
    Vec position;
    double id = 0;
  };
  /// A member in one cell, and the next entry of that cell. Entry 0 ends a list.
  struct Entry {
    std::uint32_t member = 0, next = 0;
    /// Of the list from here on.
    std::uint32_t length = 0;
  };
  /// The cells along x or y. In three dimensions a cell has any depth.
  struct Axis {
    double origin = 0, scale = 0;
    int cells = 1;

    int cell_of(double at) const { return static_cast<int>(std::clamp((at - origin) * scale, 0.0, cells - 1.0)); }
  };

  bool find_members(const Search& search, std::size_t most, const World& world, Executor& executor);
  void choose_cells(double radius, std::size_t searchers, Vec period);
  bool enter_members(double radius, Vec period);

  bool in_use_ = false;
  std::vector<Member> members_;
  std::array<Axis, 2> axes_;
  /// Each cell's first entry.
  std::vector<std::uint32_t> first_;
  std::vector<Entry> entries_;
};

}  // namespace covey::detail
