#include "walls.h"

#include <algorithm>

#include "travel.h"

namespace covey::plain {
namespace {

Vec on_segment(Vec a, Vec b, Vec from) {
  const double share = dot(from - a, b - a) / dot(b - a, b - a);
  return share <= 0 ? a : share >= 1 ? b : a + share * (b - a);
}

Vec in_box(Vec low, Vec high, Vec from) {
  for (int axis = 0; axis < 3; ++axis) from[axis] = std::clamp(from[axis], low[axis], high[axis]);
  return from;
}

Vec on_ball(Vec centre, double radius, Vec from) {
  return centre + radius * (from == centre ? Vec{1} : unit(from - centre));
}

struct Finder {
  const Geometry& world;
  Vec from;
  std::vector<Vec> points;

  /// Tries `from` on each side of the wrapped edges.
  template <class Nearest>
  void add(const Nearest& nearest_to) {
    const Vec image = std::ranges::min(image_shifts(world), {},
                                       [&](Vec shift) { return length(nearest_to(from + shift) - (from + shift)); });
    points.push_back(nearest_to(from + image));
  }

  void add_opposite_sides(Vec low, Vec high, int axis) {
    for (const double level : {low[axis], high[axis]}) {
      low[axis] = high[axis] = level;
      add([&](Vec at) { return in_box(low, high, at); });
    }
  }

  void add_obstacle(const Obstacle& obstacle) {
    std::vector<Vec> corners = obstacle.points;
    if (obstacle.kind == Obstacle::Kind::ball)
      return add([&](Vec at) { return on_ball(corners[0], obstacle.radius, at); });
    if (obstacle.kind == Obstacle::Kind::box) {
      if (world.dimensions() == 3) return add([&](Vec at) { return in_box(corners[0], corners[1], at); });
      for (const int axis : {0, 1}) add_opposite_sides(corners[0], corners[1], axis);
      return;
    }
    if (obstacle.kind == Obstacle::Kind::polygon) corners.push_back(obstacle.points[0]);
    for (std::size_t i = 1; i < corners.size(); ++i) {
      if (corners[i - 1] != corners[i]) add([&](Vec at) { return on_segment(corners[i - 1], corners[i], at); });
    }
  }
};

}  // namespace

std::vector<Vec> nearest_points_of_walls(const Geometry& world, Vec from) {
  Finder finder{world, from};
  for (const Obstacle& obstacle : world.obstacles) finder.add_obstacle(obstacle);
  if (world.shape == Shape::circle || world.shape == Shape::sphere) {
    if (world.edges == Edges::reflect) finder.points.push_back(on_ball(world.center(), world.size.x / 2, from));
    return finder.points;
  }
  for (int axis = 0; world.bounded() && axis < world.dimensions(); ++axis) {
    if (world.edges_along(axis) == Edges::reflect) finder.add_opposite_sides({}, world.size, axis);
  }
  return finder.points;
}

}  // namespace covey::plain
