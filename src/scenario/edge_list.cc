#include "scenario/edge_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>

#include "base/encoding.h"
#include "scenario/edge_layout.h"

namespace covey::detail {
namespace {

constexpr double no_edge_value = std::numeric_limits<double>::quiet_NaN();
/// Formulas hold ids as doubles, which skip whole numbers from here on.
constexpr Id first_inexact_id = Id{1} << 53;
constexpr std::size_t most_dictionary_keys = 1'000;

std::string quoted_cell(std::string_view cell) {
  constexpr std::size_t longest = 60;
  return fmt::format("'{}{}'", cell.substr(0, longest), cell.size() > longest ? "..." : "");
}

/// Takes Python source off `text` up to the first of the `stops` that is outside quotes and brackets, and that too.
/// Nothing if there is none.
std::optional<std::string_view> take_python(std::string_view& text, std::string_view stops) {
  std::size_t depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote != 0) {
      at += letter == '\\' ? 1 : 0;
      if (letter == quote) quote = 0;
    } else if (letter == '\'' || letter == '"') {
      quote = letter;
    } else if (letter == '(' || letter == '[' || letter == '{') {
      ++depth;
    } else if (depth > 0) {
      depth -= letter == ')' || letter == ']' || letter == '}' ? 1 : 0;
    } else if (letter == stops.front() || letter == stops.back()) {
      const std::string_view taken = trimmed_cell(text.substr(0, at));
      text.remove_prefix(at + 1);
      return taken;
    }
  }
  return {};
}

std::string_view without_python_quotes(std::string_view text) {
  const bool quoted = text.size() > 1 && (text.front() == '\'' || text.front() == '"') && text.back() == text.front();
  return quoted ? text.substr(1, text.size() - 2) : text;
}

/// NumPy's numbers print as `np.float64(2.0)` and `np.True_`.
std::string_view without_numpy_type(std::string_view text) {
  if (!text.starts_with("np.")) return text;
  const std::size_t open = text.ends_with('_') ? 2 : text.ends_with(')') ? text.find('(') : std::string_view::npos;
  return open == std::string_view::npos ? text : text.substr(open + 1, text.size() - open - 2);
}

class EdgeReader {
 public:
  EdgeReader(std::string_view text, const std::string& file, std::span<const std::string> variables)
      : text_(text), file_(file), variables_(variables), layout_(find_edge_layout(text, file, variables)) {}

  EdgeList read() {
    list_.values.resize(variables_.size());
    list_.ignored_columns = layout_.ignored_columns;
    if (layout_.first_line == 0) return std::move(list_);
    for (EdgeLines lines(text_); lines.next(line_);) {
      // Files that were joined repeat their header.
      if (line_.number < layout_.first_line || line_.text == layout_.header) continue;
      read_row();
      if (list_.rows.size() == 1) make_room(lines);
    }
    return std::move(list_);
  }

 private:
  /// A vector that grew by itself would at times need three times the memory.
  void make_room(EdgeLines rest) {
    std::size_t rows = 1;
    for (MapLine line; rest.next(line);) rows += line.text.size() > layout_.width ? 1 : 0;
    list_.rows.reserve(rows);
    list_.lines.reserve(rows);
    for (std::vector<double>& values : list_.values) values.reserve(values.empty() ? 0 : rows);
  }

  [[noreturn]] void refuse(std::size_t column, std::string cause) const {
    throw InputError(line_.locate(file_, layout_.separator, column), std::move(cause));
  }

  void read_row() {
    const std::string_view plain = layout_.has_dictionaries ? before_dictionary(line_.text) : line_.text;
    if (!split_cells(plain, layout_.separator, cells_)) refuse(cells_.size() - 1, "this quotation mark is not closed");
    std::size_t width = cells_.size();
    while (width > layout_.width && cells_[width - 1].empty()) --width;
    if (width != layout_.width) refuse_width(width);
    list_.rows.push_back({id_in(layout_.ends[0]), id_in(layout_.ends[1])});
    list_.lines.push_back(static_cast<std::uint32_t>(line_.number));
    if (layout_.has_dictionaries) return read_dictionary(line_.text.substr(plain.size()));
    for (std::size_t variable = 0; variable < variables_.size(); ++variable) {
      const std::optional<std::size_t> column = layout_.variables[variable];
      if (!column) continue;
      const std::string& cell = cells_[*column];
      const std::optional<double> value = numbers()(cell);
      if (!value) refuse(*column, MapNumbers::objection(cell));
      if (!is_usable(*value, cell)) refuse(*column, quoted_cell(cell) + " is not a finite number");
      list_.values[variable].push_back(*value);
    }
  }

  /// `NA` and the like are empty cells, but `nan` is the result of a fault.
  static bool is_usable(double value, std::string_view cell) {
    return std::isfinite(value) || (std::isnan(value) && lower_case(cell).find("nan") == std::string::npos);
  }

  [[noreturn]] void refuse_width(std::size_t width) const {
    const std::string other = width < 2                ? "a link needs two ids"
                              : layout_.header.empty() ? fmt::format("the first row has {}", layout_.width)
                                                       : fmt::format("the header has {}", layout_.width);
    const bool may_be_commas = layout_.separator == ',' && width > layout_.width && layout_.width > 2;
    throw InputError(line_.locate(file_),
                     fmt::format("this row has {} cell{}, and {}.{}", width, width == 1 ? "" : "s", other,
                                 may_be_commas ? " Numbers with decimal commas need semicolons between them." : ""));
  }

  const MapNumbers& numbers() {
    if (!numbers_) numbers_.emplace(MapLines(text_.substr(line_.text.data() - text_.data())), layout_.separator);
    return *numbers_;
  }

  Id id_in(std::size_t column) {
    const std::string& cell = cells_[column];
    Id id = 0;
    const char* const end = cell.data() + cell.size();
    const auto read = std::from_chars(cell.data(), end, id);
    if (read.ec == std::errc{} && read.ptr == end && id >= 0 && id < first_inexact_id) return id;

    if (cell.empty()) refuse(column, "an id is missing");
    if (cell.find_first_of("0123456789") == std::string::npos || !is_map_value(cell))
      refuse(column, quoted_cell(cell) + " is not an id. An edge list names agents by number.");
    const std::optional<double> value = numbers()(cell);
    // Where semicolons separate, a point is as likely to mark thousands.
    const auto may_be_thousands = [&] {
      const Readings readings = readings_of(cell);
      return readings.with_comma && readings.with_comma != value;
    };
    if (!value || (layout_.separator == ';' && may_be_thousands())) refuse(column, MapNumbers::objection(cell));
    if (*value < 0 || *value != std::floor(*value))
      refuse(column, quoted_cell(cell) + " is not an id, which is a whole number from 0");
    if (*value >= static_cast<double>(first_inexact_id)) refuse(column, quoted_cell(cell) + " is too large for an id");
    return static_cast<Id>(*value);
  }

  void read_dictionary(std::string_view text) {
    for (std::vector<double>& values : list_.values) {
      if (!values.empty()) values.push_back(no_edge_value);
    }
    if (text.empty()) return;
    text = trimmed_cell(text.substr(text.find('{') + 1));
    const bool is_closed = text.ends_with('}');
    for (bool more = text != "}"; more; more = !text.empty()) {
      const std::optional<std::string_view> key = take_python(text, ":");
      const std::optional<std::string_view> value = key ? take_python(text, ",}") : std::nullopt;
      if (!value || !is_closed) refuse(2, "this is not a dictionary such as {'weight': 2.0}");
      const std::optional<std::size_t> variable = variable_of_key(without_python_quotes(*key));
      if (!variable) continue;
      std::vector<double>& values = list_.values[*variable];
      if (values.empty()) values.reserve(list_.rows.capacity());
      values.resize(list_.rows.size(), no_edge_value);
      values.back() = python_number(*value);
    }
  }

  std::optional<std::size_t> variable_of_key(std::string_view key) {
    if (const auto known = keys_.find(key); known != keys_.end()) return known->second;
    if (keys_.size() == most_dictionary_keys)
      refuse(2, fmt::format("the dictionaries have more than the limit of {} keys", most_dictionary_keys));
    const std::optional<std::size_t> variable = variable_named(key, variables_);
    if (!variable) list_.ignored_columns.emplace_back(key);
    return keys_[key] = variable;
  }

  double python_number(std::string_view source) const {
    const std::string_view text = without_python_quotes(without_numpy_type(source));
    if (const std::optional<double> value = plain_number(text)) return *value;
    if (is_among(text, "True true False false")) return is_among(text, "True true") ? 1 : 0;
    if (!is_among(text, "None null")) refuse(2, quoted_cell(text) + " is not a finite number");
    return no_edge_value;
  }

  std::string_view text_;
  const std::string& file_;
  std::span<const std::string> variables_;
  EdgeLayout layout_;
  /// Made only when it is needed, as it reads the whole file.
  std::optional<MapNumbers> numbers_;
  std::map<std::string_view, std::optional<std::size_t>> keys_;
  MapLine line_;
  Cells cells_;
  EdgeList list_;
};

}  // namespace

EdgeList read_edge_list(std::string_view bytes, const std::string& label, std::span<const std::string> variables) {
  // A file that is UTF-8 already is not copied. One in UTF-16 starts with a zero or with bytes that UTF-8 forbids.
  if (bytes.substr(0, 2).find('\0') != std::string_view::npos || valid_utf8_length(bytes) != bytes.size())
    return EdgeReader(to_utf8(bytes), label, variables).read();
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return EdgeReader(bytes, label, variables).read();
}

}  // namespace covey::detail
