#include "scenario/edge_list.h"

#include "base/encoding.h"
#include "base/table_line.h"
#include "scenario/map_lines.h"

namespace covey::detail {

EdgeList read_edge_list(std::string_view bytes, const std::string& label, std::span<const std::string> variables) {
  const std::string text = to_utf8(bytes);
  EdgeList list;
  list.values.resize(variables.size());
  MapLines lines(text);
  Cells cells;
  for (MapLine line; lines.next(line);) {
    split_cells(line.text, line.text.find(',') == std::string_view::npos ? ' ' : ',', cells);
    if (line.number == 1 && !plain_number(cells[0])) continue;
    const auto number = [&](std::size_t column) {
      const auto value = column < cells.size() ? plain_number(cells[column]) : std::nullopt;
      if (!value) throw InputError(line.locate(label), "a number is missing");
      return *value;
    };
    list.rows.push_back({static_cast<Id>(number(0)), static_cast<Id>(number(1))});
    list.lines.push_back(line.number);
    for (std::size_t at = 0; at < variables.size() && at + 2 < cells.size(); ++at)
      list.values[at].push_back(number(at + 2));
  }
  return list;
}

}  // namespace covey::detail
