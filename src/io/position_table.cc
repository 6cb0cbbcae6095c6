#include "covey/position_table.h"

#include <fmt/format.h>

#include "covey/error.h"

namespace covey {

PositionTable PositionTable::from_arrays(std::size_t animals, int dimensions, std::span<const double> positions,
                                         std::span<const double> velocities) {
  if (dimensions != 2 && dimensions != 3) {
    throw InputError(fmt::format("a position has 2 or 3 coordinates, not {}", dimensions));
  }
  const std::size_t rows = positions.size() / dimensions;
  if (positions.size() % dimensions != 0 || (rows > 0 && (animals == 0 || rows % animals != 0))) {
    throw InputError(
        fmt::format("{} numbers are not whole frames of {} animals in {}D", positions.size(), animals, dimensions));
  }
  if (!velocities.empty() && velocities.size() != positions.size()) {
    throw InputError(
        fmt::format("the velocities have {} numbers, and the positions {}", velocities.size(), positions.size()));
  }

  PositionTable table;
  const auto add_column = [&](const std::string& name, const auto& number_in_row) {
    Numbers numbers(rows);
    for (std::size_t row = 0; row < rows; ++row) numbers[row] = static_cast<double>(number_in_row(row));
    table.columns.push_back({name, std::move(numbers)});
  };
  const auto add_axes = [&](const std::string& prefix, std::span<const double> vectors) {
    for (int axis = 0; axis < dimensions; ++axis) {
      add_column(prefix + "xyz"[axis], [&](std::size_t row) { return vectors[row * dimensions + axis]; });
    }
  };
  add_column("frame", [&](std::size_t row) { return row / animals; });
  add_column("id", [&](std::size_t row) { return row % animals; });
  add_axes("", positions);
  if (!velocities.empty()) add_axes("v", velocities);
  return table;
}

}  // namespace covey
