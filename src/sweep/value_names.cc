#include "sweep/value_names.h"

#include <algorithm>
#include <iterator>
#include <string_view>

#include "covey/run_tables.h"
#include "io/columns.h"

namespace covey::detail {
namespace {

/// The order of a list's columns, in which `w_9_1` comes before `w_10_0`.
bool comes_before(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    const std::string_view part = a.substr(0, a.find('_', 1)), other = b.substr(0, b.find('_', 1));
    if (part != other) return part.size() != other.size() ? part.size() < other.size() : part < other;
    a.remove_prefix(part.size());
    b.remove_prefix(other.size());
  }
  return !b.empty();
}

}  // namespace

std::vector<std::string> value_names_of(const Scenario& scenario) {
  std::vector<std::string> names = measures_columns(scenario);
  names.erase(names.begin(), names.begin() + 2);
  return names;
}

void widen_for(const Scenario& scenario, std::vector<std::string>& table) {
  for (const ColumnGroup& group : measure_groups(scenario, table)) {
    if (!group.is_list) continue;
    const ListInfo& list = *std::ranges::find(scenario.list_measures(), group.name, &ListInfo::name);
    const auto is_item = [&](const std::string& name) { return is_column_of(list.name, name); };
    // Earlier lists may have grown, so this one's place is found anew.
    const auto first = std::ranges::find_if(table, is_item);
    const auto end = std::find_if_not(first, table.end(), is_item);
    const std::vector<std::string> old(first, end), own = columns_of(list, scenario.dimensions());
    std::vector<std::string> both;
    std::ranges::set_union(old, own, std::back_inserter(both), comes_before);
    table.insert(table.erase(first, end), both.begin(), both.end());
  }
}

std::optional<std::vector<std::size_t>> places_in(const std::vector<std::string>& table, const Scenario& scenario) {
  const std::vector<std::string> names = value_names_of(scenario);
  std::vector<std::size_t> places;
  for (std::size_t column = 0; column < table.size(); ++column) {
    const auto owns_it = [&](const ListInfo& list) { return is_column_of(list.name, table[column]); };
    if (places.size() < names.size() && names[places.size()] == table[column]) {
      places.push_back(column);
    } else if (std::ranges::none_of(scenario.list_measures(), owns_it)) {
      return std::nullopt;
    }
  }
  return places.size() == names.size() ? std::optional(places) : std::nullopt;
}

}  // namespace covey::detail
