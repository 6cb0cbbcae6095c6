#pragma once

#include "space/tree.h"

namespace covey::detail {

/// The sizes of a tree's points. Threads may share it once it is built.
class Bodies {
 public:
  /// `sizes` are radii, by `Tree::Point::index`.
  void build(const Tree& tree, const double* sizes);
  double size_at(std::size_t place) const { return sizes_[place]; }

 private:
  std::vector<double> sizes_;
};

/// Whether a body of radius `size` at the offset `body` hides the point at the offset `target`.
inline bool hides(Vec body, double size, Vec target) {
  const double reach = size * size;
  if (dot(body, body) < reach || dot(body - target, body - target) < reach) return true;
  const double along = dot(body, target), squared = dot(target, target);
  const Vec across = cross(body, target);
  return along > 0 && along < squared && dot(across, across) < reach * squared;
}

/// Finds who is not hidden behind others. It is one thread's working memory.
class SightSearch {
 public:
  /// Replaces `found` with the index of each point within `radius` that no third body hides, ascending by id.
  void visible(const Tree& tree, const Bodies& bodies, int dimensions, Vec centre, double own_id, double radius,
               std::vector<std::uint32_t>& found);

 private:
  std::vector<std::pair<double, std::uint32_t>> seen_;
};

}  // namespace covey::detail
