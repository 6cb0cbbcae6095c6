#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "covey/simulation.h"

// Lists as the front ends show them: item by item, or as text.
namespace covey::detail {

/// The first items of a list, as fields that `Simulation::read` takes.
std::vector<FieldInfo> items_of(const ListInfo& list, std::size_t most = std::numeric_limits<std::size_t>::max());

/// What a menu offers of a species: its variables, then the first few items of each of its lists.
std::vector<FieldInfo> offered_fields(const SpeciesInfo& species);

/// Whether a name, such as `w_3`, is that of an item of one of the species' lists, and the item is no agent.
bool has_plain_item(const SpeciesInfo& species, const std::string& name);

Value item_value(const NamedList& list, std::size_t item, int dimensions);

/// As `[[1, 2], [3, 4]]`. Items past the first `most` are written as `...`.
std::string list_text(const NamedList& list, int dimensions, const std::function<std::string(const Value&)>& write,
                      std::size_t most = std::numeric_limits<std::size_t>::max());

/// Its lengths, as `6 by 6`.
std::string shape_text(const ListInfo& list);

/// A run's measures, with the items of each list put together again.
struct WholeMeasures {
  explicit WholeMeasures(const Simulation& simulation);

  std::vector<NamedValue> values;
  std::vector<NamedList> lists;
};

}  // namespace covey::detail
