#pragma once

#include <optional>
#include <set>
#include <vector>

#include "formula/graph.h"
#include "plan/schema.h"

namespace covey::detail {

/// What is known of a term before the run.
struct StaticFacts {
  /// With the parameters as the scenario gives them. Absent if it rests on anything else, or on chance.
  std::optional<double> value;
  /// It rests on nothing but parameters, draws that are made once, and the passes of loops.
  bool of_parameters = true;
  /// It rests on a parameter that an `[[at]]` entry sets.
  bool scheduled = false;
  /// Has the bit `column % 64` for each of the agent's own columns that it reads.
  std::uint64_t own_columns = 0;
  /// It rests on an index that may be bad.
  bool has_index = false;
};

/// Works out the facts of a growing graph's terms, each once.
class StaticAnalysis {
 public:
  /// `[[at]]` entries set the parameters whose first globals are in `scheduled`.
  StaticAnalysis(const Graph& graph, GlobalId end_of_parameters, std::set<GlobalId> scheduled)
      : graph_(graph), end_of_parameters_(end_of_parameters), scheduled_(std::move(scheduled)) {}

  StaticFacts operator[](Ref ref);

 private:
  StaticFacts facts_of(Ref ref) const;

  const Graph& graph_;
  GlobalId end_of_parameters_;
  std::set<GlobalId> scheduled_;
  std::vector<StaticFacts> known_;
};

}  // namespace covey::detail
