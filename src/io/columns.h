#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "covey/scenario.h"

namespace covey::detail {

/// `name`, or for a vector `name_x`, `name_y` and in 3D `name_z`.
std::vector<std::string> columns_of(const FieldInfo& field, int dimensions);
/// Those of each item in turn.
std::vector<std::string> columns_of(const ListInfo& list, int dimensions);

/// Whether a name has the form of one of a list's columns, whatever the list's length.
bool is_column_of(std::string_view list, std::string_view column);

/// The columns of a table, no two of which may have one name.
class Columns {
 public:
  explicit Columns(std::vector<std::string> first) : names_(std::move(first)), taken_(names_.begin(), names_.end()) {}

  /// Throws `InputError` if one is there already.
  void add(const FieldInfo& field, int dimensions);
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_set<std::string> taken_;
};

/// Neighbouring columns that hold one list, or a single column that holds none.
struct ColumnGroup {
  std::string name;
  std::size_t first = 0, count = 1;
  bool is_list = false;
};

/// Sorts the names of counts and measures into groups.
std::vector<ColumnGroup> measure_groups(const Scenario& scenario, std::span<const std::string> columns);

/// The first line of a CSV file, with its line end.
std::string csv_header(std::span<const std::string> columns);

}  // namespace covey::detail
