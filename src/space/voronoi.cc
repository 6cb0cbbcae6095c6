// The nearest point is always a neighbour. From any neighbour, the next one round the centre is the point on the left
// that sees the two at the widest angle, which has the least cotangent. Each such step is a minimum over all points, so
// the tree only decides how few of them are looked at.
#include "space/voronoi.h"

#include <tuple>

namespace covey::detail {
namespace {

/// Values that differ by less than this share may be in the wrong order through rounding.
constexpr double tie_share = 0x1p-36;
/// Points whose squared distance is less are on one spot.
constexpr double same_spot = 1e-300;
/// The cotangent where no point bounds a side.
constexpr double open_end = 1e150;
/// How many points about the centre are set aside, so that most steps need not search the tree; and the most.
constexpr double nearby_wanted = 22;
constexpr std::size_t nearby_most = 64;

double with_ties(double value) { return value + tie_share * (1 + std::abs(value)); }

/// From a coordinate to an image of another. The larger is shifted, which loses no digits where the result is small.
double image_offset(double from, double to, int laps, double side) {
  return laps == 0 ? to - from : laps < 0 ? (to + laps * side) - from : to - (from - laps * side);
}

double dot_2d(const auto& a, const auto& b) { return a.x * b.x + a.y * b.y; }
double cross_2d(const auto& a, const auto& b) { return a.x * b.y - a.y * b.x; }

/// False only if no point of the box has a positive product with (x, y).
bool may_lie_toward(const Box& box, double x, double y) {
  const double along_x = x * (x > 0 ? box.high.x : box.low.x), along_y = y * (y > 0 ? box.high.y : box.low.y);
  return along_x + along_y > -0x1p-46 * (std::abs(along_x) + std::abs(along_y));
}

}  // namespace

class VoronoiSearch::Walk {
 public:
  Walk(VoronoiSearch& memory, const Tree& tree, Vec centre, double own_id)
      : memory_(memory), tree_(tree), centre_(centre), period_(tree.period()), own_id_(own_id) {}

  void list_neighbours() {
    std::vector<Site>& ring = memory_.ring_;
    ring.clear();
    memory_.ties_.clear();
    if (!start(likely_reach(), nullptr) && !start(infinity, nullptr)) return;
    const Site first = ring.front();
    const bool closed = go_round(first, 1);
    if (!closed) {
      go_round(first, -1);
      // Where all points are in line, no step leads to the other side.
      start(infinity, &first);
    }
    if (!closed || !memory_.ties_.empty()) return judge_all();
    const Site* before = &ring.back();
    for (std::size_t at = 0; at < ring.size(); before = &ring[at++]) {
      const Corner right = corner(ring[at], *before), left = corner(ring[at], ring[at + 1 < ring.size() ? at + 1 : 0]);
      if (is_side(left.dot / left.cross, right.dot / -right.cross)) list(ring[at]);
    }
  }

 private:
  /// A circle, in offsets from the centre, that is widened for rounding.
  struct Disc {
    double x = 0, y = 0, squared_radius = infinity;

    bool holds(double at_x, double at_y) const {
      return (at_x - x) * (at_x - x) + (at_y - y) * (at_y - y) <= squared_radius;
    }
    double squared_gap_to(const Box& box) const {
      const double gap_x = std::min(std::max(x, box.low.x), box.high.x) - x;
      const double gap_y = std::min(std::max(y, box.low.y), box.high.y) - y;
      return gap_x * gap_x + gap_y * gap_y;
    }
  };

  /// Of the angle at which a third site sees the centre and a site. `cross` is positive if it is on their left.
  struct Corner {
    double dot = 0, cross = 0;
    /// The squared lengths of the two arms.
    double to_centre = 0, to_site = 0;
  };

  const Vec& position_of(const Site& site) const { return site.point != nullptr ? site.point->position : centre_; }
  auto spot_of(const Site& site) const {
    return std::tuple(position_of(site).x, position_of(site).y, site.laps_x, site.laps_y);
  }
  void list(const Site& site) {
    if (site.point != nullptr) memory_.listed_.push_back(site.point);
  }

  // The shorter arm gives the more exact cross product, and the same one to both ends of the pair.
  Corner corner(const Site& site, const Site& third) const {
    const Vec &from = position_of(site), &to = position_of(third);
    const Vec arm{image_offset(from.x, to.x, third.laps_x - site.laps_x, period_.x),
                  image_offset(from.y, to.y, third.laps_y - site.laps_y, period_.y)};
    const double to_centre = dot_2d(third, third), to_site = dot_2d(arm, arm);
    const std::array crosses = {cross_2d(site, third), cross_2d(site, arm)};
    return {dot_2d(third, arm), crosses[to_site < to_centre ? 1 : 0], to_centre, to_site};
  }

  /// Whether a side that ends at these cotangents fills more than the least angle.
  static bool is_side(double left, double right) {
    return left + right > least_angle * std::max(1 - left * right, 0.0);
  }

  /// Calls `visit(site)` for at least the sites that are in `disc` and whose boxes `may_hold`. The disc may change.
  void search(const Disc& disc, const auto& may_hold, const auto& visit) const {
    for (const int laps_y : {0, -1, 1}) {
      for (const int laps_x : {0, -1, 1}) {
        if ((laps_x != 0 && period_.x == 0) || (laps_y != 0 && period_.y == 0)) continue;
        const Site own{laps_x * period_.x, laps_y * period_.y, nullptr, laps_x, laps_y};
        if ((laps_x == 0) != (laps_y == 0) && disc.holds(own.x, own.y)) visit(own);
        search_image(own, disc, may_hold, visit);
      }
    }
  }

  void search_image(const Site& own, const Disc& disc, const auto& may_hold, const auto& visit) const {
    // As `image_offset` does it.
    const double shift_x = std::min(own.x, 0.0), from_x = centre_.x - std::max(own.x, 0.0);
    const double shift_y = std::min(own.y, 0.0), from_y = centre_.y - std::max(own.y, 0.0);
    const auto offset = [&](const Vec& to) { return Vec{(to.x + shift_x) - from_x, (to.y + shift_y) - from_y}; };
    const std::vector<Tree::Node>& nodes = tree_.nodes();
    const auto box_of = [&](std::size_t node) {
      return Box{offset(nodes[node].box.low), offset(nodes[node].box.high)};
    };
    std::array<std::size_t, 64> waiting;
    waiting[0] = 1;
    for (std::size_t count = 1; count > 0;) {
      const std::size_t node = waiting[--count];
      if (const Box box = box_of(node); disc.squared_gap_to(box) > disc.squared_radius || !may_hold(box)) continue;
      if (2 * node < nodes.size()) {
        const double first = disc.squared_gap_to(box_of(2 * node)), second = disc.squared_gap_to(box_of(2 * node + 1));
        const std::size_t nearer = 2 * node + (second < first ? 1 : 0);
        waiting[count] = nearer ^ 1U;
        count += std::max(first, second) <= disc.squared_radius ? 1 : 0;
        waiting[count++] = nearer;
        continue;
      }
      // Listing those in the disc first saves a branch for each point, which could not be predicted.
      std::array<const Tree::Point*, Tree::leaf_size + 1> inside;
      std::size_t held = 0;
      for (const Tree::Point& point : tree_.points_of(nodes[node])) {
        const Vec to = offset(point.position);
        inside[held] = &point;
        held += disc.holds(to.x, to.y) ? 1 : 0;
      }
      for (const Tree::Point* point : std::span(inside).first(held)) {
        const Vec to = offset(point->position);
        if (point->id != own_id_) visit(Site{to.x, to.y, point, own.laps_x, own.laps_y});
      }
    }
  }

  /// The squared radius that should hold the wanted number of points, going by the centre's leaf.
  double likely_reach() const {
    const Tree::Node& leaf = tree_.nodes()[tree_.node_about(centre_, 1)];
    const Vec side = leaf.box.high - leaf.box.low;
    return side.x * side.y * nearby_wanted / (3 * (leaf.end - leaf.begin));
  }

  /// Sets aside the sites within `reach_`, which starts at `reach`, and adds the nearest to the ring. With `opposite`,
  /// only those count that lie away from it. False if there is none.
  bool start(double reach, const Site* opposite) {
    std::vector<Site>& nearby = memory_.nearby_;
    nearby.clear();
    const auto squared = [](const Site& site) { return dot_2d(site, site); };
    Disc disc{0, 0, reach};
    std::size_t most = nearby_most;
    const auto may_hold = [&](const Box& box) { return !opposite || may_lie_toward(box, -opposite->x, -opposite->y); };
    search(disc, may_hold, [&](const Site& site) {
      if (squared(site) < same_spot) return list(site);
      if (opposite && dot_2d(site, *opposite) >= 0) return;
      nearby.push_back(site);
      if (nearby.size() < most) return;
      const auto middle = nearby.begin() + nearby_most / 2;
      std::ranges::nth_element(nearby, middle, {}, squared);
      disc.squared_radius = std::min(disc.squared_radius, squared(*middle) * (1 + tie_share));
      std::erase_if(nearby, [&](const Site& kept) { return squared(kept) > disc.squared_radius; });
      most = std::max(most, 3 * nearby.size() / 2);
    });
    reach_ = disc.squared_radius;

    double least = infinity;
    for (const Site& site : nearby) least = std::min(least, squared(site));
    least *= 1 + tie_share;
    if (nearby.empty() || least > reach_) return false;
    memory_.rivals_.clear();
    for (const Site& site : nearby) {
      if (squared(site) <= least) memory_.rivals_.push_back({site, 0});
    }
    memory_.ring_.push_back(settle(0));
    return true;
  }

  /// The best of the rivals. The others that are as good but for rounding are noted as ties.
  Site settle(double least) {
    const std::vector<Rival>& rivals = memory_.rivals_;
    if (rivals.size() == 1) return rivals.front().site;
    const auto rank = [&](const Rival& rival) { return std::pair(rival.cotangent, spot_of(rival.site)); };
    const Rival& best = *std::ranges::min_element(rivals, {}, rank);
    for (const Rival& rival : rivals) {
      if (&rival != &best && rival.cotangent <= with_ties(least)) memory_.ties_.push_back(rival.site);
    }
    return best.site;
  }

  /// Adds the neighbours from `first` on to the ring: to the left if `way` is 1, to the right if -1. True if they come
  /// full circle.
  bool go_round(const Site& first, double way) {
    Site last = first;
    for (bool is_returning = false;;) {
      Site next;
      if (!step(last, way, next)) return false;
      const double turn = way * corner(first, next).cross;
      if (is_returning && turn >= 0 && (dot_2d(first, last) > 0 || dot_2d(first, next) > 0)) {
        if (spot_of(next) != spot_of(first) || next.point != first.point) memory_.ties_.push_back(next);
        return true;
      }
      is_returning = turn < 0;
      memory_.ring_.push_back(last = next);
    }
  }

  bool step(const Site& from, double way, Site& next) {
    const Vec aside{-way * from.y, way * from.x};
    const double span = dot_2d(from, from);
    std::vector<Rival>& rivals = memory_.rivals_;
    rivals.clear();
    double least = open_end;
    // All that could do better are in this disc, whose rim passes through the centre and `from`.
    Disc disc{from.x / 2, from.y / 2};
    const auto consider = [&](const Site& site) {
      const Corner at = corner(from, site);
      const double cross = way * at.cross, cotangent = at.dot / cross;
      if (!(cross > 0) || cotangent > with_ties(least) || at.to_centre < same_spot) return;
      // Three points are in line if the angle between the two shorter sides is all but straight.
      const double shortest = std::min(std::min(at.to_centre, at.to_site), span);
      const double middle =
          std::max(std::min(at.to_centre, at.to_site), std::min(std::max(at.to_centre, at.to_site), span));
      if (cross <= least_angle * middle && (cross / shortest) * (cross / middle) <= least_angle * least_angle) return;
      rivals.push_back({site, cotangent});
      if (cotangent >= least) return;
      least = cotangent;
      const double bound = with_ties(with_ties(least));
      disc = {(from.x + aside.x * bound) / 2, (from.y + aside.y * bound) / 2};
      disc.squared_radius = dot_2d(disc, disc) * (1 + 0x1p-44);
    };

    if (const Site* guess = span <= reach_ ? likely_next(from, aside) : nullptr) {
      consider(*guess);
      // Unless the disc's far end is on the wrong side, it must be within reach.
      if ((least < -1e-3 ? span : 4 * disc.squared_radius) * 1.001 < reach_) {
        for (const Site& site : memory_.nearby_) {
          const bool is_known = &site == guess || (site.point == from.point && site.x == from.x && site.y == from.y);
          if (disc.holds(site.x, site.y) && !is_known && dot_2d(site, aside) > -tie_share * span) consider(site);
        }
        next = settle(least);
        return true;
      }
      // The search will meet it again.
      rivals.clear();
    }
    search(
        disc, [&](const Box& box) { return may_lie_toward(box, aside.x, aside.y); }, consider);
    if (rivals.empty()) return false;
    next = settle(least);
    return true;
  }

  /// The best of the nearby sites by a quick and less exact reckoning, if any is on that side.
  const Site* likely_next(const Site& from, Vec aside) const {
    const Site* best = nullptr;
    double least = infinity;
    for (const Site& site : memory_.nearby_) {
      const double cross = dot_2d(site, aside);
      const double cotangent = (site.x * (site.x - from.x) + site.y * (site.y - from.y)) / cross;
      const double score = std::max(cotangent, std::copysign(infinity, 0 - cross));
      best = score < least ? &site : best;
      least = std::min(least, score);
    }
    return best;
  }

  /// Where the walk met ties or an open end, measures each site's side against all the others.
  void judge_all() {
    std::vector<Site>&sites = memory_.ties_, &spots = memory_.nearby_;
    sites.insert(sites.end(), memory_.ring_.begin(), memory_.ring_.end());
    const auto spot = [&](const Site& site) { return spot_of(site); };
    std::ranges::sort(sites, {}, spot);
    spots.clear();
    std::ranges::unique_copy(sites, std::back_inserter(spots), {}, spot);
    // The nearest rule out the most.
    std::ranges::sort(spots, {}, [](const Site& site) { return dot_2d(site, site); });
    bool shares = false;
    for (std::size_t at = 0; at < sites.size(); ++at) {
      if (at == 0 || spot(sites[at]) != spot(sites[at - 1])) shares = has_side(sites[at], spots);
      if (shares) list(sites[at]);
    }
  }

  bool has_side(const Site& site, const std::vector<Site>& others) const {
    double left = open_end, right = open_end;
    for (const Site& other : others) {
      const Corner at = corner(site, other);
      if (at.cross > 0) left = std::min(left, at.dot / at.cross);
      if (at.cross < 0) right = std::min(right, at.dot / -at.cross);
      if ((at.cross == 0 && at.dot < 0) || !is_side(left, right)) return false;
    }
    return true;
  }

  VoronoiSearch& memory_;
  const Tree& tree_;
  Vec centre_, period_;
  double own_id_;
  /// `nearby_` holds every site within this squared distance.
  double reach_ = 0;
};

void VoronoiSearch::neighbours(const Tree& tree, Vec centre, double own_id, std::vector<std::uint32_t>& found) {
  found.clear();
  listed_.clear();
  if (tree.points().empty()) return;
  Walk(*this, tree, centre, own_id).list_neighbours();
  std::ranges::sort(listed_, {}, [](const Tree::Point* point) { return std::pair(point->id, point->index); });
  for (const Tree::Point* point : listed_) {
    if (found.empty() || found.back() != point->index) found.push_back(point->index);
  }
}

}  // namespace covey::detail
