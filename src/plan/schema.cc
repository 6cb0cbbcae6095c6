#include "plan/schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace covey::detail {

int Schema::checked_species(int number) const {
  if (number < 0 || number >= species_count()) throw InputError(fmt::format("there is no species number {}", number));
  return number;
}

int Schema::checked_link(int number) const {
  if (number < 0 || number >= std::ssize(links))
    throw InputError(fmt::format("there is no kind of link number {}", number));
  return number;
}

const Schema::Variable* Schema::find_variable(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found != variables.end() ? &*found : nullptr;
}

std::optional<std::size_t> Schema::item_named(const ListInfo& list, std::string_view name) {
  if (list.lengths.empty() || !name.starts_with(list.name)) return {};
  std::size_t item = 0;
  const char *next = name.data() + list.name.size(), *const end = name.data() + name.size();
  for (const std::size_t length : list.lengths) {
    std::size_t index = 0;
    if (next == end) return {};
    next = std::from_chars(next + 1, end, index).ptr;
    item = item * length + index;
  }
  return list.item_name(item) == name ? std::optional(item) : std::nullopt;
}

std::optional<EventId> Schema::find_event(std::string_view name) const {
  const auto found = std::ranges::find(events, name, &Event::name);
  return found != events.end() ? std::optional(EventId(found - events.begin())) : std::nullopt;
}

bool Schema::has_column(int of_species, ColumnId column) const {
  return column < column::first_variable || std::ranges::count(species[of_species].variable_columns, column) > 0;
}

std::vector<ColumnId> Schema::kept_columns(int of_species) const {
  std::vector<ColumnId> kept;
  for (ColumnId id; id < column::first_variable; ++id) {
    if (columns[id].kept) kept.push_back(id);
  }
  std::ranges::copy(species[of_species].variable_columns, std::back_inserter(kept));
  return kept;
}

std::string Schema::global_name(GlobalId id) const {
  constexpr std::array fixed = {"step", "time", "attempt", "dt_numerator", "dt_denominator", "setup_step", "settled"};
  static_assert(fixed.size() == global::first_parameter.number());
  if (id < global::first_parameter) return fixed[id.number()];
  const std::size_t index = (id - global::first_parameter) / 3;
  const std::size_t axis = (id - global::first_parameter) % 3;
  const bool is_parameter = index < parameters.size();
  const std::string name =
      is_parameter ? parameters[index].name : fmt::format("reduction{}", index - parameters.size());
  return axis > 0 || (is_parameter && parameters[index].type == Type::vector) ? name + "." + "xyz"[axis] : name;
}

}  // namespace covey::detail
