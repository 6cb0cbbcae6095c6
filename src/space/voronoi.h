#pragma once

#include "space/tree.h"

namespace covey::detail {

/// Finds Voronoi neighbours in 2D. It is one thread's working memory.
///
/// Two points are neighbours if their cells share a side that fills more than `least_angle` of the view from either;
/// the angle is the same from both. So cells that meet at a corner are not, even if rounding has made the corner a
/// short side, and nor are two points with a third on the line between them. The world's edges clip no cell. Points on
/// one spot share its cell, and are each other's neighbours.
///
/// A search costs about the same however many points there are, unless nearly all lie exactly on one slanted line or
/// one circle. Then no box of the tree can be ruled out.
class VoronoiSearch {
 public:
  /// In radians.
  static constexpr double least_angle = 1e-9;

  /// Replaces `found` with the index of each neighbour of `centre` among the tree's points, ascending by id. The point
  /// with `own_id`, if there is one, is the centre itself.
  void neighbours(const Tree& tree, Vec centre, double own_id, std::vector<std::uint32_t>& found);

 private:
  /// An image of a point, or of the centre, for which `point` is null.
  struct Site {
    /// The offset from the centre.
    double x = 0, y = 0;
    const Tree::Point* point = nullptr;
    /// How many periods it is shifted by.
    int laps_x = 0, laps_y = 0;
  };
  struct Rival {
    Site site;
    double cotangent = 0;
  };
  class Walk;

  std::vector<Site> nearby_, ring_, ties_;
  std::vector<Rival> rivals_;
  std::vector<const Tree::Point*> listed_;
};

}  // namespace covey::detail
