#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace covey {

/// A tracker's table in memory. It is read as a CSV file with these columns would be, and messages count its lines so.
struct PositionTable {
  /// One for each row. NaN is an empty cell.
  using Numbers = std::vector<double>;
  struct Texts {
    std::vector<std::string> labels;
    /// For each row an index into `labels`, or -1 for an empty cell.
    std::vector<std::int64_t> indices;
  };
  struct NamedColumn {
    std::string name;
    std::variant<Numbers, Texts> cells;
  };

  /// All of one length.
  std::vector<NamedColumn> columns;
  /// Rows of labels above the columns' names, as DeepLabCut has for individuals and body parts.
  std::vector<std::vector<std::string>> upper_headers;
  /// Stands for the file in messages.
  std::string name = "table";

  /// From arrays laid out as (frames, animals, dimensions), with NaN for an animal that was not seen. Frames and ids
  /// count from 0. `velocities` may be empty. Throws `InputError` if the sizes do not agree.
  static PositionTable from_arrays(std::size_t animals, int dimensions, std::span<const double> positions,
                                   std::span<const double> velocities = {});
};

}  // namespace covey
