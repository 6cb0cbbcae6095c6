#pragma once

#include <bitset>
#include <map>
#include <set>

#include "base/limits.h"
#include "compiler/warning_list.h"
#include "formula/graph.h"
#include "plan/model.h"
#include "plan/services.h"

namespace covey::detail {

/// The species that an agent may be of. One more bit stands for all that any variable or message may hold, which are
/// known only once everything is lowered, and another for the walls.
using SpeciesSet = std::bitset<limits::species + 2>;
inline constexpr std::size_t any_stored = limits::species, any_wall = limits::species + 1;

/// A term, and the mask of the rows that need it.
struct Guarded {
  Ref term = 0, guard = 0;
};

/// A range that a value must be in, and the formula to blame.
struct Requirement {
  Range range;
  Origin origin;
};

struct IrJob {
  struct Check {
    Guarded value;
    Requirement requirement;
  };

  std::string label;
  Domain domain;
  PerceptionId perception;
  IndexedVector<OutputId, Guarded> outputs;
  /// Where several fail for one agent, the first is reported.
  std::vector<Check> checks;
  /// The new values of the agent's own columns.
  std::map<ColumnId, Ref> stores;

  /// Its outputs, checks and stores. `everywhere` is the constant 1, which guards the stores.
  std::vector<Guarded> roots(Ref everywhere) const;
};

using AggregateId = Index<struct AggregateTag>;

/// Whom an `Op::aggregate` is over, and how it combines them. The term's tag is the `AggregateId`, and its arguments
/// are named below.
struct Aggregate {
  static constexpr std::size_t term = 0, radius = 1, k = 2, filter = 3;
  /// The radius of an agent that does not search.
  static constexpr double no_search = -1;

  std::vector<int> of;
  bool self = false, nearest = false;
  Combine how = Combine::sum;
  /// Of one that leaves a list.
  ListId list;
  /// Of a sense by cells, whose radius is a number of cells.
  std::optional<Pattern> pattern;
  Finding finding;

  friend bool operator==(const Aggregate&, const Aggregate&) = default;
};

/// What a `Service::fetch` reads of an agent that is given by its handle.
struct Fetch {
  /// It rests on `Op::other` leaves alone.
  Ref term = 0;
  SpeciesSet of;

  friend bool operator==(const Fetch&, const Fetch&) = default;
};

/// What lowering noticed in the formulas that the run uses.
struct Remarks {
  WarningList warnings;
  /// The senses, `let`s and variables that some formula reads, each with its species.
  std::set<std::pair<int, std::string>> read_names;
  std::set<std::string> called_functions;
  /// Some formula reads `dt`; some agent draws in every step.
  bool reads_dt = false, draws_each_step = false;
};

/// The intermediate representation: every formula as typed terms in one graph, and the jobs that need them.
struct Ir {
  Model model;
  Graph graph;
  /// The constant 1: the guard of what every row needs.
  Ref everywhere = graph.constant(1);
  IndexedVector<JobId, IrJob> jobs;
  std::size_t perception_count = 0, list_count = 0;
  /// Those of the turns in random order.
  std::set<PerceptionId> in_random_order;
  IndexedVector<AggregateId, Aggregate> aggregates;
  IndexedVector<FetchId, Fetch> fetches;
  /// The species that variables and messages may hold.
  SpeciesSet stored;
  /// Terms that must be checked wherever a job needs them. `check_requirements` turns these into checks.
  std::map<Ref, Requirement> requirements;
  /// For printing: the rule or state that each guard stands for, and the senses that each aggregate serves.
  std::map<Ref, std::string> guard_names;
  std::map<Ref, std::set<std::string>> senses;
  Remarks remarks;

  /// The terms that a job needs, ascending.
  std::vector<Ref> terms_of(const IrJob& job) const;
  /// The globals on which any of these terms or guards rests.
  std::set<GlobalId> globals_read_by(std::span<const Guarded> roots) const;
};

/// A leaf's name, such as `heading.x`, `other.vars.energy` or `time`; empty for any other term.
std::string leaf_name(const Term& term, const Schema& schema);

/// Each job's terms with their kinds and their demand, and then its outputs, checks and stores with their guards.
std::string to_text(const Ir& ir);

/// Throws `BrokenInvariant` for a term, guard or store of the wrong kind, or a term outside its domain.
void verify(const Ir& ir);

}  // namespace covey::detail
