#pragma once

#include <optional>
#include <vector>

#include "space/box_tree.h"

namespace covey::detail {

/// Where a straight path meets a surface.
struct Hit {
  /// The share of the path that comes before it.
  double at = 0;
  /// Of length 1, toward the side that the path comes from.
  Vec normal;
};

/// How far short of a surface a path stops among coordinates of this size, so that rounding never carries it across.
constexpr double skin_for(double scale) { return scale * 0x1p-44; }

class Obstacles {
 public:
  Obstacles() = default;
  explicit Obstacles(const Geometry& geometry);

  bool empty() const { return solids_.empty(); }
  double thickest_skin() const { return thickest_skin_; }
  /// Inside an obstacle, or right on a wall or a polygon's side, where an agent would be on neither side.
  bool cover(Vec point) const;
  std::optional<Hit> first_hit(Vec from, Vec to, bool opaque_only) const;

 private:
  /// A ball, a box, or one side of a polygon or wall.
  struct Solid {
    Obstacle::Kind kind = Obstacle::Kind::ball;
    bool opaque = false;
    /// A ball's centre, a box's lowest corner, a side's first point.
    Vec origin;
    /// A box's highest corner, a side's direction.
    Vec other;
    /// A ball's radius, a side's length.
    double size = 0;
    double skin = 0;

    Vec along_and_across(Vec point) const;
    bool covers(Vec point) const;
    std::optional<Hit> hit(Vec from, Vec to) const;
  };

  std::vector<Solid> solids_;
  std::vector<std::vector<Vec>> polygons_;
  BoxTree solid_tree_, polygon_tree_;
  double thickest_skin_ = 0;
};

}  // namespace covey::detail
