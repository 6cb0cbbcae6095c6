#pragma once

#include <map>
#include <set>

#include "formula/term_list.h"

// A region is the rows that take one branch of a `select`, within the region around it. Region 0 has all rows. A term
// that only a branch needs is computed in that branch's region, on its rows packed together, so the other rows do not
// pay for it.
namespace covey::detail {

/// Decides in which regions each term is computed.
class Regions {
 public:
  struct Region {
    std::uint32_t parent = 0;
    /// The item that chooses, and its value here.
    std::uint32_t condition = 0;
    bool holds = true;
    int depth = 0;
  };

  Regions(const Graph& graph, const TermList& terms, const ProgramOptions& options);

  const std::vector<Region>& all() const { return regions_; }
  /// The region in which an item that is computed in `region` needs one of its arguments.
  std::uint32_t region_of_argument(std::uint32_t item, std::size_t argument, std::uint32_t region);
  /// Where an item is computed for a use in `region`: there, or in a region around it.
  std::uint32_t home_of(std::uint32_t item, std::uint32_t region) const;

 private:
  using Branch = std::pair<std::uint32_t, bool>;

  bool encloses(std::uint32_t outer, std::uint32_t inner) const;
  std::optional<double> cost_of(const TermList::Item& item) const;
  void need(std::uint32_t item, std::uint32_t region);
  void place_terms();
  std::set<Branch> costly_branches() const;

  const Graph& graph_;
  const TermList& terms_;
  const ProgramOptions& options_;
  /// The branches that may have a region. Absent while all may.
  std::optional<std::set<Branch>> allowed_;
  std::vector<Region> regions_;
  std::map<std::pair<std::uint32_t, Branch>, std::uint32_t> children_;
  /// For each item, the regions that compute it. None encloses another.
  std::vector<std::vector<std::uint32_t>> homes_;
};

}  // namespace covey::detail
