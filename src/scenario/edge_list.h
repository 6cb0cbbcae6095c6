#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "covey/value.h"

namespace covey::detail {

/// The links of a file, in its order.
struct EdgeList {
  struct Row {
    Id from = 0, to = 0;

    friend bool operator==(const Row&, const Row&) = default;
  };

  std::vector<Row> rows;
  /// Each row's line, from 1.
  std::vector<std::uint32_t> lines;
  /// For each wanted variable, a value for each row: NaN for an empty cell. Empty if the file has no such column.
  std::vector<std::vector<double>> values;
  std::vector<std::string> ignored_columns;
};

/// Reads an edge list as people and programs save it. `label` names the file in an `InputError`.
EdgeList read_edge_list(std::string_view bytes, const std::string& label, std::span<const std::string> variables);

}  // namespace covey::detail
