#include "io/table_source.h"

#include <filesystem>
#include <map>
#include <utility>

#include "io/csv_reader.h"
#include "io/memory_reader.h"
#include "io/track_layout.h"

namespace covey::detail {

TableSource TableSource::in_memory(PositionTable table) {
  check_columns(table);
  return {table.name, std::make_shared<const PositionTable>(std::move(table))};
}

bool TableSource::can_read_again() const {
  std::error_code ignored;
  return table || (path != "-" && std::filesystem::is_regular_file(path, ignored));
}

std::unique_ptr<TableReader> TableSource::open(const RecordingOptions& options) const {
  const HeaderTest test = positions_header(options);
  if (!table) return std::make_unique<CsvReader>(path, test);
  const PositionTable::NamedColumn& first = table->columns.front();
  const auto* texts = std::get_if<PositionTable::Texts>(&first.cells);
  if (table->columns.size() > 1 || texts == nullptr) return std::make_unique<MemoryReader>(table, test);
  // A file that was loaded with the wrong separator has its whole lines in one column.
  std::vector<std::string> lines = {first.name};
  for (const std::int64_t index : texts->indices) lines.push_back(index < 0 ? "" : texts->labels[index]);
  return std::make_unique<CsvReader>(path, lines, test);
}

Location TableSource::locate(const RecordingOptions& options, std::int64_t line, const std::string& field) const {
  if (!can_read_again()) return line_location(path == "-" ? "stdin" : path, line);
  const std::unique_ptr<TableReader> reader = open(options);
  const TrackLayout layout = layout_of(*reader, options);
  while (reader->line() < line && reader->next()) {
  }
  std::map<std::string, int> columns = {{"id", layout.id}, {"species", layout.species}, {"state", layout.state}};
  if (!layout.wide) {
    columns.insert({{"position", layout.points[0].position[0]}, {"velocity", layout.points[0].velocity[0]}});
  }
  for (std::size_t value = 0; value < layout.values.size(); ++value) {
    columns.emplace(options.value_columns[value], layout.values[value]);
  }
  return reader->location(columns.contains(field) ? columns[field] : -1);
}

}  // namespace covey::detail
