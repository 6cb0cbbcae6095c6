#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "covey/recording.h"
#include "io/table_reader.h"

namespace covey::detail {

/// Where a table of positions comes from: a file, standard input or memory.
struct TableSource {
  /// The file's path, or the name of `table`.
  std::string path;
  /// Null for a file.
  std::shared_ptr<const PositionTable> table;

  static TableSource in_memory(PositionTable table);

  /// Not so for a pipe.
  bool can_read_again() const;
  /// A reader that stands at the header that names the positions. Throws `InputError`.
  std::unique_ptr<TableReader> open(const RecordingOptions& options) const;
  /// A cell, with its line's text where the table can be read again. `field` is `id`, `species`, `state`, `position`,
  /// `velocity` or one of `options.value_columns`; any other stands for the whole line.
  Location locate(const RecordingOptions& options, std::int64_t line, const std::string& field) const;
};

}  // namespace covey::detail
