#include "space/sight.h"

#include <numeric>
#include <utility>

namespace covey::detail {
namespace {

/// Up to this many bodies, it is quickest to test each against all.
constexpr std::size_t few_bodies = 48;

}  // namespace

void SightSearch::visible(const Tree& tree, const Bodies& bodies, int dimensions, Vec centre, double own_id,
                          double radius, std::vector<std::uint32_t>& found) {
  found.clear();
  seen_.clear();
  if (!(radius >= 0) || tree.points().empty()) return;
  const Query query{tree, bodies, centre, own_id, radius};
  const bool all_clear = bodies.largest_in(1) == 0;
  if (dimensions == 3 || all_clear) {
    gather(query, tree.points().size());
    if (all_clear) {
      for (const Body& body : bodies_) {
        if (body.squared <= radius * radius) seen_.emplace_back(body.point->id, body.point->index);
      }
    } else if (bodies_.size() <= few_bodies) {
      test_all_pairs(radius);
    } else {
      test_by_direction(radius);
    }
  } else if (radius < infinity && gather(query, few_bodies)) {
    test_all_pairs(radius);
  } else {
    sweep(query);
  }
  std::ranges::sort(seen_);
  for (const auto& [id, index] : seen_) found.push_back(index);
}

bool SightSearch::gather(const Query& query, std::size_t most) {
  bodies_.clear();
  const Tree& tree = query.tree;
  const std::vector<Tree::Node>& nodes = tree.nodes();
  const Vec period = tree.period();
  double radius = query.radius;
  const auto in_reach = [&](double squared, double size) {
    return squared <= (radius + size) * (radius + size) * (1 + 0x1p-30);
  };
  const auto gap_to = [&](std::size_t node) { return squared_gap<true>(query.centre, nodes[node].box, period); };
  bool is_held = false;
  std::array<std::pair<std::size_t, double>, 64> waiting;
  waiting[0] = {1, gap_to(1)};
  for (std::size_t count = 1; count > 0;) {
    const auto [node, gap] = waiting[--count];
    if (!in_reach(gap, query.bodies.largest_in(node))) continue;
    if (2 * node < nodes.size()) {
      const double first = gap_to(2 * node), second = gap_to(2 * node + 1);
      const std::size_t nearer = 2 * node + (second < first ? 1 : 0);
      waiting[count++] = {nearer ^ 1U, std::max(first, second)};
      waiting[count++] = {nearer, std::min(first, second)};
      continue;
    }
    for (std::size_t at = nodes[node].begin; at < nodes[node].end; ++at) {
      const Tree::Point& point = tree.points()[at];
      const Vec offset = offset_between(query.centre, point.position, period);
      const double squared = dot(offset, offset), size = query.bodies.size_at(at);
      if (!in_reach(squared, size) || point.id == query.own_id) continue;
      // A body that holds the centre hides all but itself, so two hide all.
      if (squared < size * size) {
        if (std::exchange(is_held, true)) {
          bodies_.clear();
          return true;
        }
        radius = std::min(radius, std::sqrt(squared));
      }
      if (bodies_.size() == most) return false;
      bodies_.push_back({offset, size, squared, &point});
    }
  }
  return true;
}

void SightSearch::test_all_pairs(double radius) {
  for (const Body& target : bodies_) {
    if (target.squared > radius * radius) continue;
    if (std::ranges::none_of(bodies_, [&](const Body& body) { return blocks(body, target); }))
      seen_.emplace_back(target.point->id, target.point->index);
  }
}

// The targets are binned by the x and y of their direction. Each body then strikes those it hides from the bins that
// its cone touches.
void SightSearch::test_by_direction(double radius) {
  directions_.clear();
  Box spread;
  for (const Body& body : bodies_) {
    directions_.push_back(unit(body.offset));
    spread.add(directions_.back());
  }
  const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(bodies_.size())));
  const auto last = static_cast<double>(side - 1);
  const double scale = (last + 1) / std::max({spread.high.x - spread.low.x, spread.high.y - spread.low.y, 1e-9});
  const auto line_of = [&](double at, int axis) {
    return static_cast<std::size_t>(static_cast<int>(std::clamp((at - spread.low[axis]) * scale, 0.0, last)));
  };
  const auto for_targets = [&](const auto& visit) {
    for (std::uint32_t at = 0; at < bodies_.size(); ++at) {
      if (bodies_[at].squared <= radius * radius)
        visit(at, line_of(directions_[at].y, 1) * side + line_of(directions_[at].x, 0));
    }
  };
  bin_begins_.assign(side * side + 1, 0);
  for_targets([&](std::uint32_t, std::size_t bin) { ++bin_begins_[bin + 1]; });
  std::partial_sum(bin_begins_.begin(), bin_begins_.end(), bin_begins_.begin());
  bin_ends_ = bin_begins_;
  binned_.resize(bodies_.size());
  for_targets([&](std::uint32_t target, std::size_t bin) { binned_[bin_ends_[bin]++] = target; });

  for (std::size_t at = 0; at < bodies_.size(); ++at) {
    const Body& body = bodies_[at];
    if (body.size == 0) continue;
    // No direction within the cone is further than `chord` from that of its axis. Tiny offsets have inexact squares.
    const double sine = body.size / std::sqrt(body.squared);
    const double chord = sine < 0.999 && body.squared > 1e-100 ? sine * (1 + sine * sine / 2) + 1e-9 : 2;
    const Vec axis = directions_[at];
    const std::size_t left = line_of(axis.x - chord, 0), right = line_of(axis.x + chord, 0);
    for (std::size_t row = line_of(axis.y - chord, 1), top = line_of(axis.y + chord, 1); row <= top; ++row) {
      for (std::size_t bin = row * side + left; bin <= row * side + right; ++bin) {
        for (std::uint32_t entry = bin_ends_[bin]; entry-- > bin_begins_[bin];) {
          if (blocks(body, bodies_[binned_[entry]])) binned_[entry] = binned_[--bin_ends_[bin]];
        }
      }
    }
  }
  for (std::size_t bin = 0; bin < side * side; ++bin) {
    for (std::uint32_t entry = bin_begins_[bin]; entry < bin_ends_[bin]; ++entry) {
      const Tree::Point& point = *bodies_[binned_[entry]].point;
      seen_.emplace_back(point.id, point.index);
    }
  }
}

}  // namespace covey::detail
