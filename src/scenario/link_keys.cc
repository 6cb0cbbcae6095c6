#include "scenario/link_keys.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "scenario/color.h"

namespace covey::detail {
namespace {

int link_named(const Entry& entry, const SpeciesNames& known) {
  if (known.links.empty()) {
    refuse(entry.node().span, fmt::format("there are no links. Declare them, as in links.{} = {{ between = \"{}\" }}.",
                                          entry.name().text, known.names[0]));
  }
  std::vector<std::string> names;
  for (const LinkSpec& link : known.links) names.push_back(link.name.text);
  return entry.choice("kind of link", names);
}

void require_end(const Entry& named, const LinkSpec& link, int own, const SpeciesNames& known) {
  if (own == link.from || own == link.to) return;
  refuse(named.node().span, fmt::format("no link '{}' has a {} at either end. Name it in links.{}.between.",
                                        link.name.text, known.names[own], link.name.text));
}

}  // namespace

std::vector<LinkSpec> read_links(const Entry& table, const SpeciesNames& known) {
  std::vector<LinkSpec> links;
  for (const Entry& entry : table.members(limits::link_kinds)) {
    entry.only(keys::link_kind);
    const Entry between = entry.required("between", '"' + known.names[0] + '"');
    std::vector<int> ends;
    for (const Entry& end : between.each()) {
      if (ends.emplace_back(end.choice("species", known.names)) == known.grid)
        refuse(end.node().span, "links join agents, not cells. A variable can hold a cell.");
    }
    if (ends.empty() || ends.size() > 2) refuse(between.node().span, "'between' is one species, or a list of two");
    links.push_back({.name = entry.key(),
                     .from = ends.front(),
                     .to = ends.back(),
                     .directed = entry["directed"].flag(false),
                     .vars = entry["vars"].definitions(),
                     .load = entry["load"].optional_name(),
                     .color = read_color(entry["color"], ""),
                     .shown = entry["show"].flag(true)});
  }
  return links;
}

void read_link_sense(const Entry& table, int own, const SpeciesNames& known, SenseSpec& sense) {
  const Entry direction = table["direction"];
  if (!table["link"]) {
    if (direction) refuse(direction.key().span, "'direction' is for a sense that has 'link'");
    return;
  }
  for (const std::string_view name : {"of", "self"}) {
    if (const Entry key = table[name])
      refuse(key.key().span, fmt::format("the links decide who is in this sense. Remove '{}'.", name));
  }
  sense.link = link_named(table["link"], known);
  const LinkSpec& link = known.links[sense.link];
  require_end(table["link"], link, own, known);
  if (direction && !link.directed)
    refuse(direction.key().span, fmt::format("'{}' has no direction. Give it directed = true.", link.name.text));
  const bool incoming = direction ? direction.choice(keys::directions) == 1 : link.directed && own != link.from;
  if (direction && own != (incoming ? link.to : link.from)) {
    refuse(direction.node().span,
           fmt::format("no link '{}' leads {} a {}", link.name.text, incoming ? "to" : "from", known.names[own]));
  }
  sense.among = incoming ? Neighbours::incoming_links : Neighbours::links;
  sense.of = {own == link.from ? link.to : link.from};
}

LinkingSpec read_linking(const Entry& table, int own, const SpeciesNames& known) {
  const Entry by = table.required("by", known.links.empty() ? "\"friend\"" : '"' + known.links[0].name.text + '"');
  const int index = link_named(by, known);
  require_end(by, known.links[index], own, known);
  return {index, table.required("to", "\"nearest(near)\"").formula(), table["vars"].definitions(), table.key().span};
}

}  // namespace covey::detail
