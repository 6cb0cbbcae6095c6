#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "covey/simulation.h"

// What a run's measures and tracks files hold, as numbers in memory.
namespace covey {

/// `step`, `time`, a count for each species, then the measures, with `name_x`, `name_y` and `name_z` for a vector.
/// Throws `InputError` if two have one name.
std::vector<std::string> measures_columns(const Scenario& scenario);

/// The present value of each of those columns.
std::vector<double> measures_row(const Simulation& simulation);

/// Rows of tracks, by step and then id, copied out of a run so that it can go on.
struct TrackRows {
  struct Step {
    std::int64_t number = 0;
    double time = 0;
    /// One past its last row.
    std::size_t end = 0;
  };

  std::vector<Step> steps;
  std::vector<Id> ids;
  std::vector<std::int32_t> species;
  /// Indices into `SpeciesInfo::states`, or -1.
  std::vector<std::int32_t> states;
  /// `TracksTable::width()` for each row: position, velocity, then the variables.
  std::vector<double> numbers;
};

/// The columns of a tracks file, and how to fill them. It may be shared between threads.
class TracksTable {
 public:
  /// `variables` may also hold `size`, `speed`, `heading`, an item of a list, and `all` for every variable. A list has
  /// a column for each item. With `cells`, those of the grid have rows too. Throws `InputError`.
  TracksTable(const Scenario& scenario, const std::vector<std::string>& variables, bool cells = false);

  const std::vector<std::string>& columns() const { return columns_; }
  std::size_t width() const { return width_; }

  /// Adds a row for each agent that is alive.
  void append(const Simulation& simulation, TrackRows& rows) const;
  /// The first line of the file, with its line end.
  std::string csv_header() const;
  /// Rows `first` to `end` as CSV, kept in `scratch`.
  std::string_view format(const TrackRows& rows, std::size_t first, std::size_t end, std::string& scratch) const;

 private:
  struct FieldColumns {
    std::string name;
    std::size_t width = 1;
  };
  /// A species' name and those of its states, as cells with the commas that go with them.
  struct NameCells {
    std::string species;
    std::vector<std::string> states;
  };

  std::size_t dimensions_;
  /// The grid's species, unless its cells have rows.
  std::optional<int> left_out_;
  std::vector<std::string> columns_;
  std::vector<FieldColumns> fields_;
  std::size_t width_ = 0;
  std::vector<NameCells> cells_;
  std::size_t longest_row_ = 0;
};

}  // namespace covey
