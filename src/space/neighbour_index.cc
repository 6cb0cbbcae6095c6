#include "covey/neighbour_index.h"

#include "space/checked_points.h"
#include "space/tree.h"

namespace covey {

NeighbourIndex::NeighbourIndex(std::span<const Vec> points, Vec period) {
  points_ = detail::checked_points(points, period);
  auto tree = std::make_shared<detail::Tree>();
  tree->points().reserve(points_.size());
  for (std::uint32_t index = 0; index < points_.size(); ++index)
    tree->points().push_back({points_[index], static_cast<double>(index), index});
  detail::Workers this_thread;
  tree->build(period, this_thread);
  tree_ = std::move(tree);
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
