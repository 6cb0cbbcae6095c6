#pragma once

#include <array>
#include <span>

#include "base/table_line.h"
#include "scenario/map_lines.h"

namespace covey::detail {

/// Gives the lines of an edge list that hold something, without their comments.
class EdgeLines {
 public:
  explicit EdgeLines(std::string_view text) : lines_(text) {}

  bool next(MapLine& line);
  /// The last line before the one just given that was all comment, without its mark.
  std::string_view comment() const { return comment_; }

 private:
  MapLines lines_;
  std::string_view comment_;
};

/// Where an edge list keeps what, as its first lines show.
struct EdgeLayout {
  char separator = ',';
  /// The line of the first row, or 0 if there is none.
  int first_line = 0;
  /// Empty if there is none.
  std::string_view header;
  /// The cells that each row has.
  std::size_t width = 2;
  /// The columns of the two ids.
  std::array<std::size_t, 2> ends = {0, 1};
  /// The column of each wanted variable.
  std::vector<std::optional<std::size_t>> variables;
  std::vector<std::string> ignored_columns;
  /// Rows end in a Python dictionary, as NetworkX writes them.
  bool has_dictionaries = false;
};

EdgeLayout find_edge_layout(std::string_view text, const std::string& file, std::span<const std::string> variables);

/// The variable that a column of this name holds: the one of that very name, or else one that is spelled much like it.
std::optional<std::size_t> variable_named(std::string_view name, std::span<const std::string> variables);

/// A line up to its dictionary and the separator before that; all of it if it has none.
std::string_view before_dictionary(std::string_view line);

}  // namespace covey::detail
