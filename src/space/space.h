#pragma once

#include <optional>

#include "space/obstacles.h"
#include "space/walls.h"

namespace covey::detail {

/// The world's edges and obstacles, and what they do to a path.
class Space {
 public:
  /// Where a move ends.
  struct Arrival {
    Vec position, heading;
    /// What wrapping took off the position.
    Vec laps;
    /// It left the world at `position`.
    bool escaped = false;
  };

  Space() = default;
  explicit Space(Geometry geometry);

  const Geometry& geometry() const { return geometry_; }
  int dimensions() const { return geometry_.dimensions(); }
  Vec period() const { return period_; }
  bool is_round() const { return geometry_.shape == Shape::circle || geometry_.shape == Shape::sphere; }
  bool has_obstacles() const { return !obstacles_.empty(); }
  const Walls& walls() const { return walls_; }
  /// Holds every stored position. Unless the world is round, it holds nothing else.
  const Box& bounds() const { return bounds_; }

  bool contains(Vec point) const;
  bool is_free(Vec point) const { return contains(point) && !obstacles_.cover(point); }
  /// A quick test that implies `is_free`.
  bool is_plainly_free(Vec point) const { return !has_obstacles() && !is_round() && bounds_.holds(point); }
  /// Whether a point is beyond an edge by which agents leave.
  bool is_escape(Vec point) const;
  /// The point, wrapped where edges wrap. One that rounding has left just outside a round edge is brought in.
  Vec admit(Vec point) const;
  /// A free point near this one, if there is any.
  std::optional<Vec> free_point_near(Vec point) const;

  Arrival move(Vec from, Vec path, Vec heading) const;
  /// The first reflecting edge or obstacle on a path.
  std::optional<Hit> first_surface(Vec from, Vec path) const;
  bool is_in_sight(Vec from, Vec offset) const;
  /// The same for a point of an obstacle's surface, which that obstacle does not hide.
  bool is_surface_in_sight(Vec from, Vec offset) const;

 private:
  /// The first edge on a path. With `wrapping`, only those count that wrap, or only those that do not.
  std::optional<Hit> edge_hit(Vec from, Vec to, std::optional<bool> wrapping = {}) const;
  Edges kind_of(const Hit& edge) const;
  std::optional<Hit> first_obstacle(Vec from, Vec path, bool opaque_only) const;
  Vec nearest_inside(Vec point) const;
  Arrival fold(Vec to, Vec heading) const;
  Arrival bounce(Vec from, Vec path, Vec heading) const;

  Geometry geometry_;
  Obstacles obstacles_;
  Walls walls_;
  Box bounds_;
  Vec period_;
};

}  // namespace covey::detail
