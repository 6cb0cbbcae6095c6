#pragma once

#include <algorithm>

#include "formula/program.h"
#include "plan/filter_term.h"
#include "plan/model.h"
#include "plan/services.h"

// The compiler's last value, and all that the engine knows of a scenario. Every run of it shares one, unchanged.
namespace covey::detail {

using RoutineId = Index<struct RoutineTag>;
using SearchId = Index<struct SearchTag>;
using JointGridId = Index<struct JointGridTag>;
using TallyId = Index<struct TallyTag>;
using TreeId = Index<struct TreeTag>;
using SieveId = Index<struct SieveTag>;
/// A published column is a copy of something that agents read of others, for all species together, indexed by handle.
using PublishedId = Index<struct PublishedTag>;

namespace published {
inline constexpr PublishedId id{0}, position{1};
}

/// A program, with the number under which each thread keeps its registers.
struct Routine {
  Program program;
  RoutineId id;
};

/// The run stops if this output of a job's `diagnosis` is out of range.
struct Check {
  OutputId output;
  Range range;
  Origin origin;
};

/// Formulas that are computed together for each row of a domain.
struct Job {
  std::string label;
  Domain domain;
  PerceptionId perception;
  Routine routine;
  /// The mask of the rows that pass every check. Absent where none can fail.
  std::optional<OutputId> sound;
  /// Gives the values that are checked. It runs only once a row has failed, to tell how.
  Routine diagnosis;
  std::vector<Check> checks;
  /// Written to the agent's own columns.
  std::vector<Store> stores;
};

/// Where an input of a program over pairs comes from.
namespace pair_input {
struct Offset {
  int axis = 0;
};
struct SquaredDistance {};
struct Distance {};
struct OtherHandle {};
struct Published {
  PublishedId column;
};
/// A value of the searching agent, among the arguments of the search's call.
struct Argument {
  std::size_t index = 0;
};
}  // namespace pair_input
using PairInput = std::variant<pair_input::Offset, pair_input::SquaredDistance, pair_input::Distance,
                               pair_input::OtherHandle, pair_input::Published, pair_input::Argument>;

struct PairProgram {
  struct Aggregate {
    Combine how = Combine::sum;
    /// Of one that leaves a list.
    ListId list;
  };

  Routine routine;
  /// One for each input of the program, and one aggregate for each output.
  std::vector<PairInput> inputs;
  std::vector<Aggregate> aggregates;
  /// The machine code of its loop over candidates.
  GeneratedOnce generated;

  bool reads_offsets() const {
    return std::ranges::any_of(inputs, [](const PairInput& input) {
      return std::holds_alternative<pair_input::Offset>(input) || std::holds_alternative<pair_input::Distance>(input) ||
             std::holds_alternative<pair_input::SquaredDistance>(input);
    });
  }
  /// Whether it or one of its lists needs the pairs' offsets.
  bool needs_measuring() const {
    return reads_offsets() || std::ranges::count(aggregates, Combine::list, &Aggregate::how) > 0;
  }
};

/// The ways to serve a search.
namespace kernel {
/// Counts, offsets and published columns are summed in registers, inside the loop over candidates.
struct FusedSums {
  static constexpr std::size_t most_columns = 4;
  /// Each sum that is wanted, as its index among the results.
  struct Sums {
    std::optional<std::size_t> count;
    std::array<std::optional<std::size_t>, 3> offset;
    std::vector<std::pair<std::size_t, PublishedId>> columns;
  };

  Sums sums;
  /// Over another radius, which the call gives in place of k. Both radii are then the same for all agents.
  std::optional<Sums> second;
};
/// Those within the radius are listed from the grid, and a program runs on blocks of pairs.
struct PairLists {
  PairProgram terms;
};
/// The k nearest are listed from a k-d tree, and a program runs on blocks of pairs.
struct Nearest {
  TreeId tree;
  /// What the k nearest must pass.
  std::optional<PairProgram> filter;
  /// Only with a filter.
  std::vector<FilterTerm> filter_terms;
  SieveId sieve;
  PairProgram terms;
};
/// Neighbours are listed cell by cell, and a program runs on blocks of pairs. It serves all searches by cells, of cells
/// or from cells, all in random order, and all that do not go by distance alone. See engine/scanner.h.
struct Scan {
  Finding finding;
  /// Of Voronoi and visible neighbours.
  TreeId tree;
  /// Its reach is a radius that may leave some of those out which it lists.
  bool cuts = true;
  /// The dead keep their handles while it runs, and must be passed over.
  bool in_random_order = false;
  /// Absent where the reach is a radius.
  std::optional<Pattern> pattern;
  bool nearest = false;
  /// What the k nearest must pass.
  std::optional<PairProgram> filter;
  PairProgram terms;
};
}  // namespace kernel

/// Of a search that only counts those who pass a test about themselves, within one radius for all. See engine/tally.h.
struct TallyPlan {
  TallyId id;
  Routine radius, passes;
};

/// One pass over neighbours, which gives one or more aggregates.
struct Search {
  JobId job;
  /// The senses that it serves, by their names in the scenario.
  std::vector<std::string> senses;
  std::vector<int> of;
  bool self = false;
  /// It runs once for each pair of the search around it.
  bool inner = false;
  std::variant<kernel::FusedSums, kernel::PairLists, kernel::Nearest, kernel::Scan> kernel;
  /// Of a search within a radius among many species.
  std::optional<JointGridId> joint_grid;
  std::optional<TallyPlan> tally;
};

/// What must be indexed, published and reduced before a group of jobs can run.
struct PerceptionPlan {
  /// One species looks for others.
  struct IndexUse {
    int searchers = 0;
    std::vector<int> of;
    /// Absent where no radius can guide the grid.
    std::optional<Routine> radius;
    /// A tree serves it, and no grid.
    bool nearest = false;
    /// While this is in use, it needs no grid either.
    std::optional<TallyId> tally;
  };
  struct Publication {
    int species = 0;
    Routine routine;
    std::vector<PublishedId> columns;
  };

  std::vector<IndexUse> uses;
  std::vector<Publication> publications;
  std::vector<TreeId> trees;
  std::vector<JointGridId> joint_grids;
  /// The searches that have a tally.
  std::vector<SearchId> tallied;
  /// The searches for the k nearest that have a filter.
  std::vector<SearchId> filtered;
  /// The species in which agents are looked up by id.
  std::vector<int> directory;
  /// The species that are listed by cell, ascending. See engine/residents.h.
  std::vector<int> residents;
  /// The kinds of link that are followed, each with whether that is toward the agent.
  std::vector<std::pair<int, bool>> links;
  /// The trees whose points hide one another, each with the column of their sizes.
  std::vector<std::pair<TreeId, PublishedId>> bodies;
  std::vector<ReductionId> reductions;
};

/// The parts of a step. `run_stage`, in engine/step.cc, shows what each reads and writes.
namespace stage {
struct RunSchedule {};
struct TestUntil {};
struct Reduce {
  std::vector<ReductionId> reductions;
};
struct DeliverMail {
  /// A `FollowHearers` comes later in the step.
  bool keeps_multicasts = false;
};
/// Chooses the nearest senders again, for agents that have moved since the mail was delivered.
struct FollowHearers {};
struct CountAgents {};
struct Perceive {
  PerceptionId perception;
};
struct Act {
  PartId part;
};
struct ActInRandomOrder {
  Turn turn;
  /// See compiler/independence.h.
  bool independently = false;
};
struct SettleCells {
  std::uint64_t site = 0;
};
struct LandGifts {
  /// The species of agents that may get some.
  std::vector<int> recipients;
};
struct MatchPrey {
  std::vector<int> species;
};
struct Eat {
  std::vector<int> species;
};
struct ApplyEffects {};
struct GiveBirth {};
struct ChangeLinks {};
struct AdvanceClock {};
struct ApplySettings {};
}  // namespace stage
using Stage =
    std::variant<stage::RunSchedule, stage::TestUntil, stage::Reduce, stage::DeliverMail, stage::FollowHearers,
                 stage::CountAgents, stage::Perceive, stage::Act, stage::ActInRandomOrder, stage::SettleCells,
                 stage::LandGifts, stage::MatchPrey, stage::Eat, stage::ApplyEffects, stage::GiveBirth,
                 stage::ChangeLinks, stage::AdvanceClock, stage::ApplySettings>;

struct PublishedColumn {
  /// What it holds, in words.
  std::string name;
  /// The column of which it is a plain copy, if it is one. Only such are read of cells, which publish nothing, and in
  /// random order.
  std::optional<ColumnId> copy_of;
};

struct FetchPlan {
  PublishedId column;
  bool of_agents = true, of_cells = false;
};

struct Plan : Model {
  std::vector<Stage> step;
  /// Those of one pass of each entry of `setup`.
  std::vector<std::vector<Stage>> setup_passes;
  IndexedVector<JobId, Job> jobs;
  IndexedVector<PerceptionId, PerceptionPlan> perceptions;
  IndexedVector<SearchId, Search> searches;
  /// The species in each k-d tree, and in each joint grid.
  IndexedVector<TreeId, std::vector<int>> trees;
  IndexedVector<JointGridId, std::vector<int>> joint_grids;
  IndexedVector<PublishedId, PublishedColumn> published;
  IndexedVector<FetchId, FetchPlan> fetches;
  std::size_t routine_count = 0, tally_count = 0, list_count = 0, sieve_count = 0;

  const PerceptionPlan& perception_of(JobId job) const { return perceptions[jobs[job].perception]; }
};

/// The plan in a modeller's words, as `covey check --explain` prints it.
std::string to_text(const Plan& plan);

}  // namespace covey::detail
