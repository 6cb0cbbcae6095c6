#include "scenario/edge_layout.h"

#include <fmt/format.h>

#include <algorithm>

namespace covey::detail {
namespace {

/// The likelier first, where a line holds several.
constexpr std::string_view edge_separators = "\t;|, ";
constexpr int most_title_lines = 30;

using EndColumns = std::array<std::size_t, 2>;

/// In lower case, and without marks or a unit in brackets.
std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name.substr(0, name.find_first_of("([", 1)));
  std::erase_if(bare, [](char c) { return (c & 0x80) == 0 && (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return bare;
}

/// `FromNodeId` is `from`, and `node_1` is `1`; nothing is left of a plain number.
std::string end_name(std::string_view name) {
  std::string bare = bare_name(name);
  if (plain_number(bare)) return {};
  for (const std::string_view word : {"id", "node", "vertex", "agent", "id"}) {
    if (bare.ends_with(word)) bare.resize(bare.size() - word.size());
    if (bare.starts_with(word)) bare.erase(0, word.size());
  }
  return bare;
}

constexpr std::array<std::array<std::string_view, 2>, 14> names_of_ends = {{{"source", "target"},
                                                                            {"from", "to"},
                                                                            {"source", "destination"},
                                                                            {"origin", "destination"},
                                                                            {"src", "dst"},
                                                                            {"src", "dest"},
                                                                            {"src", "tgt"},
                                                                            {"sender", "receiver"},
                                                                            {"ego", "alter"},
                                                                            {"1", "2"},
                                                                            {"v1", "v2"},
                                                                            {"u", "v"},
                                                                            {"i", "j"},
                                                                            {"a", "b"}}};

std::optional<EndColumns> named_ends(const Cells& header) {
  Cells names;
  for (const std::string& cell : header) names.push_back(end_name(cell));
  for (const auto& [from, to] : names_of_ends) {
    const auto column = [&](std::string_view name) {
      return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    };
    if (std::max(column(from), column(to)) < names.size()) return EndColumns{column(from), column(to)};
  }
  return {};
}

Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  split_cells(line, separator, cells);
  return cells;
}

bool is_numeral(const std::string& cell, char separator) {
  if (separator == ',' && cell.find(' ') != std::string::npos) return false;
  const Readings readings = readings_of(cell);
  return readings.with_point || readings.with_comma;
}

std::ptrdiff_t numerals_in(std::string_view line, char separator) {
  return std::ranges::count_if(cells_of(before_dictionary(line), separator),
                               [&](const std::string& cell) { return is_numeral(cell, separator); });
}

class EdgeLayoutFinder {
 public:
  EdgeLayoutFinder(const std::string& file, std::span<const std::string> variables)
      : file_(file), variables_(variables) {
    layout_.variables.resize(variables.size());
  }

  EdgeLayout find(std::string_view text) {
    refuse_other_formats(text);
    EdgeLines lines(text);
    std::string_view comment;
    for (MapLine line; top_.size() < most_title_lines && lines.next(line);) {
      // Excel's hint of the separator is not needed.
      if (top_.empty() && line.text.starts_with("sep=")) continue;
      if (top_.empty()) comment = lines.comment();
      top_.push_back(line);
    }
    if (top_.empty()) return layout_;
    if (find_named_header()) return layout_;

    layout_.separator = likely_separator();
    const Cells first = cells_of(before_dictionary(top_[0].text), layout_.separator);
    if (is_header(first)) {
      if (top_.size() == 1 && !named_ends(first))
        throw InputError(top_[0].locate(file_), "there is no row of two ids. An edge list names agents by number.");
      use_header(top_[0], top_.size() > 1 ? &top_[1] : nullptr);
    } else if (const Cells names = cells_of(comment, layout_.separator);
               names.size() == first.size() && named_ends(names)) {
      // SNAP and NumPy write the header as a comment.
      use_header({comment, top_[0].number - 1}, top_.data());
    } else {
      use_first_row(first);
    }
    return layout_;
  }

 private:
  void refuse_other_formats(std::string_view text) const {
    MapLine line;
    if (!MapLines(text).next(line)) return;
    const std::string start = lower_case(line.text.substr(0, 16));
    constexpr std::array<std::array<std::string_view, 2>, 6> formats = {{{"%%matrixmarket", "a Matrix Market file"},
                                                                         {"*vertices", "a Pajek file"},
                                                                         {"graph [", "a GML file"},
                                                                         {"<?xml", "XML"},
                                                                         {"{", "JSON"},
                                                                         {"pk\3\4", "a workbook or an archive"}}};
    for (const auto& [mark, name] : formats) {
      if (start.starts_with(mark))
        throw InputError({.file = file_, .line = line.number},
                         fmt::format("this is {}. Save the links as CSV, with the columns source and target.", name));
    }
  }

  /// Looks for a header that names the ends and fits the row below. Any lines above it are titles.
  bool find_named_header() {
    for (std::size_t at = 0; at + 1 < top_.size(); ++at) {
      for (const char separator : edge_separators) {
        const Cells cells = cells_of(top_[at].text, separator);
        if (cells.size() > 1 && is_numeral(cells[0], separator) && is_numeral(cells[1], separator)) return false;
        if (!named_ends(cells) || numerals_in(top_[at + 1].text, separator) < 2) continue;
        if (cells_of(top_[at + 1].text, separator).size() < cells.size()) continue;
        layout_.separator = separator;
        use_header(top_[at], &top_[at + 1]);
        return true;
      }
    }
    return false;
  }

  char likely_separator() const {
    for (const MapLine& line : std::span(top_).first(std::min<std::size_t>(top_.size(), 2))) {
      for (const char separator : edge_separators) {
        if (numerals_in(line.text, separator) > 1) return separator;
      }
    }
    for (const char separator : edge_separators) {
      if (before_dictionary(top_[0].text).find(separator) != std::string_view::npos) return separator;
    }
    return ',';
  }

  /// pandas numbers columns that have no names, after an empty corner.
  static bool is_numbered(const Cells& cells) {
    return cells.size() > 2 && cells[0].empty() && cells[1] == "0" && cells[2] == "1";
  }

  bool is_header(const Cells& cells) const {
    return is_numbered(cells) ||
           std::ranges::none_of(cells, [&](const std::string& cell) { return is_numeral(cell, ' '); });
  }

  void use_first_row(const Cells& cells) {
    layout_.first_line = top_[0].number;
    layout_.has_dictionaries = cells.size() == 2 && before_dictionary(top_[0].text) != top_[0].text;
    const Cells row = layout_.has_dictionaries ? cells : cells_of(top_[0].text, layout_.separator);
    layout_.width = std::max<std::size_t>(row.size(), 2);
    use_in_order(row, 2);
  }

  void use_in_order(const Cells& cells, std::size_t first) {
    for (std::size_t column = first; column < cells.size(); ++column) {
      if (column - first < variables_.size()) {
        layout_.variables[column - first] = column;
      } else if (!cells[column].empty()) {
        layout_.ignored_columns.push_back(fmt::format("column {}", column + 1));
      }
    }
  }

  void use_header(const MapLine& header, const MapLine* row) {
    layout_.header = header.text;
    layout_.first_line = row != nullptr ? row->number : 0;
    Cells names = cells_of(header.text, layout_.separator);
    // R has no cell in the header for its row names, which it quotes.
    if (row != nullptr && row->text.starts_with('"')) {
      const Cells cells = cells_of(row->text, layout_.separator);
      if (cells.size() == names.size() + 1 && !cells.back().empty()) names.emplace(names.begin());
    }
    while (!names.empty() && names.back().empty()) names.pop_back();
    layout_.width = names.size();
    if (is_numbered(names)) {
      layout_.ends = {1, 2};
      return use_in_order(names, 3);
    }

    const std::optional<EndColumns> named = named_ends(names);
    layout_.ends = named ? *named : first_two(names, header);
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (column == layout_.ends[0] || column == layout_.ends[1] || is_index(names[column])) continue;
      const std::optional<std::size_t> variable = variable_named(names[column], variables_);
      const auto repeats = [&](std::size_t end) { return bare_name(names[end]) == bare_name(names[column]); };
      if (variable ? layout_.variables[*variable].has_value() : std::ranges::any_of(layout_.ends, repeats))
        throw InputError(header.locate(file_), fmt::format("there are two columns for '{}'", names[column]));
      if (variable) {
        layout_.variables[*variable] = column;
      } else {
        layout_.ignored_columns.push_back(names[column]);
      }
    }
  }

  /// What pandas and R call a column of row numbers.
  static bool is_index(const std::string& name) {
    return name.empty() || name == "...1" || name.starts_with("Unnamed: ");
  }

  EndColumns first_two(const Cells& names, const MapLine& header) const {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (!is_index(names[column]) && !variable_named(names[column], variables_)) columns.push_back(column);
    }
    const auto is_doubtful = [&] {
      if (columns.size() > 2 &&
          is_among(bare_name(names[columns[0]]), "id index row no edge edgeid link linkid time step"))
        return true;
      // One end is named, but is not where it would be taken from.
      return std::ranges::any_of(columns, [&](std::size_t column) {
        const std::string name = end_name(names[column]);
        return (is_among(name, "source from") && column != columns[0]) ||
               (is_among(name, "target to") && column != columns[1]);
      });
    };
    if (columns.size() < 2 || is_doubtful())
      throw InputError(header.locate(file_),
                       "this header does not show which two columns hold the ids. Name them source and target.");
    return {columns[0], columns[1]};
  }

  const std::string& file_;
  std::span<const std::string> variables_;
  /// The first lines.
  std::vector<MapLine> top_;
  EdgeLayout layout_;
};

}  // namespace

bool EdgeLines::next(MapLine& line) {
  comment_ = {};
  while (lines_.next(line)) {
    const std::string_view text = trimmed_cell(line.text);
    if (text.starts_with('%') || is_comment(text, text.find(';') == std::string_view::npos ? ',' : ';')) {
      comment_ = trimmed_cell(text.substr(1));
      continue;
    }
    // A comment may follow a row of plain numbers.
    if (const std::size_t mark = line.text.find('#'); mark != std::string_view::npos && mark > 0) {
      const std::string_view row = line.text.substr(0, mark);
      const bool stands_apart = row.ends_with(' ') || line.text.substr(mark - 1).starts_with("\t# ");
      if (stands_apart && row.find_first_not_of("0123456789.,;+-eE \t") == std::string_view::npos &&
          !line.text.substr(mark).starts_with("#N/A"))
        line.text = row.substr(0, row.size() - 1);
    }
    const auto is_filler = [](char c) { return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '"'; };
    if (!std::ranges::all_of(trimmed_cell(line.text), is_filler)) return true;
  }
  return false;
}

EdgeLayout find_edge_layout(std::string_view text, const std::string& file, std::span<const std::string> variables) {
  return EdgeLayoutFinder(file, variables).find(text);
}

std::optional<std::size_t> variable_named(std::string_view name, std::span<const std::string> variables) {
  auto found = std::ranges::find(variables, name);
  if (found == variables.end()) found = std::ranges::find(variables, bare_name(name), bare_name);
  return found == variables.end() ? std::nullopt : std::optional<std::size_t>(found - variables.begin());
}

std::string_view before_dictionary(std::string_view line) {
  const std::size_t brace = line.find('{');
  if (brace == std::string_view::npos) return line;
  return line.substr(0, line.substr(0, brace).find_last_not_of(edge_separators) + 1);
}

}  // namespace covey::detail
