#include "space/space.h"

#include "base/limits.h"

namespace covey::detail {
namespace {

Vec mirrored(Vec v, Vec normal) { return v - normal * (2 * dot(v, normal)); }

/// The same point of a wrapped world's edge, seen from the opposite side. An axis of no size is left alone.
Vec across_edge(Vec point, Vec inward, Vec size) {
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] == 0) continue;
    point[axis] = inward[axis] > 0 ? size[axis] : inward[axis] < 0 ? 0 : std::clamp(point[axis], 0.0, size[axis]);
  }
  return point;
}

}  // namespace

Space::Space(Geometry geometry)
    : geometry_(std::move(geometry)), obstacles_(geometry_), walls_(geometry_), period_(geometry_.period()) {
  bounds_ = geometry_.bounded() ? Box{{}, geometry_.size} : Box{{}, {}}.grown(limits::coordinate);
  for (int axis = 0; axis < 3; ++axis) {
    if (period()[axis] > 0) bounds_.high[axis] = std::nextafter(period()[axis], 0.0);
  }
}

bool Space::contains(Vec point) const {
  const Vec from_center = point - geometry_.center();
  const double radius = geometry_.size.x / 2;
  return bounds_.holds(point) && (!is_round() || dot(from_center, from_center) <= radius * radius);
}

bool Space::is_escape(Vec point) const {
  if (!geometry_.mixed_edges) return geometry_.edges == Edges::escape && !contains(point);
  for (int axis = 0; axis < dimensions(); ++axis) {
    const bool is_beyond = point[axis] < 0 || point[axis] > geometry_.size[axis];
    if (is_beyond && geometry_.edges_along(axis) == Edges::escape) return true;
  }
  return false;
}

Vec Space::nearest_inside(Vec point) const {
  if (contains(point)) return point;
  if (is_round()) {
    return geometry_.center() + unit(point - geometry_.center()) * (geometry_.size.x / 2 - skin_for(geometry_.size.x));
  }
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::clamp(point[axis], bounds_.low[axis], bounds_.high[axis]);
  return point;
}

Vec Space::admit(Vec point) const {
  point = wrapped(point, period());
  if (!is_round()) return point;
  const Vec inside = nearest_inside(point);
  return length(inside - point) <= 2 * skin_for(geometry_.size.x) ? inside : point;
}

std::optional<Vec> Space::free_point_near(Vec point) const {
  point = nearest_inside(wrapped(point, period()));
  if (is_free(point)) return point;
  const int depth = dimensions() == 3 ? 2 : 0;
  double reach = geometry_.size.x * 0x1p-20;
  for (int ring = 0; ring < 160; ++ring, reach *= 1.125) {
    for (int z = -depth; z <= depth; ++z) {
      for (int cell = 0; cell < 25; ++cell) {
        const int row = cell / 5;
        const Vec way{cell % 5 - 2.0, row - 2.0, static_cast<double>(z)};
        const Vec tried = wrapped(point + unit(way) * reach, period());
        if (is_free(tried)) return tried;
      }
    }
  }
  return {};
}

std::optional<Hit> Space::edge_hit(Vec from, Vec to, std::optional<bool> wrapping) const {
  if (!geometry_.bounded()) return {};
  const Vec path = to - from;
  if (is_round()) {
    if (contains(to)) return {};
    const Vec start = from - geometry_.center();
    const double radius = geometry_.size.x / 2 - skin_for(geometry_.size.x);
    // Working along the unit direction keeps the squares finite at any speed.
    const double longest = std::max({std::abs(path.x), std::abs(path.y), std::abs(path.z)});
    const Vec way = unit(path / longest);
    const double ahead = -dot(start, way);
    const Vec nearest = start + way * ahead;
    const double reach = std::max(ahead + std::sqrt(std::max(radius * radius - dot(nearest, nearest), 0.0)), 0.0);
    return Hit{std::min(reach / length(path / longest) / longest, 1.0), -unit(start + way * reach)};
  }
  std::optional<Hit> first;
  for (int axis = 0; axis < 3; ++axis) {
    if (to[axis] >= 0 && to[axis] <= geometry_.size[axis]) continue;
    if (wrapping && *wrapping != (period_[axis] > 0)) continue;
    Hit hit{((to[axis] < 0 ? 0 : geometry_.size[axis]) - from[axis]) / path[axis]};
    hit.normal[axis] = to[axis] < 0 ? 1 : -1;
    if (!first || hit.at < first->at) first = hit;
  }
  return first;
}

Edges Space::kind_of(const Hit& edge) const {
  return geometry_.edges_along(edge.normal.x != 0 ? 0 : edge.normal.y != 0 ? 1 : 2);
}

// Between flat mirrors each axis is on its own, and any number of bounces is one remainder.
Space::Arrival Space::fold(Vec to, Vec heading) const {
  for (int axis = 0; axis < dimensions(); ++axis) {
    const double side = geometry_.size[axis];
    if (to[axis] >= 0 && to[axis] <= side) continue;
    const double beyond = std::fmod(to[axis] < 0 ? -to[axis] : to[axis] - side, 2 * side);
    const bool coming_back = beyond > 0 && beyond <= side;
    const double depth = beyond <= side ? beyond : 2 * side - beyond;
    const double inward = to[axis] < 0 ? 1 : -1;
    heading[axis] = std::copysign(heading[axis], coming_back ? inward : -inward);
    to[axis] = to[axis] < 0 ? depth : side - depth;
  }
  return {to, heading};
}

Space::Arrival Space::bounce(Vec from, Vec path, Vec heading) const {
  Arrival arrival{from, heading};
  Vec& at = arrival.position;
  bool in_one_leg = true;
  for (int bounces = 0; bounces < limits::bounces; ++bounces) {
    const auto edge = edge_hit(at, at + path);
    const double share = edge ? edge->at : 1;
    auto hit = obstacles_.first_hit(at, at + path * share, false);
    if (hit) hit->at *= share;
    const bool at_edge = !hit;
    if (at_edge) hit = edge;
    if (!hit) {
      at = at + path;
      break;
    }
    in_one_leg = false;
    at = at + path * hit->at;
    path = path * (1 - hit->at);
    if (at_edge && kind_of(*hit) == Edges::wrap) {
      const Vec beyond = across_edge(at, hit->normal, geometry_.size);
      if (!obstacles_.cover(beyond)) {
        arrival.laps = arrival.laps + (at - beyond);
        at = beyond;
        continue;
      }
    }
    at = nearest_inside(at);
    if (at_edge && kind_of(*hit) == Edges::escape) {
      arrival.escaped = true;
      return arrival;
    }
    path = mirrored(path, hit->normal);
    // A drift may carry an agent against a surface that it already heads away from.
    if (dot(arrival.heading, hit->normal) < 0) arrival.heading = unit(mirrored(arrival.heading, hit->normal));
  }
  const Vec unwrapped = at;
  at = wrapped(at, period());
  arrival.laps = arrival.laps + (unwrapped - at);
  // Rounding in a tight corner must not leave an agent where it cannot be.
  if ((!in_one_leg || at != unwrapped) && !is_free(at)) return {from, arrival.heading};
  return arrival;
}

Space::Arrival Space::move(Vec from, Vec path, Vec heading) const {
  if (path == Vec{}) return {from, heading};
  const Vec to = from + path;
  if (!has_obstacles() && geometry_.bounded() && !is_round() && !geometry_.has_edges(Edges::escape)) {
    const Vec inside = wrapped(to, period());
    Arrival arrival = fold(inside, heading);
    arrival.laps = to - inside;
    return arrival;
  }
  return bounce(from, path, heading);
}

std::optional<Hit> Space::first_obstacle(Vec from, Vec path, bool opaque_only) const {
  double done = 0;
  for (int leg = 0; leg < limits::bounces && has_obstacles(); ++leg) {
    const auto edge = period() == Vec{} ? std::nullopt : edge_hit(from, from + path, true);
    const double share = edge ? edge->at : 1;
    if (const auto hit = obstacles_.first_hit(from, from + path * share, opaque_only)) {
      return Hit{done + (1 - done) * share * hit->at, hit->normal};
    }
    if (!edge) break;
    from = across_edge(from + path * share, edge->normal, period());
    path = path * (1 - share);
    done += (1 - done) * share;
  }
  return {};
}

std::optional<Hit> Space::first_surface(Vec from, Vec path) const {
  const auto obstacle = first_obstacle(from, path, false);
  // Wrapping along one axis does not change where a path ends along another. After an escape it meets no mirror.
  auto edge = geometry_.has_edges(Edges::reflect) ? edge_hit(from, from + path, false) : std::nullopt;
  if (edge && kind_of(*edge) != Edges::reflect) edge.reset();
  return !edge || (obstacle && obstacle->at <= edge->at) ? obstacle : edge;
}

bool Space::is_in_sight(Vec from, Vec offset) const { return !first_obstacle(from, offset, true); }

bool Space::is_surface_in_sight(Vec from, Vec offset) const {
  const double share = 1 - 1e-9 - 4 * obstacles_.thickest_skin() / length(offset);
  return share <= 0 || is_in_sight(from, offset * share);
}

}  // namespace covey::detail
