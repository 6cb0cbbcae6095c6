#include "space/voronoi.h"

namespace covey::detail {

void VoronoiSearch::neighbours(const Tree& tree, Vec centre, double own_id, std::vector<std::uint32_t>& found) {
  const Vec period = tree.period();
  images_.clear();
  for (int x = period.x > 0 ? -1 : 0; x <= (period.x > 0 ? 1 : 0); ++x) {
    for (int y = period.y > 0 ? -1 : 0; y <= (period.y > 0 ? 1 : 0); ++y) {
      const Vec shift{x * period.x, y * period.y, 0};
      images_.emplace_back(shift, nullptr);
      for (const Tree::Point& point : tree.points()) {
        if (point.id != own_id) images_.emplace_back(point.position - centre + shift, &point);
      }
    }
  }
  std::vector<std::pair<double, std::uint32_t>> listed;
  for (const auto& [to, point] : images_) {
    double low = -infinity, high = infinity;
    for (std::size_t at = 0; at < images_.size() && low < high; ++at) {
      const Vec other = images_[at].first;
      const double side = cross(to, other).z, room = dot(other, other - to);
      if (side > 0) high = std::min(high, room / side);
      if (side < 0) low = std::max(low, room / side);
      if (side == 0 && room < 0) high = -infinity;
    }
    if (point != nullptr && high - low > 1e-9) listed.emplace_back(point->id, point->index);
  }
  std::ranges::sort(listed);
  listed.erase(std::unique(listed.begin(), listed.end()), listed.end());
  found.clear();
  for (const auto& entry : listed) found.push_back(entry.second);
}

}  // namespace covey::detail
