#pragma once

#include <random>
#include <vector>

#include "space/tree.h"

namespace covey::detail {

using Indexes = std::vector<std::uint32_t>;

/// The same numbers with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  double below(double most) { return most * static_cast<double>(bits_() >> 11U) * 0x1p-53; }
  double whole_below(double most) { return std::floor(below(most)); }
  Vec within(Vec size) { return {below(size.x), below(size.y), below(size.z)}; }
  std::vector<Vec> scatter(std::size_t count, Vec size) {
    std::vector<Vec> points(count);
    for (Vec& point : points) point = within(size);
    return points;
  }
  /// Three clumps of very different widths.
  std::vector<Vec> clumps(std::size_t count, Vec size) {
    const std::vector<Vec> corners = scatter(3, size * 0.7);
    std::vector<Vec> points;
    for (std::size_t at = 0; at < count; ++at)
      points.push_back(corners[at % 3] + within(size * std::array{0.3, 0.03, 0.001}[at % 3]));
    return points;
  }

 private:
  std::mt19937_64 bits_;
};

/// Each point's id and index are its place in `positions`.
inline Tree tree_of(const std::vector<Vec>& positions, Vec period = {}) {
  Tree tree;
  for (std::uint32_t at = 0; at < positions.size(); ++at)
    tree.points().push_back({positions[at], static_cast<double>(at), at});
  Workers workers;
  tree.build(period, workers);
  return tree;
}

}  // namespace covey::detail
