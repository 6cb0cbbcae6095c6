#pragma once

#include "scenario/entry.h"

namespace covey::detail {

/// The species that a scenario's keys can name.
struct SpeciesNames {
  std::vector<std::string> names;
  /// The species of cells, which "all" leaves out.
  std::optional<int> grid;
  std::span<const LinkSpec> links;
  int dimensions = 2;
};

/// The keys that `read_agent` reads.
inline constexpr std::array<std::string_view, 7> agent_keys = {"position", "heading", "speed", "velocity",
                                                               "size",     "state",   "vars"};

AgentSpec read_agent(const Entry& table);

/// One species, a list of them or `"all"`, ascending.
std::vector<int> read_species_list(const Entry& entry, const SpeciesNames& known);

/// `table` has its inherited keys already.
SpeciesSpec read_species(const Entry& table, int index, const SpeciesNames& known);

}  // namespace covey::detail
