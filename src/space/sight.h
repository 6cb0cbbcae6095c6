#pragma once

#include "space/bodies.h"
#include "space/shadows.h"

namespace covey::detail {

/// Finds who is not hidden behind others. It is one thread's working memory.
///
/// A target is visible unless a third body `hides` it, both being taken at their `offset_between` from the centre. The
/// searcher's and the target's own bodies never do; one beyond the radius may.
class SightSearch {
 public:
  /// Replaces `found` with the index of each visible point whose squared distance is at most `radius * radius`,
  /// ascending by id. The point with `own_id`, if there is one, is the searcher.
  void visible(const Tree& tree, const Bodies& bodies, int dimensions, Vec centre, double own_id, double radius,
               std::vector<std::uint32_t>& found);

 private:
  struct Query {
    const Tree& tree;
    const Bodies& bodies;
    Vec centre;
    double own_id = 0, radius = 0;
  };
  struct Body {
    Vec offset;
    double size = 0, squared = 0;
    const Tree::Point* point = nullptr;
  };
  /// A body or an image of a node, which is due at this distance.
  struct Event {
    double distance = 0;
    std::uint32_t index = 0;
    /// For a node, which of its images; else negative.
    int image = -1;
  };
  class Sweep;

  /// No more than the distance to the nearest point of a body, whatever the rounding.
  static double near_edge(double distance, double size) { return distance * (1 - 0x1p-30) - size * (1 + 0x1p-30); }
  static bool blocks(const Body& body, const Body& target) {
    return &body != &target && hides(body.offset, body.size, target.offset);
  }

  /// Lists in `bodies_` all that may reach within the radius; false if there are more than `most`.
  bool gather(const Query& query, std::size_t most);
  void test_all_pairs(double radius);
  void test_by_direction(double radius);
  /// In 2D: goes from front to back, and leaves out whatever is in shadow.
  void sweep(const Query& query);

  std::vector<Body> bodies_;
  std::vector<std::pair<double, std::uint32_t>> seen_;

  std::vector<Event> ahead_, straddling_;
  std::vector<Shadows::Arc> arcs_;
  std::vector<std::uint32_t> shadowless_;
  Shadows shadows_;

  std::vector<Vec> directions_;
  std::vector<std::uint32_t> bin_begins_, bin_ends_, binned_;
};

}  // namespace covey::detail
