#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "covey/simulation.h"
#include "target.h"

namespace covey::fuzz {

inline void read_list(const Simulation& run, int species, const ListInfo& list) {
  const std::vector<double> whole = run.read(species, list.name);
  require(whole.size() == run.ids(species).size() * run.field_width(list.name), "a list is as wide as it says");
  if (whole.empty()) return;
  const double last = run.read(species, list.item_name(list.size() - 1)).back();
  require(std::bit_cast<std::uint64_t>(last) == std::bit_cast<std::uint64_t>(whole.back()),
          "an item reads the same alone and in its list");
}

inline void read_links(const Simulation& run, int kind) {
  const LinkInfo& info = run.scenario().links()[kind];
  const Links links = run.links(kind);
  require(links.ends.size() == 2 * run.link_count(kind), "each link has two ends");
  for (const std::vector<double>& values : links.values)
    require(values.size() == run.link_count(kind), "each link has a value of each variable");
  const std::vector<Id> sources = run.ids(info.from), targets = run.ids(info.to);
  std::pair before(nobody, nobody);
  for (std::size_t end = 0; end < links.ends.size(); end += 2) {
    const std::pair link(links.ends[end], links.ends[end + 1]);
    require(std::exchange(before, link) < link, "links are in order, and each is there once");
    require(link.first != link.second && std::ranges::binary_search(sources, link.first) &&
                std::ranges::binary_search(targets, link.second),
            "a link joins two living agents of its species");
  }
}

/// Runs a scenario that was accepted, in a small way, and holds it to the promises that every scenario keeps.
inline void exercise(const Scenario& accepted) {
  const Scenario scenario = accepted.with({{"run.max_agents", "60"}});
  Simulation wide(scenario, {.threads = 1});
  Simulation narrow(scenario, {.threads = 1, .simd = "scalar"});
  wide.record_events(EventKinds::all());
  wide.step(3);
  narrow.step(3);
  require(wide.state_hash() == narrow.state_hash(), "every instruction set gives the same bits");
  for (int species = 0; species < std::ssize(scenario.species()); ++species) {
    scenario.diagram(species);
    wide.traits(species);
    // An obstacle may cover a cell.
    for (const Vec position : wide.positions(species))
      require(scenario.species()[species].is_grid || wide.is_free(position), "a stored position is inside");
    for (const ListInfo& list : scenario.species()[species].lists) read_list(wide, species, list);
  }
  for (int kind = 0; kind < std::ssize(scenario.links()); ++kind) read_links(wide, kind);
  wide.list_parameters();
  wide.measures();
  wide.inspect(0);
}

}  // namespace covey::fuzz
