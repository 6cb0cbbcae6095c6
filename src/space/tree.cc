#include "space/tree.h"

#include <bit>

namespace covey::detail {
namespace {

/// Up to this many, the best so far are kept in order; beyond, in a heap.
constexpr std::size_t short_list = 48;

}  // namespace

void Tree::build(Vec period, Workers& workers) {
  period_ = period;
  const std::size_t leaves = std::bit_ceil((points_.size() + leaf_size - 1) / leaf_size);
  nodes_.resize(2 * leaves);
  cuts_.resize(leaves);
  nodes_[1].begin = 0;
  nodes_[1].end = static_cast<std::uint32_t>(points_.size());
  std::size_t level = 1;
  for (; points_.size() / level > workers.block() && level < leaves; level *= 2) {
    workers.for_each(level, true, [&](std::size_t node, int) { split(level + node); });
  }
  workers.for_each(level, true, [&](std::size_t node, int) { split_below(level + node); });
}

void Tree::split_below(std::size_t node) {
  split(node);
  if (2 * node >= nodes_.size()) return;
  split_below(2 * node);
  split_below(2 * node + 1);
}

void Tree::split(std::size_t node) {
  Node& parent = nodes_[node];
  const auto first = points_.begin() + parent.begin;
  const auto last = points_.begin() + parent.end;
  Box box;
  double lowest_id = infinity;
  for (auto point = first; point != last; ++point) {
    box.add(point->position);
    lowest_id = std::min(lowest_id, point->id);
  }
  parent.box = box;
  parent.lowest_id = lowest_id;
  if (2 * node >= nodes_.size()) return;

  const std::uint32_t middle = parent.begin + (parent.end - parent.begin) / 2;
  const auto halve = [&](auto key) { std::ranges::nth_element(first, points_.begin() + middle, last, {}, key); };
  const int axis = box.longest_axis();
  if (box.low == box.high) {
    halve([](const Point& point) { return point.id; });
  } else {
    const auto along = axis == 0 ? &Vec::x : axis == 1 ? &Vec::y : &Vec::z;
    halve([along](const Point& point) { return point.position.*along; });
  }
  cuts_[node] = {points_[middle].position[axis], axis};
  nodes_[2 * node].begin = parent.begin;
  nodes_[2 * node].end = nodes_[2 * node + 1].begin = middle;
  nodes_[2 * node + 1].end = parent.end;
}

template <bool Wraps>
class Tree::Searcher {
 public:
  Searcher(const Tree& tree, const Search& search, std::vector<Found>& found, Test* test)
      : tree_(tree), search_(search), found_(found), test_(test), worst_{search.radius * search.radius, infinity} {}

  void visit(std::size_t node) {
    if (test_ != nullptr && !test_->may_admit_any(node)) return;
    if (2 * node >= tree_.nodes_.size()) return visit_leaf(tree_.nodes_[node]);
    std::size_t near = 2 * node;
    double near_gap = gap_to(near);
    double far_gap = gap_to(near + 1);
    if (far_gap < near_gap) {
      std::swap(near_gap, far_gap);
      ++near;
    }
    if (may_improve(near, near_gap)) visit(near);
    if (may_improve(near ^ 1U, far_gap)) visit(near ^ 1U);
  }

 private:
  // The test on ids keeps a crowd on one spot from being searched whole.
  bool may_improve(std::size_t node, double gap) const {
    return gap < worst_.squared || (gap == worst_.squared && tree_.nodes_[node].lowest_id <= worst_.id);
  }

  double gap_to(std::size_t node) const {
    return squared_gap<Wraps>(search_.centre, tree_.nodes_[node].box, tree_.period_);
  }

  void visit_leaf(const Node& leaf) {
    for (std::uint32_t at = leaf.begin; at < leaf.end; ++at) {
      const Point& point = tree_.points_[at];
      const Vec offset =
          Wraps ? offset_between(search_.centre, point.position, tree_.period_) : point.position - search_.centre;
      const Found candidate{dot(offset, offset), point.id, point.index};
      const bool improves = candidate.squared <= worst_.squared && candidate < worst_ && point.id != search_.skipped_id;
      if (improves && (test_ == nullptr || test_->admits(point))) keep(candidate);
    }
  }

  void keep(const Found& candidate) {
    const bool full = found_.size() == search_.most;
    if (search_.most <= short_list) {
      if (!full) found_.push_back(candidate);
      std::size_t at = found_.size() - 1;
      for (; at > 0 && candidate < found_[at - 1]; --at) found_[at] = found_[at - 1];
      found_[at] = candidate;
      if (found_.size() == search_.most) worst_ = found_.back();
    } else if (full) {
      std::ranges::pop_heap(found_, std::less{});
      found_.back() = candidate;
      std::ranges::push_heap(found_, std::less{});
      worst_ = found_.front();
    } else {
      found_.push_back(candidate);
      if (found_.size() < search_.most) return;
      std::ranges::make_heap(found_, std::less{});
      worst_ = found_.front();
    }
  }

  const Tree& tree_;
  const Search& search_;
  std::vector<Found>& found_;
  Test* test_;
  Found worst_;
};

void Tree::nearest(const Search& search, std::vector<Found>& found, Test* test) const {
  found.clear();
  if (search.most == 0 || !(search.radius >= 0)) return;
  if (period_ == Vec{}) {
    Searcher<false>(*this, search, found, test).visit(1);
  } else {
    Searcher<true>(*this, search, found, test).visit(1);
  }
  if (search.most > short_list) std::ranges::sort(found, std::less{});
}

}  // namespace covey::detail
