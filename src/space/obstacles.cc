#include "space/obstacles.h"

namespace covey::detail {
namespace {

/// The part of a path that lies in a box.
struct Crossing {
  double enter = 0, leave = 1;
  /// The axis of the face that it enters by, or -1 if it starts inside.
  int axis = -1;

  bool exists() const { return enter <= leave; }
};

Crossing cross_box(Vec from, Vec to, const Box& box) {
  Box path;
  path.add(from);
  path.add(to);
  if (!path.meets(box)) return {1, 0};
  Crossing crossing;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = to[axis] - from[axis];
    if (step == 0) continue;
    const double enter = ((step > 0 ? box.low : box.high)[axis] - from[axis]) / step;
    const double leave = ((step > 0 ? box.high : box.low)[axis] - from[axis]) / step;
    if (enter > crossing.enter) {
      crossing.enter = enter;
      crossing.axis = axis;
    }
    crossing.leave = std::min(crossing.leave, leave);
  }
  return crossing;
}

// A path counts as hitting once it comes within half a skin, and is stopped a whole skin away. The gap between the two
// keeps a path that runs along the surface from bouncing again at once.
std::optional<Hit> hit_box(Vec from, Vec to, const Box& box, double skin) {
  const Crossing near = cross_box(from, to, box.grown(skin / 2));
  if (!near.exists()) return {};
  Hit hit;
  if (near.axis >= 0) {
    const double step = to[near.axis] - from[near.axis];
    hit.at = std::max(near.enter - skin / 2 / std::abs(step), 0.0);
    hit.normal[near.axis] = step > 0 ? -1 : 1;
    return hit;
  }
  // It starts on the surface, and is free to go if it moves along or away from any face that it is on or outside.
  for (int axis = 0; axis < 3; ++axis) {
    const double side = from[axis] <= box.low[axis] ? -1 : from[axis] >= box.high[axis] ? 1 : 0;
    if (side == 0 || (from[axis] == box.low[axis] && from[axis] == box.high[axis])) continue;
    if (side * (to[axis] - from[axis]) >= 0) return {};
    hit.normal = {};
    hit.normal[axis] = side;
  }
  return hit.normal == Vec{} ? std::nullopt : std::optional(hit);
}

std::optional<Hit> hit_ball(Vec from, Vec path, double radius, double skin) {
  const double squared = dot(path, path);
  const double nearest_at = -dot(from, path) / squared;
  if (!(nearest_at > 0) || length(from + path * std::min(nearest_at, 1.0)) >= radius + skin / 2) return {};
  const Vec nearest = from + path * nearest_at;
  const double reach = radius + skin;
  const double at =
      std::max(nearest_at - std::sqrt(std::max(reach * reach - dot(nearest, nearest), 0.0) / squared), 0.0);
  return Hit{at, unit(from + path * at)};
}

bool polygon_holds(const std::vector<Vec>& corners, Vec point) {
  bool inside = false;
  Vec last = corners.back();
  for (const Vec& next : corners) {
    if ((last.y > point.y) != (next.y > point.y) &&
        point.x < last.x + (point.y - last.y) / (next.y - last.y) * (next.x - last.x)) {
      inside = !inside;
    }
    last = next;
  }
  return inside;
}

double largest_part(Vec v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

}  // namespace

Vec Obstacles::Solid::along_and_across(Vec point) const {
  return {dot(point - origin, other), cross(other, point - origin).z, 0};
}

bool Obstacles::Solid::covers(Vec point) const {
  if (kind == Obstacle::Kind::ball) return length(point - origin) < size;
  if (kind == Obstacle::Kind::wall) return Box{{}, {size, 0, 0}}.grown(skin / 4).holds(along_and_across(point));
  const auto within = [&](int axis) { return point[axis] > origin[axis] && point[axis] < other[axis]; };
  return within(0) && within(1) && within(2);
}

std::optional<Hit> Obstacles::Solid::hit(Vec from, Vec to) const {
  if (kind == Obstacle::Kind::ball) return hit_ball(from - origin, to - from, size, skin);
  if (kind == Obstacle::Kind::box) return hit_box(from, to, {origin, other}, skin);
  auto found = hit_box(along_and_across(from), along_and_across(to), {{}, {size, 0, 0}}, skin);
  if (found) found->normal = other * found->normal.x + Vec{-other.y, other.x, 0} * found->normal.y;
  return found;
}

Obstacles::Obstacles(const Geometry& geometry) {
  std::vector<Box> solid_boxes;
  std::vector<Box> polygon_boxes;
  for (const Obstacle& obstacle : geometry.obstacles) {
    Box bounds;
    for (const Vec& point : obstacle.points) bounds.add(point);
    bounds = bounds.grown(obstacle.radius);
    const double skin =
        skin_for(std::max({largest_part(bounds.low), largest_part(bounds.high), largest_part(geometry.size)}));
    thickest_skin_ = std::max(thickest_skin_, skin);
    const auto add = [&](Obstacle::Kind kind, Vec origin, Vec other, double size, const Box& box) {
      solids_.push_back({kind, obstacle.opaque, origin, other, size, skin});
      solid_boxes.push_back(box.grown(2 * skin));
    };
    const auto add_side = [&](Vec from, Vec to) {
      Box box{from, from};
      box.add(to);
      if (length(to - from) > 0) add(Obstacle::Kind::wall, from, unit(to - from), length(to - from), box);
    };
    if (obstacle.kind == Obstacle::Kind::ball) {
      add(obstacle.kind, obstacle.points[0], {}, obstacle.radius, bounds);
    } else if (obstacle.kind == Obstacle::Kind::box) {
      const Vec depth{0, 0, geometry.dimensions() == 2 ? 1 + skin : 0};
      add(obstacle.kind, bounds.low - depth, bounds.high + depth, 0, bounds);
    } else {
      for (std::size_t at = 1; at < obstacle.points.size(); ++at)
        add_side(obstacle.points[at - 1], obstacle.points[at]);
    }
    if (obstacle.kind == Obstacle::Kind::polygon) {
      add_side(obstacle.points.back(), obstacle.points.front());
      polygons_.push_back(obstacle.points);
      polygon_boxes.push_back(bounds);
    }
  }
  solid_tree_ = BoxTree(solid_boxes);
  polygon_tree_ = BoxTree(polygon_boxes);
}

bool Obstacles::cover(Vec point) const {
  bool covered = false;
  const auto near = [&](const Box& box) { return !covered && box.holds(point); };
  solid_tree_.search(near, [&](std::uint32_t solid) { covered = solids_[solid].covers(point); });
  polygon_tree_.search(near, [&](std::uint32_t polygon) { covered = polygon_holds(polygons_[polygon], point); });
  return covered;
}

std::optional<Hit> Obstacles::first_hit(Vec from, Vec to, bool opaque_only) const {
  Box path{from, from};
  path.add(to);
  const Vec step = to - from;
  const auto near = [&](const Box& box) {
    if (!path.meets(box)) return false;
    // A long slanted path meets many boxes that its line, seen from above, passes by.
    const Vec half = (box.high - box.low) / 2;
    return std::abs(cross(step, box.low + half - from).z) <=
           2 * (std::abs(step.x) * half.y + std::abs(step.y) * half.x);
  };
  std::optional<Hit> first;
  solid_tree_.search(near, [&](std::uint32_t index) {
    const Solid& solid = solids_[index];
    if (opaque_only && !solid.opaque) return;
    const auto hit = solid.hit(from, to);
    if (hit && (!first || hit->at < first->at)) first = hit;
  });
  return first;
}

}  // namespace covey::detail
