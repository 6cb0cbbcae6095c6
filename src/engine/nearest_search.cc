#include <algorithm>

#include "engine/neighbour_search.h"
#include "engine/world.h"

// The search for the k nearest.
namespace covey::detail {

/// `neighbours(first, count)` gives a list of handles for each agent of a group.
template <class Neighbours>
void NeighbourSearch::reduce_lists(const PairWork& work, const Neighbours& neighbours) {
  PairRows& rows = rows_;
  const std::size_t width = traversal_.width;
  for (std::size_t first = 0; first < work.searchers.count; first += width) {
    const std::span<const Tree::Indexes> found = neighbours(first, std::min(width, work.searchers.count - first));
    std::size_t longest = 0;
    for (const Tree::Indexes& each : found) longest = std::max(longest, each.size());
    rows.reserve(rows.used + longest, width);
    std::fill_n(&rows.counts[first], width, 0);
    for (std::size_t lane = 0; lane < found.size(); ++lane) {
      rows.counts[first + lane] = static_cast<double>(found[lane].size());
      std::ranges::copy(found[lane], rows.lane(lane) + rows.used);
    }
    if (longest == 0) continue;
    rows.groups.push_back({static_cast<std::uint32_t>(first), rows.used,
                           static_cast<std::uint32_t>(rows.used + longest), work.searchers.period.x != 0});
    rows.used += longest;
    if (rows.used * width >= blocks_per_flush * pair_block) flush(work);
  }
  flush(work);
}

/// `most(agent)` says how many each wants.
template <class Most>
std::span<const Tree::Indexes> NeighbourSearch::find_nearest(const Query& query, TreeId id, std::size_t first,
                                                             std::size_t count, const Most& most) {
  const Searchers& searchers = query.searchers;
  const Tree& tree = query.perception.trees[id];
  std::array<Tree::Search, Tree::most_together> searches;
  for (std::size_t agent = first; agent < first + count; ++agent) {
    const double wanted = most(agent) >= 1 ? std::min(most(agent), static_cast<double>(tree.points().size())) : 0;
    searches[agent - first] = {
        query.tile.position(agent), static_cast<std::size_t>(wanted), searchers.radius[agent],
        query.search.self ? -infinity : query.tile.population->at(column::id, query.tile.slot(agent))};
  }
  tree.nearest({searches.data(), count}, searchers.dimensions, simd_, nearest_);
  return {nearest_.data(), count};
}

// With a filter, an agent tests its k nearest, and then four times as many until k have passed or none are left.
void NeighbourSearch::run_kernel(const Query& query, const kernel::Nearest& kernel) {
  const Searchers& searchers = query.searchers;
  const Operand k = query.args[1];
  if (!kernel.filter) {
    return reduce_lists(begin_pairs(query, kernel.terms, query.results), [&](std::size_t first, std::size_t count) {
      return find_nearest(query, kernel.tree, first, count, [&](std::size_t agent) { return k[agent]; });
    });
  }
  std::vector<Tree::Indexes>& chosen = chosen_;
  chosen.resize(tile_size);
  std::array<bool, tile_size> settled{};
  std::array<bool, tile_size> exhausted{};
  std::array<bool, tile_size> faulty{};
  std::array<double, tile_size> passed{};
  double* const counts = passed.data();
  for (double factor = 1; std::count(settled.begin(), settled.begin() + searchers.count, false) > 0; factor *= 4) {
    reduce_lists(begin_pairs(query, *kernel.filter, {&counts, 1}), [&](std::size_t first, std::size_t count) {
      const auto most = [&](std::size_t agent) { return settled[agent] ? 0 : k[agent] * factor; };
      const std::span found = find_nearest(query, kernel.tree, first, count, most);
      for (std::size_t agent = first; agent < first + count; ++agent) {
        if (!settled[agent]) chosen[agent].clear();
        exhausted[agent] = !(static_cast<double>(found[agent - first].size()) >= most(agent));
      }
      return found;
    });
    for (const Pair& pair : lists_[kernel.filter->aggregates[0].list]) {
      if (static_cast<double>(chosen[pair.agent].size()) < k[pair.agent])
        chosen[pair.agent].push_back(pair.other.number());
    }
    for (std::size_t agent = 0; agent < searchers.count; ++agent) {
      faulty[agent] |= std::isnan(passed[agent]);
      settled[agent] |= exhausted[agent] || !(passed[agent] < k[agent]);
    }
  }
  reduce_lists(begin_pairs(query, kernel.terms, query.results),
               [&](std::size_t first, std::size_t count) { return std::span(chosen).subspan(first, count); });
  for (std::size_t agent = 0; agent < searchers.count; ++agent) {
    if (!faulty[agent]) continue;
    for (double* const result : query.results) result[agent] = std::numeric_limits<double>::quiet_NaN();
  }
}

}  // namespace covey::detail
