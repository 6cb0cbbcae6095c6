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

AgentSpec read_agent(const Entry& table);

/// One species, a list of them or `"all"`, ascending.
std::vector<int> read_species_list(const Entry& entry, const SpeciesNames& known);

/// `table` has its inherited keys already.
SpeciesSpec read_species(const Entry& table, int index, const SpeciesNames& known);

}  // namespace covey::detail
