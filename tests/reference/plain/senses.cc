#include <algorithm>
#include <cmath>
#include <numbers>

#include "cells.h"
#include "evaluator.h"
#include "links.h"
#include "neighbourhoods.h"
#include "travel.h"
#include "walls.h"

// Who is in a sense.
namespace covey::plain {
namespace {

/// All that may be in a sense, in order of id: the cells of a box that holds it, or agents and then walls.
Group candidates(const Moment& moment, const Agent& self, const detail::SenseSpec& sense, double cells) {
  Group found;
  if (std::ranges::count(sense.of, moment.world.spec->grid) > 0) {
    for (const Id id : cells_around(moment.world, self.position, cells)) found.push_back(moment.find(id));
  }
  for (auto at = moment.agents.begin(); at != moment.agents.end() && !is_cell(at->first); ++at) {
    if (std::ranges::count(sense.of, at->second.species) > 0) found.push_back(&at->second);
  }
  if (sense.among == detail::Neighbours::voronoi) return voronoi_neighbours(moment.world, self, found);
  if (sense.among == detail::Neighbours::visible) return visible_neighbours(moment.world, self, found);
  if (is_by_links(sense.among))
    std::erase_if(found, [&](const Agent* other) { return link_followed(moment, sense, self, *other) == nullptr; });
  if (!sense.walls) return found;
  std::vector<Vec> points;
  for (const Agent& wall : moment.walls_around(self)) {
    const bool is_new = std::ranges::count(points, wall.position) == 0;
    if (is_new) found.push_back(&wall), points.push_back(wall.position);
    if (!is_new) ++moment.world.reached["two walls with one nearest point"];
  }
  return found;
}

void tally(const World& world, const detail::SenseSpec& sense, const Group& found) {
  if (found.empty()) return;
  if (sense.cells) ++world.reached[is_cell(found[0]->id) ? "cells by cells" : "agents by cells"];
  if (is_wall(found.back()->id)) ++world.reached[is_wall(found[0]->id) ? "walls" : "agents and walls"];
  if (is_by_links(sense.among))
    ++world.reached[sense.among == detail::Neighbours::links ? "sense by links" : "sense by incoming links"];
  if (std::ranges::any_of(found, [&](const Agent* at) { return world.have_acted.contains(at->id); }))
    ++world.reached["sensed one that had just acted"];
}

}  // namespace

const std::vector<Agent>& Moment::walls_around(const Agent& self) const {
  const auto [entry, is_new] = walls.try_emplace(self.id);
  if (!is_new) return entry->second;
  for (const Vec point : nearest_points_of_walls(world.geometry, self.position))
    entry->second.push_back({.id = first_wall + std::ssize(entry->second), .species = -1, .position = point});
  return entry->second;
}

const Group& Moment::neighbours(Id id, const detail::SenseSpec& sense) const {
  if (const auto known = sensed.find({id, &sense}); known != sensed.end()) return known->second;
  const Agent& self = agents.at(id);
  const Evaluator own{*this, &self};
  // Whether two paths end on the very same spot is a matter of rounding.
  const double radius = std::max(own.number(sense.radius, INFINITY), world.blurred(0, 1));
  const double half_view = own.number(sense.view_degrees, 360) * std::numbers::pi / 360;
  const double cells = sense.cells ? std::floor(own(sense.cells).number() + 0.5) : radius / world.side + 1;
  Group found;
  for (const Agent* candidate : candidates(*this, self, sense, cells)) {
    const Agent& other = *candidate;
    if (other.id == id && !sense.self) continue;
    if (sense.cells && !is_within(world, self.position, other.position, cells, sense.pattern)) continue;
    const Vec way = offset(self, other);
    if (dot(way, way) > radius * radius) continue;
    if (way != Vec{} && std::atan2(length(cross(self.heading, way)), dot(self.heading, way)) > half_view) continue;
    if (!own.meeting(other, &sense).holds(sense.where)) continue;
    // A wall does not hide itself.
    const Vec line = is_wall(other.id) ? unit(way) * std::max(0.0, length(way) * (1 - 1e-9) - 1e-9) : way;
    if (is_by_links(sense.among) || in_sight(world.geometry, self.position, line)) {
      found.push_back(&other);
    } else if (sense.cells) {
      ++world.reached["sense by cells cut by an obstacle"];
    }
  }
  if (sense.nearest) {
    std::ranges::stable_sort(found, {}, [&](const Agent* at) { return dot(offset(self, *at), offset(self, *at)); });
    found.resize(std::min(found.size(), static_cast<std::size_t>(own.number(sense.nearest, 0))));
    std::ranges::sort(found, {}, &Agent::id);
  }
  tally(world, sense, found);
  return sensed[{id, &sense}] = std::move(found);
}

}  // namespace covey::plain
