#include "travel.h"

#include <algorithm>
#include <cmath>

namespace covey::plain {
namespace {

/// The first surface on the leg `from + share * path`. `surface` tells one from another, so that a leg does not hit the
/// flat one that it starts on.
struct Leg {
  Vec from, path;
  int last_surface = -1;

  double share = 1;
  Vec normal;
  int surface = -1;
  bool is_edge = false;
  int surfaces_tried = 0;

  void offer(bool hits, double at, Vec facing, bool edge) {
    const int tried = surfaces_tried++;
    if (!hits || !(at < share)) return;
    share = std::max(at, 0.0), normal = facing, surface = tried, is_edge = edge;
  }

  void try_round(Vec centre, double radius, bool from_inside) {
    const Vec start = from - centre;
    const double closest = -dot(start, path) / dot(path, path);
    const double miss = length(start + closest * path);
    const double half_chord = std::sqrt(std::max(0.0, (radius - miss) * (radius + miss))) / length(path);
    const double at = from_inside ? closest + half_chord : closest - half_chord;
    offer(from_inside || (miss < radius && closest > 0), at, unit(start + at * path), from_inside);
  }

  void try_segment(Vec a, Vec b) {
    const double slant = cross(path, b - a).z;
    const double at = cross(a - from, b - a).z / slant;
    const double along = cross(a - from, path).z / slant;
    offer(surfaces_tried != last_surface && at >= 0 && along >= 0 && along <= 1, at, unit({a.y - b.y, b.x - a.x}),
          false);
  }

  void try_box(Vec low, Vec high, int dimensions) {
    for (int axis = 0; axis < dimensions; ++axis) {
      const double at = ((path[axis] > 0 ? low : high)[axis] - from[axis]) / path[axis];
      bool hits = at >= 0;
      for (int other = 0; other < dimensions; ++other) {
        const double there = from[other] + at * path[other];
        hits = hits && (other == axis || (there >= low[other] && there <= high[other]));
      }
      offer(hits, at, along_axis(axis), false);
    }
  }

  void try_obstacle(const Obstacle& obstacle, int dimensions) {
    const std::vector<Vec>& points = obstacle.points;
    if (obstacle.kind == Obstacle::Kind::ball) return try_round(points[0], obstacle.radius, false);
    if (obstacle.kind == Obstacle::Kind::box) return try_box(points[0], points[1], dimensions);
    for (std::size_t i = 1; i < points.size(); ++i) try_segment(points[i - 1], points[i]);
    if (obstacle.kind == Obstacle::Kind::polygon) try_segment(points.back(), points.front());
  }

  void try_edges(const Geometry& world, bool wrapping_only = false) {
    if (world.shape == Shape::circle || world.shape == Shape::sphere) {
      return try_round(world.center(), world.size.x / 2, true);
    }
    for (int axis = 0; world.bounded() && axis < world.dimensions(); ++axis) {
      offer(path[axis] != 0 && (!wrapping_only || world.edges_along(axis) == Edges::wrap),
            ((path[axis] > 0 ? world.size[axis] : 0) - from[axis]) / path[axis], along_axis(axis), true);
    }
  }

  /// Of the edge that it has met.
  Edges kind(const Geometry& world) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (normal == along_axis(axis)) return world.edges_along(axis);
    }
    return world.edges;
  }

  static Vec along_axis(int axis) { return {axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0}; }
};

/// Where a leg that has met a wrapped edge comes back in.
Vec far_side(const Geometry& world, Vec point, const Leg& leg) {
  for (int axis = 0; axis < 3; ++axis) {
    if (leg.normal[axis] != 0) point[axis] = leg.path[axis] > 0 ? 0 : world.size[axis];
  }
  return point;
}

Vec mirrored(Vec vector, Vec normal) { return vector - 2 * dot(vector, normal) * normal; }

/// Once a path has left the world, or if it is a line of sight, no edge stops it.
Surface surface_ahead(const Geometry& world, Vec from, Vec path, bool opaque_only, bool past_edges) {
  Leg leg{from, path};
  if (!past_edges || world.has_edges(Edges::wrap)) leg.try_edges(world, past_edges);
  for (const Obstacle& obstacle : world.obstacles) {
    if (obstacle.opaque || !opaque_only) leg.try_obstacle(obstacle, world.dimensions());
  }
  const double distance = leg.share * length(path);
  if (!leg.is_edge || leg.kind(world) == Edges::reflect)
    return {distance, dot(leg.normal, path) > 0 ? -leg.normal : leg.normal};
  if (leg.kind(world) == Edges::escape) return surface_ahead(world, from, path, opaque_only, true);
  const Surface beyond = surface_ahead(world, far_side(world, from + leg.share * path, leg), (1 - leg.share) * path,
                                       opaque_only, past_edges);
  return {distance + beyond.distance, beyond.normal};
}

/// By the angle that the corners wind through, as seen from the point.
bool is_in_polygon(const std::vector<Vec>& corners, Vec point) {
  double angle = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec a = corners[i] - point, b = corners[(i + 1) % corners.size()] - point;
    angle += std::atan2(cross(a, b).z, dot(a, b));
  }
  return std::abs(angle) > 1;
}

}  // namespace

Journey travel(const Geometry& world, Vec from, Vec path, Vec heading) {
  Journey journey{.end = from, .heading = heading};
  for (int last_surface = -1, bounces = 0; path != Vec{} && bounces < 1000; ++bounces) {
    Leg leg{journey.end, path, last_surface};
    leg.try_edges(world);
    for (const Obstacle& obstacle : world.obstacles) leg.try_obstacle(obstacle, world.dimensions());
    journey.end = journey.end + leg.share * path;
    journey.travelled = journey.travelled + leg.share * path;
    path = (1 - leg.share) * path;
    last_surface = leg.surface;
    if (leg.surface < 0) break;
    if (!leg.is_edge || leg.kind(world) == Edges::reflect) {
      // A drift may carry an agent against a surface that it heads away from.
      if (dot(journey.heading, leg.normal) * dot(path, leg.normal) > 0) {
        journey.heading = mirrored(journey.heading, leg.normal);
      }
      path = mirrored(path, leg.normal);
    } else if (leg.kind(world) == Edges::wrap) {
      journey.end = far_side(world, journey.end, leg);
    } else {
      journey.escaped = true;
      break;
    }
  }
  journey.end = wrapped(world, journey.end);
  return journey;
}

Surface first_surface(const Geometry& world, Vec from, Vec path, bool opaque_only) {
  return surface_ahead(world, from, path, opaque_only, opaque_only);
}

bool in_sight(const Geometry& world, Vec from, Vec path) {
  return world.obstacles.empty() || path == Vec{} || first_surface(world, from, path, true).normal == Vec{};
}

bool is_inside(const Geometry& world, Vec point) {
  if (world.shape == Shape::circle || world.shape == Shape::sphere)
    return length(point - world.center()) <= world.size.x / 2;
  for (int axis = 0; world.bounded() && axis < world.dimensions(); ++axis) {
    if (point[axis] < 0 || point[axis] > world.size[axis]) return false;
  }
  return true;
}

bool has_escaped(const Geometry& world, Vec point) {
  if (!world.mixed_edges) return world.edges == Edges::escape && !is_inside(world, point);
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return world.edges_along(axis) == Edges::escape && (point[axis] < 0 || point[axis] > world.size[axis]);
  });
}

bool is_in_obstacle(const Geometry& world, Vec point) {
  return std::ranges::any_of(world.obstacles, [&](const Obstacle& obstacle) {
    const std::vector<Vec>& points = obstacle.points;
    if (obstacle.kind == Obstacle::Kind::ball) return length(point - points[0]) < obstacle.radius;
    if (obstacle.kind == Obstacle::Kind::polygon) return is_in_polygon(points, point);
    bool within = obstacle.kind == Obstacle::Kind::box;
    for (int axis = 0; axis < world.dimensions(); ++axis)
      within = within && point[axis] > points[0][axis] && point[axis] < points[1][axis];
    return within;
  });
}

Vec wrapped(const Geometry& world, Vec point) {
  for (int axis = 0; axis < 3; ++axis) {
    if (const double side = world.period()[axis]; side > 0) point[axis] -= side * std::floor(point[axis] / side);
  }
  return point;
}

std::vector<Vec> image_shifts(const Geometry& world) {
  std::vector<Vec> shifts{{}};
  for (int axis = 0; axis < world.dimensions(); ++axis) {
    const Vec across = Leg::along_axis(axis) * world.period()[axis];
    if (across == Vec{}) continue;
    for (const Vec shift : std::vector(shifts)) shifts.insert(shifts.end(), {shift - across, shift + across});
  }
  return shifts;
}

}  // namespace covey::plain
