#include "base/cell_number.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "base/table_line.h"
#include "base/text.h"

namespace covey::detail {
namespace {

/// The cell with a plain minus sign, and a plain space for each mark that can only stand between thousands.
std::string with_plain_marks(std::string_view cell) {
  constexpr std::array<std::pair<std::string_view, char>, 7> marks = {{{"\u2212", '-'},
                                                                       {"\u2013", '-'},
                                                                       {"\u00A0", ' '},
                                                                       {"\u202F", ' '},
                                                                       {"\u2009", ' '},
                                                                       {"\u2019", ' '},
                                                                       {"'", ' '}}};
  std::string plain;
  while (!cell.empty()) {
    const auto mark = std::ranges::find_if(marks, [&](const auto& entry) { return cell.starts_with(entry.first); });
    plain += mark == marks.end() ? cell.front() : mark->second;
    cell.remove_prefix(mark == marks.end() ? 1 : mark->first.size());
  }
  return plain;
}

/// Whether marks split the digits as thousands are split: one to three digits, then threes.
bool is_grouped(std::string_view digits, char mark) {
  if (digits.size() % 4 == 0 || digits.front() == '0') return false;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    if ((digits[at] == mark) != ((digits.size() - at) % 4 == 0)) return false;
  }
  return true;
}

std::optional<double> read_with(std::string text, char decimal_mark) {
  const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  const std::size_t end = std::min(text.find_first_of(std::string{decimal_mark, 'e', 'E'}), text.size());
  std::string whole = text.substr(first, end - first);
  if (const std::size_t mark = whole.find_first_not_of("0123456789"); mark != std::string::npos) {
    const char separator = whole[mark];
    if (std::string_view("., ").find(separator) == std::string_view::npos || !is_grouped(whole, separator)) return {};
    std::erase(whole, separator);
  }
  if (end < text.size() && text[end] == decimal_mark) text[end] = '.';
  return plain_number(text.substr(0, first) + whole + text.substr(end));
}

}  // namespace

std::optional<double> plain_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const char* end = text.data() + text.size();
  double value = 0;
  const auto read = fast_float::from_chars(text.data(), end, value);
  if (read.ec != std::errc{} || read.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool is_missing(std::string_view cell) {
  constexpr std::size_t longest = 9;
  if (cell.size() > longest) return false;
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  return cell.empty() || is_among(lower_case(cell), "na n/a #n/a <na> nan nan(ind) inf infinity null none");
}

Readings readings_of(std::string_view cell) {
  const std::string plain = with_plain_marks(cell);
  return {read_with(plain, '.'), read_with(plain, ',')};
}

void DecimalMarks::study(std::string_view cell) {
  const Readings readings = readings_of(cell);
  points |= readings.with_point && !readings.with_comma;
  commas |= readings.with_comma && !readings.with_point;
}

std::optional<double> DecimalMarks::choose(const Readings& readings, bool prefer_comma) const {
  const auto& [with_point, with_comma] = readings;
  if (!with_comma || with_point == with_comma) return with_point;
  if (!with_point) return with_comma;
  if (points != commas) return points ? with_point : with_comma;
  return !points && prefer_comma ? with_comma : std::nullopt;
}

std::string objection_to(const Readings& readings) {
  if (!readings.with_point || !readings.with_comma) return "is not a number";
  return fmt::format("could be {} or {}. Write the file's numbers with decimal points and no thousands marks.",
                     number_text(*readings.with_comma), number_text(*readings.with_point));
}

}  // namespace covey::detail
