#include "io/table_reader.h"

#include <fmt/format.h>

#include "base/text.h"
#include "io/cell_number.h"
#include "measure/finite.h"

namespace covey::detail {

std::string_view trimmed_cell(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    if (text.starts_with(no_break_space)) text.remove_prefix(no_break_space.size());
    if (text.ends_with(no_break_space)) text.remove_suffix(no_break_space.size());
  }
  return text;
}

bool is_comment(std::string_view line, char separator) {
  // A row may also start with a spreadsheet's #N/A or #REF!.
  const bool error_cell =
      line.size() > 1 && line[1] >= 'A' && line[1] <= 'Z' && separator != ' ' && line.find(separator) < line.find(' ');
  return (line.starts_with('#') && !error_cell) || line.starts_with("```");
}

std::string TableReader::shortened(const std::string& cell) {
  constexpr std::size_t longest = 60;
  return cell.size() > longest ? cell.substr(0, longest) + "..." : cell;
}

void TableReader::refuse_headerless(const HeaderTest& test) const {
  refuse(-1, fmt::format("found no header line with {}", test.wanted));
}

void TableReader::study_number(std::string_view cell) {
  const Readings readings = readings_of(cell);
  decimal_points_ |= readings.with_point && !readings.with_comma;
  decimal_commas_ |= readings.with_comma && !readings.with_point;
}

double TableReader::number_in_text(int column, bool prefer_comma) const {
  const std::string& cell = text(column);
  if (!decimal_commas_) {
    if (const std::optional<double> value = plain_number(cell)) return *value;
  }
  if (is_missing(cell)) return unknown;
  const auto [with_point, with_comma] = readings_of(cell);
  const auto refuse_cell = [&](std::string_view why) {
    refuse(column, fmt::format("'{}' in the column '{}' {}", shortened(cell), shortened(header_[column]), why));
  };
  if (!with_point && !with_comma) refuse_cell("is not a number");
  if (!with_comma || with_point == with_comma) return *with_point;
  if (!with_point) return *with_comma;
  if (decimal_points_ != decimal_commas_) return decimal_points_ ? *with_point : *with_comma;
  if (decimal_points_ || !prefer_comma) {
    refuse_cell(fmt::format("could be {} or {}. Write the file's numbers with decimal points and no thousands marks.",
                            number_text(*with_comma), number_text(*with_point)));
  }
  return *with_comma;
}

}  // namespace covey::detail
