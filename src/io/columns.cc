#include "io/columns.h"

#include <algorithm>
#include <iterator>

#include "io/quote.h"

namespace covey::detail {

std::vector<std::string> columns_of(const FieldInfo& field, int dimensions) {
  if (field.type != Type::vector) return {field.name};
  std::vector<std::string> columns = {field.name + "_x", field.name + "_y", field.name + "_z"};
  columns.resize(dimensions);
  return columns;
}

std::vector<std::string> columns_of(const ListInfo& list, int dimensions) {
  std::vector<std::string> columns;
  for (std::size_t item = 0; item < list.size(); ++item) {
    std::ranges::move(columns_of(FieldInfo{list.item_name(item), list.type}, dimensions), std::back_inserter(columns));
  }
  return columns;
}

bool is_column_of(std::string_view list, std::string_view column) {
  if (!column.starts_with(list)) return false;
  column.remove_prefix(list.size());
  if (column.ends_with("_x") || column.ends_with("_y") || column.ends_with("_z")) column.remove_suffix(2);
  return column.starts_with('_') && !column.ends_with('_') &&
         column.find_first_not_of("_0123456789") == std::string_view::npos;
}

void Columns::add(const FieldInfo& field, int dimensions) {
  for (const std::string& name : columns_of(field, dimensions)) {
    if (!taken_.insert(name).second) {
      throw InputError("'" + field.name + "' would make a second column called '" + name + "'");
    }
    names_.push_back(name);
  }
}

std::vector<ColumnGroup> measure_groups(const Scenario& scenario, std::span<const std::string> columns) {
  std::vector<ColumnGroup> groups;
  for (std::size_t first = 0; first < columns.size(); first += groups.back().count) {
    ColumnGroup& group = groups.emplace_back(ColumnGroup{columns[first], first});
    for (const ListInfo& list : scenario.list_measures()) {
      if (!is_column_of(list.name, columns[first]) || !columns[first].starts_with(list.item_name(0))) continue;
      const auto rest = columns.subspan(first);
      const auto end = std::ranges::find_if(rest, [&](const auto& name) { return !is_column_of(list.name, name); });
      group = {list.name, first, static_cast<std::size_t>(end - rest.begin()), true};
    }
  }
  return groups;
}

std::string csv_header(std::span<const std::string> columns) {
  std::string line;
  for (const std::string& column : columns) line += (line.empty() ? "" : ",") + csv_text(column);
  return line + '\n';
}

}  // namespace covey::detail
