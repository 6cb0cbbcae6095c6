#include "neighbourhoods.h"

#include <algorithm>

#include "travel.h"

namespace covey::plain {
namespace {

/// Products of such vectors are exact, so their ties are no matter of rounding.
bool is_round(Vec v) { return v * 4 == Vec{std::floor(v.x * 4), std::floor(v.y * 4), std::floor(v.z * 4)}; }

/// Whether a stretch of the line midway between the origin and `site` is no nearer to any other site, and fills more
/// than 1e-9 radians of the view. That line is `(site + t * site turned left) / 2`, and each other site bounds `t`.
bool shares_a_side(const World& world, Vec site, const std::vector<Vec>& sites) {
  double low = -INFINITY, high = INFINITY;
  for (const Vec rival : sites) {
    const double room = dot(rival, rival - site), slope = cross(site, rival).z;
    if (slope > 0) high = std::min(high, room / slope);
    if (slope < 0) low = std::max(low, room / slope);
    if (low > high || (slope == 0 && room < 0)) return false;
  }
  if (low == high) ++world.reached["Voronoi cells that meet at a corner"];
  return std::atan(high) - std::atan(low) > 1e-9;
}

/// Whether the line from the origin to `target` passes through a ball.
bool passes_through(const World& world, Vec target, Vec centre, double radius) {
  const double along = dot(centre, target);
  const double gap = along <= 0                     ? length(centre)
                     : along >= dot(target, target) ? length(centre - target)
                                                    : length(cross(centre, target)) / length(target);
  return gap < (is_round(target) && is_round(centre) ? radius : world.blurred(radius));
}

}  // namespace

Group voronoi_neighbours(const World& world, const Agent& self, const Group& group) {
  const Vec period = world.geometry.period();
  const std::vector<Vec> shifts = image_shifts(world.geometry);
  std::vector<Vec> sites = shifts;
  for (const Agent* other : group) {
    for (const Vec shift : shifts) sites.push_back(offset_between(self.position, other->position, period) + shift);
  }
  // The order changes no answer, but the nearest rule a site out soonest.
  std::ranges::sort(sites, {}, [](Vec site) { return dot(site, site); });
  Group found;
  for (const Agent* other : group) {
    const Vec way = offset_between(self.position, other->position, period);
    if (way == Vec{} && other->id != self.id) ++world.reached["Voronoi cell of two"];
    if (way == Vec{} ||
        std::ranges::any_of(shifts, [&](Vec shift) { return shares_a_side(world, way + shift, sites); }))
      found.push_back(other);
  }
  if (found.size() < group.size()) ++world.reached[period == Vec{} ? "Voronoi" : "Voronoi in a wrapped world"];
  return found;
}

Group visible_neighbours(const World& world, const Agent& self, const Group& group) {
  const auto way_to = [&](const Agent* agent) {
    return offset_between(self.position, agent->position, world.geometry.period());
  };
  Group found;
  for (const Agent* other : group) {
    const auto hides = [&](const Agent* body) {
      return body->id != self.id && body != other && passes_through(world, way_to(other), way_to(body), body->size);
    };
    if (other->id == self.id || std::ranges::none_of(group, hides)) found.push_back(other);
  }
  if (found.size() > 1 && found.size() < group.size()) ++world.reached["some visible and some hidden"];
  return found;
}

}  // namespace covey::plain
