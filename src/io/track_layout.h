#pragma once

#include <array>
#include <string>
#include <vector>

#include "covey/recording.h"
#include "io/table_reader.h"

namespace covey::detail {

/// Which column of a table of positions holds what. -1 stands for none.
struct TrackLayout {
  struct AnimalColumns {
    /// The animal's name, in a table that has columns for each.
    std::string owner;
    std::array<int, 3> position = {-1, -1, -1}, velocity = {-1, -1, -1};
    int likelihood = -1;
  };

  /// A row holds all the animals of a frame, and not just one.
  bool wide = false;
  std::vector<AnimalColumns> points;
  int frame = -1, time = -1, id = -1, species = -1, state = -1;
  /// Marks the rows that the tracker itself does not trust.
  int rejected = -1;
  /// The columns of `RecordingOptions::value_columns`.
  std::vector<int> values;
  /// The table has the columns of covey's own tracks.
  bool own = false;
  std::string unit;
  std::vector<std::string> notes;

  int dimensions() const { return points.front().position[2] < 0 ? 2 : 3; }
  /// Rows are neither numbered nor timed, and each is one animal, as in a start file.
  bool snapshot() const { return !wide && frame < 0 && time < 0; }
  /// The columns that are read as numbers.
  std::vector<int> number_columns() const;
};

/// Knows the header that names the positions.
HeaderTest positions_header(const RecordingOptions& options);

/// Finds the columns, and moves past any rows of units. Throws `InputError` where a choice is the user's to make.
TrackLayout layout_of(TableReader& table, const RecordingOptions& options);

}  // namespace covey::detail
