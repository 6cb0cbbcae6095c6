#pragma once

#include "space/grid.h"

namespace covey::detail {

struct Candidates;
struct Perception;
struct Searchers;

/// One grid for the members of many species. Where each species has few members within reach of an agent, looking in
/// every species' own grid would cost more than the neighbours do.
class JointGrid {
 public:
  /// From the published positions. `reach` is the usual radius of the searches to come.
  void arrange(std::span<const int> species, double reach, int dimensions, Perception& perception, Simd simd,
               Workers& workers);
  /// False where the species' own grids serve better.
  bool is_in_use() const { return in_use_; }
  /// As `Traversal::find_candidates`, for groups of `width` agents. Each range is for one lane.
  void find_candidates(const Searchers& searchers, bool self, std::size_t width, Candidates& found) const;

 private:
  struct Member {
    Vec position;
    std::uint32_t handle = 0;
  };

  void list_neighbours(const Searchers& searchers, std::size_t agent, bool self, Candidates& found) const;

  bool in_use_ = false;
  Grid grid_;
  /// In the grid's order.
  std::vector<Member> members_;
  /// Working memory: the members' positions and handles, in order of handle.
  std::array<Buffer<double>, 3> positions_;
  Buffer<double> handles_;
};

}  // namespace covey::detail
