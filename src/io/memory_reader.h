#pragma once

#include <memory>

#include "covey/position_table.h"
#include "io/table_reader.h"

namespace covey::detail {

/// Throws `InputError` unless the table has columns, all of one length, and a label for each index.
void check_columns(const PositionTable& table);

/// Reads a table in memory. Its numbers never become text, except in messages and where they serve as names.
class MemoryReader final : public TableReader {
 public:
  /// The table must have passed `check_columns`.
  MemoryReader(std::shared_ptr<const PositionTable> table, const HeaderTest& test);

  const std::string& name() const override { return table_->name; }
  Cells peek() const override;
  void study_numbers(std::span<const int> columns) override;
  bool next() override;
  std::int64_t line() const override { return std::ssize(table_->upper_headers) + 2 + row_; }
  const std::string& text(int column) const override;
  double number(int column) const override;
  std::optional<double> plain(int column) const override;
  Location location(int column) const override;

 private:
  /// The row of the columns' names.
  static constexpr std::int64_t names_row = -1;

  void find_header(const HeaderTest& test);
  const PositionTable::Numbers* numbers_of(int column) const;
  std::string cell_at(std::int64_t row, int column) const;
  Cells cells_at(std::int64_t row) const;
  bool is_blank(std::int64_t row) const;
  /// A comment, or the header again, as in files that were joined end to end.
  bool is_aside(std::int64_t row) const;

  std::shared_ptr<const PositionTable> table_;
  std::int64_t rows_ = 0, row_ = names_row;
  /// What `text` gave last for each column.
  mutable Cells texts_;
};

}  // namespace covey::detail
