#include "space/linked_groups.h"

namespace covey::detail {
namespace {

/// A flood fill that takes each point out of the tree when it joins a group. So the time follows the points, however
/// many of them are within reach of each other.
class FloodFill {
 public:
  FloodFill(const Tree& tree, double link_distance)
      : period_(tree.period()), squared_link_(link_distance * link_distance), nodes_(tree.nodes()) {
    points_.reserve(tree.points().size());
    for (const Tree::Point& point : tree.points()) points_.push_back(point.position);
  }

  std::vector<std::size_t> sizes() {
    std::vector<std::size_t> sizes;
    for (std::size_t leaf = nodes_.size() / 2; leaf < nodes_.size(); ++leaf) {
      while (nodes_[leaf].begin < nodes_[leaf].end) {
        sizes.push_back(0);
        // The first point finds itself too.
        take_near(1, points_[nodes_[leaf].begin]);
        for (; !frontier_.empty(); ++sizes.back()) {
          const Vec from = frontier_.back();
          frontier_.pop_back();
          take_near(1, from);
        }
      }
    }
    return sizes;
  }

 private:
  /// Moves the node's points that are linked to `from` into the frontier, and says whether there were any.
  bool take_near(std::size_t index, Vec from) {
    Tree::Node& node = nodes_[index];
    const bool is_empty = node.box.low.x > node.box.high.x;
    if (is_empty || squared_gap<true>(from, node.box, period_) > squared_link_) return false;
    if (2 * index >= nodes_.size()) return take_from_leaf(node, from);
    const bool first = take_near(2 * index, from);
    if (!take_near(2 * index + 1, from) && !first) return false;
    node.box = nodes_[2 * index].box;
    node.box.add(nodes_[2 * index + 1].box);
    return true;
  }

  bool take_from_leaf(Tree::Node& leaf, Vec from) {
    const std::uint32_t end = leaf.end;
    leaf.box = {};
    for (std::uint32_t at = leaf.begin; at < leaf.end;) {
      if (const Vec offset = offset_between(from, points_[at], period_); dot(offset, offset) <= squared_link_) {
        frontier_.push_back(std::exchange(points_[at], points_[--leaf.end]));
      } else {
        leaf.box.add(points_[at++]);
      }
    }
    return leaf.end < end;
  }

  Vec period_;
  double squared_link_;
  /// Each box, and each leaf's range, holds just the points that are in no group yet.
  std::vector<Tree::Node> nodes_;
  std::vector<Vec> points_;
  /// Members of the present group whose links are still to follow.
  std::vector<Vec> frontier_;
};

}  // namespace

std::vector<std::size_t> linked_group_sizes(const Tree& tree, double link_distance) {
  if (!(link_distance >= 0)) return std::vector<std::size_t>(tree.points().size(), 1);
  return FloodFill(tree, link_distance).sizes();
}

}  // namespace covey::detail
