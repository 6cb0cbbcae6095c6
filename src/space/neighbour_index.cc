#include "covey/neighbour_index.h"

#include <fmt/format.h>

#include "covey/error.h"
#include "space/tree.h"

namespace covey {

detail::Tree detail::checked_tree(std::span<const Vec> points, Vec period) {
  if (!is_finite(period) || period.x < 0 || period.y < 0 || period.z < 0) {
    throw InputError("a period must be finite and not negative");
  }
  Tree tree;
  tree.points().reserve(points.size());
  for (const Vec& point : points) {
    const auto index = static_cast<std::uint32_t>(tree.points().size());
    if (!is_finite(point)) throw InputError(fmt::format("point {} is not finite", index));
    tree.points().push_back({wrapped(point, period), static_cast<double>(index), index});
  }
  Workers this_thread;
  tree.build(period, this_thread);
  return tree;
}

NeighbourIndex::NeighbourIndex(std::span<const Vec> points, Vec period) {
  tree_ = std::make_shared<detail::Tree>(detail::checked_tree(points, period));
  points_.reserve(points.size());
  for (const Vec& point : points) points_.push_back(detail::wrapped(point, period));
}

std::vector<NeighbourIndex::Neighbour> NeighbourIndex::within(Vec centre, double radius) const {
  std::vector<Neighbour> neighbours = nearest(centre, points_.size(), radius);
  std::ranges::sort(neighbours, {}, &Neighbour::index);
  return neighbours;
}

std::vector<NeighbourIndex::Neighbour> NeighbourIndex::nearest(Vec centre, std::size_t k, double radius) const {
  centre = detail::wrapped(centre, tree_->period());
  std::vector<detail::Tree::Found> found;
  found.reserve(std::min<std::size_t>(k, 32));
  tree_->nearest({centre, k, radius}, found);
  std::vector<Neighbour> neighbours;
  neighbours.reserve(found.size());
  for (const auto& point : found) {
    neighbours.push_back(
        {point.index, offset_between(centre, points_[point.index], tree_->period()), std::sqrt(point.squared)});
  }
  return neighbours;
}

}  // namespace covey
