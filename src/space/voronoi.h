#pragma once

#include "space/tree.h"

namespace covey::detail {

/// Finds Voronoi neighbours in 2D. It is one thread's working memory.
class VoronoiSearch {
 public:
  /// Replaces `found` with the index of each point whose cell shares a side with that of `centre`, ascending by id. The
  /// point with `own_id`, if there is one, is the centre itself.
  void neighbours(const Tree& tree, Vec centre, double own_id, std::vector<std::uint32_t>& found);

 private:
  std::vector<std::pair<Vec, const Tree::Point*>> images_;
};

}  // namespace covey::detail
