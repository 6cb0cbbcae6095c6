#include "space/bodies.h"

namespace covey::detail {

void Bodies::build(const Tree& tree, const double* sizes) {
  sizes_.clear();
  // `hides` sees only the square of a size, and NaN hides nothing.
  for (const Tree::Point& point : tree.points()) sizes_.push_back(std::max(0.0, std::abs(sizes[point.index])));
  const std::vector<Tree::Node>& nodes = tree.nodes();
  largest_.assign(nodes.size(), 0);
  for (std::size_t node = nodes.size(); node-- > 1;) {
    if (2 * node < nodes.size()) {
      largest_[node] = std::max(largest_[2 * node], largest_[2 * node + 1]);
      continue;
    }
    for (std::size_t at = nodes[node].begin; at < nodes[node].end; ++at)
      largest_[node] = std::max(largest_[node], sizes_[at]);
  }
}

}  // namespace covey::detail
