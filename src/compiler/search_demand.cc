#include "compiler/search_demand.h"

#include <unordered_set>

namespace covey::detail {

SearchDemand::SearchDemand(Graph& graph, std::span<const Ref> roots, std::span<const std::vector<Ref>> searches)
    : graph_(graph), searches_(searches), masks_(searches.size()) {
  // Each mask takes walks over the job's terms. Past this many searches, those would outlast a short run.
  constexpr std::size_t most_searches = 32;
  if (searches.empty() || searches.size() > most_searches) return;
  for (std::size_t search = 0; search < searches.size(); ++search) {
    for (const Ref aggregate : searches[search]) search_of_[aggregate] = search;
  }
  std::vector<Guarded> everywhere;
  for (const Ref root : roots) everywhere.push_back({root, graph.constant(1)});
  demands_ = demand_for(graph, everywhere, [&](Ref ref) { return search_of_.contains(ref); });
}

bool SearchDemand::rests_on(Ref ref, std::size_t search) const {
  std::unordered_set<Ref> seen;
  for (std::vector<Ref> left{ref}; !left.empty();) {
    const Ref next = left.back();
    left.pop_back();
    if (!seen.insert(next).second) continue;
    left.insert(left.end(), graph_[next].args.begin(), graph_[next].args.end());
    const auto found = search_of_.find(next);
    if (found == search_of_.end()) continue;
    if (found->second == search) return true;
    // One call gives all of a search's aggregates.
    left.insert(left.end(), searches_[found->second].begin(), searches_[found->second].end());
    if (const auto mask = masks_[found->second]) left.push_back(*mask);
  }
  return false;
}

std::optional<Ref> SearchDemand::mask_of(std::size_t search, const std::function<bool(Ref)>& is_never_nan) {
  if (demands_.empty()) return {};
  std::unordered_map<Ref, bool> is_circular;
  Demand demand;
  for (const Ref aggregate : searches_[search]) {
    for (Branches branches : demands_.at(aggregate)) {
      std::erase_if(branches, [&](const auto& branch) {
        const auto [known, added] = is_circular.try_emplace(branch.first);
        if (added) known->second = rests_on(branch.first, search);
        return known->second;
      });
      add_case(demand, branches);
    }
  }
  if (demand.empty() || demand[0].empty()) return {};
  return masks_[search] = detail::mask_of(graph_, demand, is_never_nan);
}

}  // namespace covey::detail
