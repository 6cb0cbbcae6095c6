#pragma once

#include <algorithm>

#include "compiler/ir.h"
#include "compiler/nan_analysis.h"
#include "plan/plan.h"

namespace covey::detail {

/// Groups the aggregates of each job into searches, chooses their kernels, and notes what each perception must index
/// and publish for them.
class SearchPlanner {
 public:
  /// Adds terms to the graph of `ir`, and searches, trees and perceptions to `plan`.
  SearchPlanner(Ir& ir, Plan& plan);

  /// Whether the job's rows are living agents. See `NanAnalysis`.
  bool is_of_living(JobId job) const;
  /// What the builder of any program of this job should know.
  ProgramOptions options_for(JobId job);
  /// `roots` are all that the job needs. Gives the result of a search that stands for each aggregate.
  std::unordered_map<Ref, Ref> plan_job(JobId job, std::span<const Ref> roots);
  /// Makes a perception list by cell the species that have `one_per_cell`.
  void list_those_alone_in_cells(PerceptionId id);
  /// Once all jobs are planned: builds the programs that fill the published columns.
  void plan_publications();

 private:
  /// Aggregates that one search can serve: over the same agents, within the same radius, and none resting on another.
  struct Neighbourhood {
    int depth = 0;
    std::vector<int> of;
    bool self = false, nearest = false;
    Ref radius = 0, k = 0, filter = 0;
    std::optional<Pattern> pattern;
    Finding finding;
    /// Those of the loops on whose passes the aggregates rest.
    std::set<Ref> counters;

    friend auto operator<=>(const Neighbourhood&, const Neighbourhood&) = default;
  };
  struct Group {
    Neighbourhood over;
    std::vector<Ref> aggregates;
    /// The mask of the agents that must search. Absent if all must.
    std::optional<Ref> needed;
  };

  const Aggregate& kind_of(Ref aggregate) const { return ir_.aggregates[AggregateId(graph_[aggregate].tag)]; }
  Ref term_of(Ref aggregate) const { return graph_[aggregate].args[Aggregate::term]; }
  Neighbourhood neighbourhood_of(Ref aggregate, int depth) const;
  /// Whether it can be published.
  bool is_of_other_alone(Ref ref) const {
    return (graph_[ref].depends & ~depends::on_world) == depends::on_other && !graph_[ref].is_temporary;
  }
  std::set<Ref> counters_of(Ref ref) const;
  /// Whether an aggregate or a loop is worked out in a program over pairs.
  bool is_inner(Ref ref) const;
  bool needs_scan(const Neighbourhood& over) const;
  bool has_plain_sums(const Group& group) const;
  bool may_share_candidates(const Group& a, const Group& b) const;
  std::vector<int> members(SpeciesSet set) const;
  PerceptionPlan& perception() { return plan_.perceptions[ir_.jobs[job_].perception]; }

  PublishedId publish(const std::vector<int>& species, Ref term);
  void list_by_cell(PerceptionId id, const std::vector<int>& species);
  void plan_service(ServiceCall call);
  void plan_finding(const Neighbourhood& over, kernel::Scan& scan);
  std::optional<Routine> plan_radius(Ref radius);
  kernel::FusedSums::Sums plan_sums(const Group& group, std::size_t first_result);
  void plan_inner_searches(std::span<const Ref> terms, ProgramOptions& options);
  PairProgram plan_pairs(const Neighbourhood& over, std::span<const Ref> terms, std::vector<Ref>& args);
  PairProgram plan_aggregates(const Group& group, std::vector<Ref>& args);
  decltype(Search::kernel) choose_kernel(std::span<const Group> groups, std::vector<Ref>& args);
  bool is_tally(const Group& group);
  void plan_tally(const Group& group, SearchId search);
  void find_who_must_search(std::span<const Ref> roots, std::span<const std::span<Group>> searches);
  std::vector<Ref> begin_scan(std::vector<Ref> args);
  Ref plan_search(std::span<const Group> groups, std::unordered_map<Ref, Ref>& results);

  const Ir& ir_;
  Graph& graph_;
  Plan& plan_;
  JobId job_;
  /// In that job: the counters of the loops that run in programs over pairs, and the results of the searches in loops.
  std::set<Ref> counters_in_pairs_;
  std::unordered_map<Ref, Ref> results_in_loops_;
  NanAnalysis of_living_, of_newborn_;
  IndexedVector<PublishedId, Ref> published_;
  /// The columns that each species publishes.
  IndexedVector<PerceptionId, std::map<int, std::set<PublishedId>>> publications_;
};

/// The index of an equal item, which is added if there is none.
template <class T>
std::size_t find_or_add(std::vector<T>& list, const T& item) {
  const auto index = static_cast<std::size_t>(std::ranges::find(list, item) - list.begin());
  if (index == list.size()) list.push_back(item);
  return index;
}

/// Builds a program, and numbers it among those of the plan.
Routine add_routine(Plan& plan, const Graph& graph, std::span<const Ref> outputs, const ProgramOptions& options = {});

}  // namespace covey::detail
