#pragma once

#include <cstdint>
#include <vector>

#include "space/box_tree.h"

namespace covey::detail {

/// The surfaces that agents can sense, each as the point of it that is nearest to them.
///
/// They are numbered from 0. First come the obstacles in file order: each segment of a wall or polygon that has a
/// length, the sides of a 2D box (low x, high x, low y, high y), and a ball or a 3D box as one. Then come the world's
/// reflecting edges, in the order of a box's sides; the rim of a round world is one.
class Walls {
 public:
  Walls() = default;
  explicit Walls(const Geometry& geometry);

  std::size_t size() const { return surfaces_.size(); }
  /// `offset_between(from, point, period)` is the offset to the result. A segment's end is given exactly. From the
  /// centre of something round, the nearest point is taken to lie toward high x.
  Vec nearest_point(std::uint32_t wall, Vec from) const;
  /// Replaces `found`, ascending, with those whose nearest point is within `radius`. Of several that have the very same
  /// nearest point, it keeps the first.
  void near(Vec from, double radius, std::vector<std::uint32_t>& found) const;

 private:
  struct Surface {
    /// `flat` is a segment or a rectangle along the axes, and `box` the six faces of one in 3D.
    enum class Kind : std::uint8_t { flat, slanted, round, box };

    Kind kind = Kind::flat;
    /// A slanted segment's ends; a centre, twice; or else the lowest and highest corner.
    Vec first, second;
    double radius = 0;

    Vec nearest_to(Vec from) const;
  };

  void add_obstacle(const Obstacle& obstacle, int dimensions);
  void add_segment(Vec from, Vec to);
  void add_opposite_sides(const Box& box, int axis);

  std::vector<Surface> surfaces_;
  /// What to add to a point to get each of its nearer images; nothing comes first.
  std::vector<Vec> shifts_;
  BoxTree tree_;
  Vec period_;
};

}  // namespace covey::detail
