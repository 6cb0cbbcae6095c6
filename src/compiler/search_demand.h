#pragma once

#include <optional>
#include <unordered_map>

#include "compiler/demand.h"

namespace covey::detail {

/// Finds the agents that need the results of each search of one job, so that the others need not search.
class SearchDemand {
 public:
  /// `roots` are all that the job needs, and `searches` has the aggregates of each search.
  SearchDemand(Graph& graph, std::span<const Ref> roots, std::span<const std::vector<Ref>> searches);

  /// Nothing if all agents must search. The mask never rests on the search itself, nor on one whose own mask does.
  std::optional<Ref> mask_of(std::size_t search, const std::function<bool(Ref)>& is_never_nan);

 private:
  bool rests_on(Ref ref, std::size_t search) const;

  Graph& graph_;
  std::span<const std::vector<Ref>> searches_;
  std::unordered_map<Ref, std::size_t> search_of_;
  std::map<Ref, Demand> demands_;
  std::vector<std::optional<Ref>> masks_;
};

}  // namespace covey::detail
