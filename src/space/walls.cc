#include "space/walls.h"

namespace covey::detail {
namespace {

Vec clamped_to_box(Vec point, Vec low, Vec high) {
  return {std::clamp(point.x, low.x, high.x), std::clamp(point.y, low.y, high.y), std::clamp(point.z, low.z, high.z)};
}

Vec nearest_on_faces(Vec from, Vec low, Vec high) {
  Vec point = clamped_to_box(from, low, high);
  if (point != from) return point;
  double least = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double face : {low[axis], high[axis]}) {
      if (std::abs(face - from[axis]) >= least) continue;
      least = std::abs(face - from[axis]);
      point = from;
      point[axis] = face;
    }
  }
  return point;
}

}  // namespace

Vec Walls::Surface::nearest_to(Vec from) const {
  if (kind == Kind::flat) return clamped_to_box(from, first, second);
  if (kind == Kind::box) return nearest_on_faces(from, first, second);
  if (kind == Kind::round) return first + (from == first ? Vec{1, 0, 0} : unit(from - first)) * radius;
  const Vec along = second - first;
  const double share = dot(from - first, along) / dot(along, along);
  return share >= 1 ? second : share > 0 ? first + along * share : first;
}

Walls::Walls(const Geometry& geometry) : shifts_(1), period_(geometry.period()) {
  for (const Obstacle& obstacle : geometry.obstacles) add_obstacle(obstacle, geometry.dimensions());
  if (geometry.shape == Shape::circle || geometry.shape == Shape::sphere) {
    if (geometry.edges == Edges::reflect)
      surfaces_.push_back({Surface::Kind::round, geometry.center(), geometry.center(), geometry.size.x / 2});
  } else if (geometry.bounded()) {
    for (int axis = 0; axis < geometry.dimensions(); ++axis) {
      if (geometry.edges_along(axis) == Edges::reflect) add_opposite_sides({{}, geometry.size}, axis);
    }
  }

  for (int axis = 0; axis < 3; ++axis) {
    Vec lap;
    lap[axis] = period_[axis];
    for (std::size_t at = 0, known = shifts_.size(); at < known && lap != Vec{}; ++at) {
      shifts_.push_back(shifts_[at] - lap);
      shifts_.push_back(shifts_[at] + lap);
    }
  }

  std::vector<Box> boxes;
  for (const Surface& surface : surfaces_) {
    Box box{surface.first, surface.first};
    box.add(surface.second);
    // The margin is for rounding, which may put a nearest point just off its surface.
    const double scale = length(surface.first) + length(surface.second) + surface.radius + length(period_);
    box = box.grown(surface.radius + scale * 0x1p-44);
    // What sticks out past an edge that wraps may be nearest from anywhere along that axis.
    for (int axis = 0; axis < 3; ++axis) {
      const double side = period_[axis];
      if (side == 0) continue;
      const double margin = scale * 0x1p-43;
      if (box.low[axis] >= -margin && box.high[axis] <= side + margin) continue;
      box.low[axis] = 0;
      box.high[axis] = side;
    }
    boxes.push_back(box);
  }
  tree_ = BoxTree(boxes);
}

void Walls::add_obstacle(const Obstacle& obstacle, int dimensions) {
  const std::vector<Vec>& points = obstacle.points;
  if (obstacle.kind == Obstacle::Kind::ball) {
    surfaces_.push_back({Surface::Kind::round, points[0], points[0], obstacle.radius});
  } else if (obstacle.kind == Obstacle::Kind::box) {
    Box box;
    for (const Vec& point : points) box.add(point);
    if (dimensions == 3) return surfaces_.push_back({Surface::Kind::box, box.low, box.high});
    add_opposite_sides(box, 0);
    add_opposite_sides(box, 1);
  } else {
    for (std::size_t at = 1; at < points.size(); ++at) add_segment(points[at - 1], points[at]);
    if (obstacle.kind == Obstacle::Kind::polygon) add_segment(points.back(), points.front());
  }
}

void Walls::add_segment(Vec from, Vec to) {
  if (from == to) return;
  if (from.x != to.x && from.y != to.y) return surfaces_.push_back({Surface::Kind::slanted, from, to});
  Box box{from, from};
  box.add(to);
  surfaces_.push_back({Surface::Kind::flat, box.low, box.high});
}

void Walls::add_opposite_sides(const Box& box, int axis) {
  for (const double at : {box.low[axis], box.high[axis]}) {
    Box side = box;
    side.low[axis] = side.high[axis] = at;
    surfaces_.push_back({Surface::Kind::flat, side.low, side.high});
  }
}

Vec Walls::nearest_point(std::uint32_t wall, Vec from) const {
  const Surface& surface = surfaces_[wall];
  Vec nearest = surface.nearest_to(from);
  if (period_ == Vec{}) return nearest;
  double least = dot(nearest - from, nearest - from);
  for (const Vec& shift : std::span(shifts_).subspan(1)) {
    const Vec image = from + shift;
    const Vec point = surface.nearest_to(image);
    if (const double squared = dot(point - image, point - image); squared < least) {
      least = squared;
      nearest = point;
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (nearest[axis] != period_[axis]) nearest[axis] = wrapped(nearest[axis], period_[axis]);
  }
  return nearest;
}

void Walls::near(Vec from, double radius, std::vector<std::uint32_t>& found) const {
  found.clear();
  if (!(radius >= 0)) return;
  struct Contact {
    double x = 0, y = 0, z = 0;
    std::uint32_t wall = 0;

    auto operator<=>(const Contact&) const = default;
  };
  thread_local std::vector<Contact> contacts;
  contacts.clear();
  const double most = radius * radius;
  const auto in_reach = [&](const Box& box) { return squared_gap<true>(from, box, period_) <= most; };
  tree_.search(in_reach, [&](std::uint32_t wall) {
    const Vec point = nearest_point(wall, from);
    const Vec offset = offset_between(from, point, period_);
    const Vec place = wrapped(point, period_);
    if (dot(offset, offset) <= most) contacts.push_back({place.x, place.y, place.z, wall});
  });
  std::ranges::sort(contacts, std::less{});
  const auto place_of = [](const Contact& contact) { return Vec{contact.x, contact.y, contact.z}; };
  for (std::size_t at = 0; at < contacts.size(); ++at) {
    if (at == 0 || place_of(contacts[at]) != place_of(contacts[at - 1])) found.push_back(contacts[at].wall);
  }
  std::ranges::sort(found);
}

}  // namespace covey::detail
