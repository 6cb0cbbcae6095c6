#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/simd.h"
#include "base/workers.h"
#include "space/box.h"

namespace covey::detail {

/// A k-d tree, for the searches that no radius bounds: the k nearest neighbours, and the nearest sender.
class Tree {
 public:
  struct Point {
    Vec position;
    /// Settles ties, and then `index` does.
    double id = 0;
    std::uint32_t index = 0;
  };
  struct Found {
    double squared = 0;
    double id = 0;
    std::uint32_t index = 0;

    friend auto operator<=>(const Found&, const Found&) = default;
  };
  struct Search {
    Vec centre;
    std::size_t most = 1;
    double radius = infinity;
    /// Points with this id are passed over.
    double skipped_id = -infinity;
  };

  struct Node {
    Box box;
    double lowest_id = 0;
    std::uint32_t begin = 0, end = 0;
  };
  /// Narrows a search to some of the points.
  class Test {
   public:
    /// False only if it admits none of the node's points.
    virtual bool may_admit_any(std::size_t node) = 0;
    virtual bool admits(const Point& point) = 0;

   protected:
    Test() = default;
    ~Test() = default;
  };
  using Indexes = std::vector<std::uint32_t>;
  /// The most searches that can be made together: the lanes of the widest vector.
  static constexpr std::size_t most_together = 8;
  /// The most points in a leaf.
  static constexpr std::size_t leaf_size = 32;

  /// Fill these, inside the period, and then `build`.
  std::vector<Point>& points() { return points_; }
  const std::vector<Point>& points() const { return points_; }
  void build(Vec period, Workers& workers);
  Vec period() const { return period_; }

  /// Replaces `found` with the nearest points, nearest first.
  void nearest(const Search& search, std::vector<Found>& found, Test* test = nullptr) const;
  /// The same for a few searches, which are much faster together when their centres are close.
  void nearest(std::span<const Search> searches, int dimensions, Simd simd, std::span<Indexes> found) const;

  /// A complete binary tree from index 1, so the second half are the leaves.
  const std::vector<Node>& nodes() const { return nodes_; }
  std::span<const Point> points_of(const Node& node) const {
    return std::span(points_).subspan(node.begin, node.end - node.begin);
  }
  /// The node that a point falls in, at the deepest level whose nodes all hold `least` points; or the root.
  std::size_t node_about(Vec centre, std::size_t least) const {
    const std::array<double, 3> at = {centre.x, centre.y, centre.z};
    std::size_t node = 1;
    for (std::size_t held = points_.size() / 2; held >= least && node < cuts_.size(); held /= 2)
      node = 2 * node + (at[cuts_[node].axis] >= cuts_[node].at ? 1 : 0);
    return node;
  }

 private:
  struct Cut {
    double at = 0;
    int axis = 0;
  };
  template <bool Wraps>
  class Searcher;

  void split(std::size_t node);
  void split_below(std::size_t node);

  std::vector<Point> points_;
  std::vector<Node> nodes_;
  /// Where each node that is no leaf is split.
  std::vector<Cut> cuts_;
  Vec period_;
};

}  // namespace covey::detail
