#include "scenario/look_reader.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "scenario/color.h"

namespace covey::detail {
namespace {

std::vector<Entry> few_entries(const Entry& list) {
  if (list && list.node().kind == Node::Kind::list && list.node().items.size() > limits::looks) {
    refuse(list.node().items[limits::looks].span,
           fmt::format("'{}' has more entries than the limit of {}", list.key().text, limits::looks));
  }
  return list.each();
}

void check_look_keys(const Entry& table) {
  table.only(keys::look);
  if (table["by"] && table["color"]) {
    refuse(table["color"].key().span,
           "'color' is one colour for all, and 'by' chooses among 'colors'. Write 'colors', or remove 'by'.");
  }
  for (const char* const key : {"colors", "range", "scale"}) {
    if (table[key] && !table["by"])
      refuse(table[key].key().span, fmt::format("'{}' needs a formula to go by. Add one, as in by = \"energy\".", key));
  }
  if (!table["by"] && !table["color"] && !table["shape"] && !table["arrows"])
    refuse(table.node().span, "this look shows nothing. Give it 'by', 'color' or 'shape'.");
}

void read_look_colors(const Entry& table, LookInfo& info) {
  const Entry colors = table["colors"];
  if (!table["by"]) {
    if (table["color"]) info.colors = {read_color(table["color"], "")};
  } else if (!colors || colors.node().kind != Node::Kind::list) {
    info.colors = read_color_map(colors);
    info.distinct = info.colors.empty();
  } else {
    for (const Entry& color : few_entries(colors)) info.colors.push_back(read_color(color, ""));
    if (info.colors.size() < 2)
      refuse(colors.node().span, "'colors' needs at least two, as in [\"black\", \"white\"]. For one, use 'color'.");
  }
  for (const char* const key : {"range", "scale"}) {
    if (info.distinct && table[key])
      refuse(table[key].key().span, fmt::format("distinct colours have no order. Remove '{}'.", key));
  }
}

void read_look_range(const Entry& range, LookSpec& look) {
  if (!range) return;
  if (range.node().kind != Node::Kind::list || range.node().items.size() != 2)
    refuse(range.node().span, "'range' is the values of the first and the last colour, as in [0, 10]");
  const std::vector<Entry> ends = range.each();
  look.range_start = ends[0].formula();
  look.range_end = ends[1].formula();
}

Marker read_look_shape(const Entry& shape, bool of_cells) {
  if (!shape) return Marker::usual;
  const auto marker = static_cast<Marker>(1 + shape.choice(keys::look_shapes));
  if (of_cells && marker != Marker::square && marker != Marker::none)
    refuse(shape.node().span, "cells are drawn as squares, or with shape = \"none\" not at all");
  return marker;
}

void read_look_arrows(const Entry& arrows, bool of_cells, LookSpec& look) {
  if (!arrows) return;
  if (!of_cells) refuse(arrows.key().span, "only cells are drawn with arrows. Remove 'arrows'.");
  const bool turned_off = arrows.node().kind == Node::Kind::truth && !arrows.flag(true);
  if (!turned_off) look.arrows = arrows.formula();
  look.info.arrows = turned_off ? "" : look.arrows->text;
}

}  // namespace

std::vector<LookSpec> read_looks(const Entry& look, bool of_cells) {
  std::vector<LookSpec> looks;
  for (const Entry& table : few_entries(look)) {
    check_look_keys(table);
    LookSpec& each = looks.emplace_back(LookSpec{.condition = table["if"].formula(), .by = table["by"].formula()});
    each.info = {.condition = each.condition ? each.condition->text : "",
                 .by = each.by ? each.by->text : "",
                 .logarithmic = table["scale"].choice(keys::scales) == 1,
                 .shape = read_look_shape(table["shape"], of_cells)};
    read_look_colors(table, each.info);
    read_look_range(table["range"], each);
    read_look_arrows(table["arrows"], of_cells, each);
  }
  return looks;
}

}  // namespace covey::detail
