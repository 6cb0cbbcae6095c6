#pragma once

#include <optional>
#include <set>
#include <vector>

#include "formula/graph.h"

namespace covey::detail {

/// Tells what is known of a term before the run.
class Foresight {
 public:
  struct Facts {
    /// With the parameters as the scenario gives them. Absent if it rests on anything else, or on chance.
    std::optional<double> value;
    /// It rests on nothing but parameters, and draws that are made once.
    bool of_parameters = true;
    /// It rests on a parameter that an `[[at]]` entry sets.
    bool planned = false;
    /// Has the bit `column % 64` for each of the agent's own columns that it reads.
    std::uint64_t own_columns = 0;
  };

  /// The globals in `[first_slot, end_slot)` are parameters, and `[[at]]` entries set those in `planned_slots`.
  Foresight(const Graph& graph, std::size_t first_slot, std::size_t end_slot, std::set<std::size_t> planned_slots)
      : graph_(graph), first_slot_(first_slot), end_slot_(end_slot), planned_slots_(std::move(planned_slots)) {}

  Facts operator[](Ref ref);

 private:
  Facts facts_of(Ref ref) const;

  const Graph& graph_;
  std::size_t first_slot_, end_slot_;
  std::set<std::size_t> planned_slots_;
  std::vector<Facts> known_;
};

}  // namespace covey::detail
