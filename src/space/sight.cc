#include "space/sight.h"

namespace covey::detail {

void Bodies::build(const Tree& tree, const double* sizes) {
  sizes_.clear();
  for (const Tree::Point& point : tree.points()) sizes_.push_back(sizes[point.index]);
}

void SightSearch::visible(const Tree& tree, const Bodies& bodies, int /*dimensions*/, Vec centre, double own_id,
                          double radius, std::vector<std::uint32_t>& found) {
  const auto& points = tree.points();
  seen_.clear();
  for (const Tree::Point& target : points) {
    const Vec to = offset_between(centre, target.position, tree.period());
    bool clear = target.id != own_id && radius >= 0 && dot(to, to) <= radius * radius;
    for (std::size_t at = 0; clear && at < points.size(); ++at) {
      clear = &points[at] == &target || points[at].id == own_id ||
              !hides(offset_between(centre, points[at].position, tree.period()), bodies.size_at(at), to);
    }
    if (clear) seen_.emplace_back(target.id, target.index);
  }
  std::ranges::sort(seen_);
  found.clear();
  for (const auto& entry : seen_) found.push_back(entry.second);
}

}  // namespace covey::detail
