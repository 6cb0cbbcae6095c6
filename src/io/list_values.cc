#include "io/list_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace covey::detail {

std::vector<FieldInfo> items_of(const ListInfo& list, std::size_t most) {
  std::vector<FieldInfo> items;
  for (std::size_t item = 0; item < std::min(list.size(), most); ++item)
    items.push_back({list.item_name(item), list.type});
  return items;
}

std::vector<FieldInfo> offered_fields(const SpeciesInfo& species) {
  constexpr std::size_t most_items = 32;
  std::vector<FieldInfo> fields = species.variables;
  for (const ListInfo& list : species.lists) {
    for (const FieldInfo& item : items_of(list, most_items)) fields.push_back(item);
  }
  return fields;
}

bool has_plain_item(const SpeciesInfo& species, const std::string& name) {
  return std::ranges::any_of(species.lists, [&](const ListInfo& list) {
    return list.type != Type::agent && name.starts_with(list.name) &&
           std::ranges::count(items_of(list), name, &FieldInfo::name) > 0;
  });
}

Value item_value(const NamedList& list, std::size_t item, int dimensions) {
  const int width = list.info.type == Type::vector ? dimensions : 1;
  Vec parts;
  for (int axis = 0; axis < width; ++axis) parts[axis] = list.numbers[item * width + axis];
  return {list.info.type, parts};
}

std::string list_text(const NamedList& list, int dimensions, const std::function<std::string(const Value&)>& write,
                      std::size_t most) {
  const std::vector<std::size_t>& lengths = list.info.lengths;
  std::string text(lengths.size(), '[');
  for (std::size_t item = 0; item < list.info.size(); ++item) {
    // The inner lists that end before this item.
    std::size_t ended = 0;
    for (std::size_t rest = item; rest > 0 && rest % lengths[lengths.size() - 1 - ended] == 0; ++ended)
      rest /= lengths[lengths.size() - 1 - ended];
    if (item > 0) text.append(ended, ']').append(", ");
    if (item == most) return text.append("...").append(lengths.size() - ended, ']');
    text.append(ended, '[').append(write(item_value(list, item, dimensions)));
  }
  return text.append(lengths.size(), ']');
}

std::string shape_text(const ListInfo& list) { return fmt::format("{}", fmt::join(list.lengths, " by ")); }

WholeMeasures::WholeMeasures(const Simulation& simulation) {
  const Scenario& scenario = simulation.scenario();
  const std::vector<ListInfo>& infos = scenario.list_measures();
  const std::vector<NamedValue> all = simulation.measures();
  for (std::size_t next = 0; next < all.size();) {
    const auto info = std::ranges::find_if(
        infos, [&](const ListInfo& each) { return each.size() > 0 && each.item_name(0) == all[next].name; });
    if (info == infos.end()) {
      values.push_back(all[next++]);
      continue;
    }
    std::vector<double>& numbers = lists.emplace_back(NamedList{*info}).numbers;
    const int width = info->type == Type::vector ? scenario.dimensions() : 1;
    for (const std::size_t end = next + info->size(); next < end; ++next) {
      for (int axis = 0; axis < width; ++axis) numbers.push_back(all[next].value.vector[axis]);
    }
  }
}

}  // namespace covey::detail
