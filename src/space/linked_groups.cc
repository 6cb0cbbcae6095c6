#include "space/linked_groups.h"

#include <array>
#include <utility>

#include "space/box.h"

namespace covey::detail {
namespace {

/// A flood fill over a k-d tree of the points that are in no group yet. A point leaves the tree when it joins a group,
/// and a node is split only once a search has reached it. So the more points are linked, the less there is to do.
class FloodFill {
 public:
  FloodFill(std::vector<Vec> points, double link_distance, Vec period)
      : points_(std::move(points)), squared_link_(link_distance * link_distance), period_(period) {
    add_leaf(0, points_.size());
  }

  std::vector<std::size_t> sizes() {
    std::vector<std::size_t> sizes;
    while (!is_empty(0)) {
      sizes.push_back(0);
      // The first point finds itself too.
      const Vec first = any_point();
      take_near(0, first);
      for (; !frontier_.empty(); ++sizes.back()) {
        const Vec from = frontier_.back();
        frontier_.pop_back();
        if (from != first) take_near(0, from);
      }
    }
    return sizes;
  }

 private:
  static constexpr std::size_t largest_leaf = 32;

  struct Node {
    Box box;
    /// A leaf's points.
    std::size_t begin = 0, end = 0;
    /// The first of two, or 0 in a leaf.
    std::size_t child = 0;
  };

  bool is_empty(std::size_t node) const { return nodes_[node].box.low.x > nodes_[node].box.high.x; }

  Vec any_point() const {
    std::size_t node = 0;
    while (nodes_[node].child != 0) node = nodes_[node].child + (is_empty(nodes_[node].child) ? 1 : 0);
    return points_[nodes_[node].begin];
  }

  void add_leaf(std::size_t begin, std::size_t end) {
    Box box;
    for (std::size_t at = begin; at < end; ++at) box.add(points_[at]);
    nodes_.push_back({box, begin, end});
  }

  void split(std::size_t node) {
    const auto [box, begin, end, child] = nodes_[node];
    const std::size_t middle = begin + (end - begin) / 2;
    const auto along = std::array{&Vec::x, &Vec::y, &Vec::z}[box.longest_axis()];
    std::ranges::nth_element(points_.data() + begin, points_.data() + middle, points_.data() + end, {}, along);
    nodes_[node].child = nodes_.size();
    add_leaf(begin, middle);
    add_leaf(middle, end);
  }

  /// Moves the node's points that are linked to `from` into the frontier, and says whether there were any.
  bool take_near(std::size_t node, Vec from) {
    if (is_empty(node) || squared_gap<true>(from, nodes_[node].box, period_) > squared_link_) return false;
    const std::size_t child = nodes_[node].child;
    if (child == 0) return take_from_leaf(node, from);
    const bool from_first = take_near(child, from);
    if (!take_near(child + 1, from) && !from_first) return false;
    nodes_[node].box = nodes_[child].box;
    nodes_[node].box.add(nodes_[child + 1].box);
    return true;
  }

  bool take_from_leaf(std::size_t node, Vec from) {
    const auto [box, begin, old_end, child] = nodes_[node];
    std::size_t end = old_end;
    Box rest;
    for (std::size_t at = begin; at < end;) {
      if (const Vec offset = offset_between(from, points_[at], period_); dot(offset, offset) <= squared_link_) {
        frontier_.push_back(std::exchange(points_[at], points_[--end]));
      } else {
        rest.add(points_[at++]);
      }
    }
    nodes_[node] = {rest, begin, end};
    if (end - begin > largest_leaf) split(node);
    return end < old_end;
  }

  std::vector<Vec> points_;
  double squared_link_;
  Vec period_;
  /// The root comes first.
  std::vector<Node> nodes_;
  /// Members of the present group whose links are still to follow.
  std::vector<Vec> frontier_;
};

}  // namespace

std::vector<std::size_t> linked_group_sizes(std::vector<Vec> points, double link_distance, Vec period) {
  if (!(link_distance >= 0)) return std::vector<std::size_t>(points.size(), 1);
  return FloodFill(std::move(points), link_distance, period).sizes();
}

}  // namespace covey::detail
