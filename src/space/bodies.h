#pragma once

#include "space/tree.h"

namespace covey::detail {

/// Whether a body of radius `size` at the offset `body` hides the point at the offset `target`: whether some point of
/// the segment from the origin to `target`, its ends included, is strictly inside the body. So a line that grazes it
/// passes, and a body of size 0 hides nothing. This arithmetic is the definition, to the bit.
inline bool hides(Vec body, double size, Vec target) {
  const double reach = size * size;
  if (dot(body, body) < reach || dot(body - target, body - target) < reach) return true;
  const double along = dot(body, target), squared = dot(target, target);
  const Vec across = cross(body, target);
  return dot(across, across) < reach * squared && along > 0 && along < squared;
}

/// The sizes of a tree's points. Threads may share it once it is built.
class Bodies {
 public:
  /// `sizes` are radii, by `Tree::Point::index`.
  void build(const Tree& tree, const double* sizes);

  /// Of the point at this place in the tree's order.
  double size_at(std::size_t place) const { return sizes_[place]; }
  double largest_in(std::size_t node) const { return largest_[node]; }

 private:
  std::vector<double> sizes_, largest_;
};

}  // namespace covey::detail
