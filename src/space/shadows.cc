#include "space/shadows.h"

namespace covey::detail {
namespace {

constexpr double full_turn = 4;
/// Far more than rounding can move a bearing.
constexpr double penumbra = 1e-9;

Shadows::Arc arc_between(double right_x, double right_y, double left_x, double left_y) {
  const double low = Shadows::bearing(right_x, right_y), high = Shadows::bearing(left_x, left_y);
  // Rounding may put the ends of a very thin arc in the wrong order.
  return {low > high + 1 ? low - full_turn : std::min(low, high), high};
}

}  // namespace

Shadows::Arc Shadows::arc_of(Vec centre, double radius) {
  const double tangent = std::sqrt(dot(centre, centre) - radius * radius);
  const Vec ahead = centre * tangent, aside = Vec{-centre.y, centre.x} * radius;
  return arc_between(ahead.x - aside.x, ahead.y - aside.y, ahead.x + aside.x, ahead.y + aside.y);
}

// A binary search without branches, which could not be predicted.
std::size_t Shadows::first_from(double at) const {
  if (arcs_.empty()) return 0;
  std::size_t first = 0;
  for (std::size_t count = arcs_.size(); count > 1; count -= count / 2)
    first += arcs_[first + count / 2 - 1].high < at ? count / 2 : 0;
  return first + (arcs_[first].high < at ? 1 : 0);
}

void Shadows::add(Arc arc) {
  // A shadow that is all penumbra is kept as a point, which covers nothing but casts doubt.
  const double middle = (arc.low + arc.high) / 2;
  arc = {std::min(arc.low + penumbra, middle), std::max(arc.high - penumbra, middle)};
  merge(arc);
  if (arc.low < 4 * penumbra) merge({arc.low + full_turn, arc.high + full_turn});
  if (arc.high > full_turn - 4 * penumbra) merge({arc.low - full_turn, arc.high - full_turn});
}

void Shadows::merge(Arc arc) {
  const auto first = arcs_.begin() + static_cast<std::ptrdiff_t>(first_from(arc.low));
  auto last = first;
  for (; last != arcs_.end() && last->low <= arc.high; ++last)
    arc = {std::min(arc.low, last->low), std::max(arc.high, last->high)};
  if (first == last) {
    arcs_.insert(first, arc);
  } else {
    *first = arc;
    arcs_.erase(first + 1, last);
  }
}

bool Shadows::covers(Arc arc) const {
  const auto within_one = [&](double low, double high) {
    const std::size_t at = first_from(high);
    return at < arcs_.size() && arcs_[at].low < low && high < arcs_[at].high;
  };
  return within_one(std::max(arc.low, 0.0), arc.high) && (arc.low >= 0 || within_one(arc.low + full_turn, full_turn));
}

bool Shadows::covers(const Box& box) const {
  const auto& [low, high] = box;
  const bool east = low.x > 0, west = high.x<0, north = low.y> 0, south = high.y < 0;
  if (arcs_.empty() || !(east || west || north || south)) return false;
  // The corners that are furthest to the right and to the left.
  return covers(arc_between(north || (!south && west) ? high.x : low.x, west || (!east && south) ? high.y : low.y,
                            south || (!north && west) ? high.x : low.x, east || (!west && south) ? high.y : low.y));
}

Shadows::Light Shadows::light_toward(Vec point) const {
  if (arcs_.empty()) return Light::lit;
  const double toward = bearing(point.x, point.y);
  const std::size_t at = first_from(toward - 3 * penumbra);
  if (at == arcs_.size() || arcs_[at].low > toward + 3 * penumbra) return Light::lit;
  return arcs_[at].low < toward && toward < arcs_[at].high ? Light::dark : Light::doubtful;
}

}  // namespace covey::detail
