#include "scenario/species_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/limits.h"
#include "scenario/color.h"
#include "scenario/grid_keys.h"
#include "scenario/link_keys.h"
#include "scenario/load_keys.h"
#include "scenario/look_reader.h"

namespace covey::detail {
namespace {

constexpr std::array move_fields = {&MoveSpec::heading,
                                    &MoveSpec::speed,
                                    &MoveSpec::velocity,
                                    &MoveSpec::acceleration,
                                    &MoveSpec::max_turn_degrees,
                                    &MoveSpec::max_speed_change,
                                    &MoveSpec::min_speed,
                                    &MoveSpec::max_speed,
                                    &MoveSpec::drift};

int count_forms(const MoveSpec& move) {
  return (move.heading || move.speed ? 1 : 0) + (move.velocity ? 1 : 0) + (move.acceleration ? 1 : 0);
}

MoveSpec read_move(const Entry& table) {
  MoveSpec move{.heading = table["heading"].formula(),
                .speed = table["speed"].formula(),
                .velocity = table["velocity"].formula(),
                .acceleration = table["acceleration"].formula(),
                .max_turn_degrees = table["max_turn_degrees"].formula(),
                .max_speed_change = table["max_speed_change"].formula(),
                .min_speed = table["min_speed"].formula(),
                .max_speed = table["max_speed"].formula(),
                .drift = table["drift"].formula()};
  if (count_forms(move) > 1) {
    refuse(table[move.acceleration ? "acceleration" : "velocity"].key().span,
           "a move has one form. Keep 'heading' and 'speed', or 'velocity', or 'acceleration'.");
  }
  return move;
}

MoveSpec inheriting(MoveSpec move, const MoveSpec& own) {
  if (own.velocity || own.acceleration) move.heading = move.speed = nullptr;
  if (count_forms(own) > 0) move.velocity = move.acceleration = nullptr;
  for (const auto field : move_fields) {
    if (own.*field) move.*field = own.*field;
  }
  return move;
}

std::vector<StateSpec> read_states(const Entry& table, const SpeciesSpec& species) {
  struct Written {
    std::optional<Name> group;
    MoveSpec move;
    std::string color;
  };
  const std::vector<Entry> entries = table.members(limits::entries);
  std::map<std::string, Written> written;
  std::set<std::string> groups;
  for (const Entry& entry : entries) {
    entry.only(keys::state);
    if (entry.key().text.empty()) refuse(entry.key().span, "a state needs a name");
    const Written& own =
        written[entry.key().text] = {entry["group"].optional_name(), read_move(entry), read_color(entry["color"], "")};
    if (own.group) groups.insert(own.group->text);
  }
  std::vector<StateSpec> states;
  for (const Entry& entry : entries) {
    StateSpec state{entry.key(), {}, species.color, species.move};
    std::vector<const Written*> line = {&written[state.name.text]};
    while (const auto& group = line.back()->group) {
      if (state.is_called(group->text)) {
        refuse(group->span, fmt::format("the group '{}' would be inside itself. Remove one 'group'.", group->text));
      }
      if (state.groups.size() == limits::nesting) {
        refuse(group->span, fmt::format("groups are nested deeper than the limit of {}", limits::nesting));
      }
      state.groups.push_back(group->text);
      line.push_back(&written[group->text]);
    }
    for (auto level = line.rbegin(); level != line.rend(); ++level) {
      state.move = inheriting(state.move, (*level)->move);
      if (!(*level)->color.empty()) state.color = (*level)->color;
    }
    if (!groups.contains(state.name.text)) states.push_back(std::move(state));
  }
  return states;
}

FormulaPtr read_state_choice(const Entry& entry) {
  return entry.name_or_formula([](std::string_view text) { return text.find(" if ") == std::string_view::npos; });
}

/// Reads `of`, in which "walls" may stand beside the species, unless one of them has that name.
void read_sensed(const Entry& of, const SpeciesNames& known, SenseSpec& sense) {
  if (std::ranges::count(known.names, "walls") > 0 || std::ranges::count(of.names(), "walls", &Name::text) == 0) {
    sense.of = read_species_list(of, known);
    return;
  }
  sense.walls = true;
  Node species = of.node();
  std::erase_if(species.items, [](const Node& item) { return item.text == "walls"; });
  sense.of = species.items.empty() ? std::vector<int>() : read_species_list(of.holding(species), known);
}

/// Reads the keys that say among whom a sense chooses, of which it has at most one.
void read_neighbours(const Entry& table, int own, const SpeciesNames& known, SenseSpec& sense) {
  std::vector<Entry> ways;
  for (const std::string_view name : {"cells", "link", "voronoi", "visible"}) {
    const bool is_flag = name == "voronoi" || name == "visible";
    if (is_flag ? table[name].flag(false) : static_cast<bool>(table[name])) ways.push_back(table[name]);
  }
  if (ways.size() > 1)
    refuse(ways[1].key().span, fmt::format("keep either '{}' or '{}'", ways[0].key().text, ways[1].key().text));
  read_link_sense(table, own, known, sense);
  const bool of_cells = std::ranges::count(sense.of, known.grid) > 0;
  if (sense.walls && of_cells) refuse(table["of"].node().span, "a sense is of cells or of walls. Make it two senses.");
  if (ways.empty()) return;
  const Name way = ways[0].key();
  if (sense.walls) refuse(way.span, fmt::format("'{}' does not find walls. Give them a sense of their own.", way.text));
  if (way.text != "voronoi" && way.text != "visible") return;
  sense.among = way.text == "voronoi" ? Neighbours::voronoi : Neighbours::visible;
  if (of_cells) refuse(way.span, fmt::format("'{}' finds agents, not cells. Use 'cells' or 'radius'.", way.text));
  if (sense.among == Neighbours::voronoi && known.dimensions == 3)
    refuse(way.span, "'voronoi' needs a 2D world. In 3D, use 'nearest' or 'visible'.");
}

SenseSpec read_sense(const Entry& table, int own, const SpeciesNames& known) {
  check_sense_keys(table, known);
  SenseSpec sense{.name = table.key(),
                  .of = {own},
                  .radius = table["radius"].formula(),
                  .view_degrees = table["view_degrees"].formula(),
                  .where = table["where"].formula(),
                  .nearest = table["nearest"].formula(),
                  .self = table["self"].flag(false),
                  .cells = table["cells"].formula(),
                  .pattern = static_cast<Pattern>(table["pattern"].choice(keys::patterns))};
  if (table["of"]) read_sensed(table["of"], known, sense);
  read_neighbours(table, own, known, sense);
  if (sense.of.size() > 1 && std::ranges::count(sense.of, known.grid) > 0)
    refuse(table["of"].node().span, "a sense is of cells or of agents, not of both. Make it two senses.");
  return sense;
}

std::vector<Entry> limited(const Entry& list) {
  if (list && list.node().kind == Node::Kind::list && list.node().items.size() > limits::entries) {
    refuse(list.node().items[limits::entries].span,
           fmt::format("'{}' has more entries than the limit of {}", list.key().text, limits::entries));
  }
  return list.each();
}

RuleSpec read_rule(const Entry& table, int own, const SpeciesNames& known) {
  table.only(keys::rule);
  RuleSpec rule{.in = table["in"].names(),
                .event = table["event"].optional_name(),
                .condition = table["if"].formula(),
                .set = table["set"].definitions(),
                .go_to = read_state_choice(table["goto"]),
                .raise = table["raise"].names(),
                .say = table["say"].say(),
                .die = table["die"].flag(false),
                .jump = table["jump"].formula(),
                .pass = table["turn"].optional_name().value_or(Name{})};
  for (const Entry& add : limited(table["add"])) {
    add.only(keys::add);
    rule.add.push_back({add.required("to", "\"here\"").formula(), add.required("vars", "{ scent = 1 }").definitions()});
  }
  for (const Entry& link : limited(table["link"])) rule.link.push_back(read_linking(link.only(keys::link), own, known));
  for (const Entry& link : limited(table["unlink"]))
    rule.unlink.push_back(read_linking(link.only(keys::unlink), own, known));
  for (const Entry& send : limited(table["send"])) {
    send.only(keys::send);
    rule.send.push_back({send.required("event", "\"Alarm\"").name(), send["to"].formula(), send["value"].formula()});
  }
  for (const Entry& spawn : limited(table["spawn"])) {
    spawn.only(keys::spawn);
    rule.spawn.push_back({spawn["species"] ? spawn["species"].choice("species", known.names) : own, read_agent(spawn),
                          spawn["inherit"].flag(false), spawn.key().span, spawn["count"].formula()});
    if (rule.spawn.back().species == known.grid)
      refuse(spawn.key().span, "cells cannot be born. Name a species of agents in 'species'.");
  }
  return rule;
}

DietSpec read_diet(const Entry& table, int own, const SpeciesNames& known) {
  table.only(keys::eat);
  DietSpec diet{.in = table["in"].names(),
                .condition = table["if"].formula(),
                .prey = read_sense(table, own, known),
                .pick = static_cast<Pick>(table["pick"].choice(keys::picks)),
                .chance = table["chance"].formula(),
                .set = table["set"].definitions(),
                .set_other = table["set_other"].definitions(),
                .go_to = read_state_choice(table["goto"]),
                .go_to_other = read_state_choice(table["goto_other"]),
                .say = table["say"].say(),
                .kill = table["kill"].flag(true)};
  if (diet.prey.walls) refuse(table["of"].node().span, "walls cannot be eaten. Name only species.");
  if (diet.kill && std::ranges::count(diet.prey.of, known.grid) > 0)
    refuse(table["of"].node().span,
           "cells cannot die. Add kill = false, and change the cell with 'set_other' or 'goto_other'.");
  return diet;
}

FormulaPtr default_formula(const Entry& key, const std::string& text, const SourceSpan& span) {
  const Node node{.kind = Node::Kind::text, .text = text};
  Formula formula = *key.holding(node).formula();
  formula.expr.span = span;
  formula.expr.end = 0;
  return std::make_shared<const Formula>(std::move(formula));
}

}  // namespace

bool StateSpec::is_called(const std::string& state_or_group) const {
  return name.text == state_or_group || std::ranges::find(groups, state_or_group) != groups.end();
}

std::vector<Name> states_in(const FormulaPtr& choice) {
  std::vector<Name> names;
  const auto add = [&](const auto& again, const Expr& expr) -> void {
    if (expr.kind == Expr::Kind::name) names.push_back({expr.text, expr.span});
    if (expr.kind != Expr::Kind::conditional) return;
    again(again, expr.args[0]);
    again(again, expr.args[2]);
  };
  if (choice) add(add, choice->expr);
  return names;
}

AgentSpec read_agent(const Entry& table) {
  if (table["velocity"] && (table["heading"] || table["speed"])) {
    refuse(table["velocity"].key().span, "keep either 'velocity', or 'heading' and 'speed'");
  }
  return {.position = table["position"].formula(),
          .heading = table["heading"].formula(),
          .speed = table["speed"].formula(),
          .velocity = table["velocity"].formula(),
          .size = table["size"].formula(),
          .state = read_state_choice(table["state"]),
          .vars = table["vars"].definitions()};
}

std::vector<int> read_species_list(const Entry& entry, const SpeciesNames& known) {
  std::vector<int> all(known.names.size());
  std::iota(all.begin(), all.end(), 0);
  std::erase(all, known.grid);
  if (!entry || entry.names().front().text == "all") return all;
  std::set<int> chosen;
  for (const Entry& name : entry.each()) chosen.insert(name.choice("species", known.names));
  return {chosen.begin(), chosen.end()};
}

SpeciesSpec read_species(const Entry& table, int index, const SpeciesNames& known) {
  table.only(keys::species);
  check_species_keys(table, known);
  const Entry start = table["start"];
  SpeciesSpec species{.name = table.key(),
                      .count = table["count"].formula(),
                      .color = read_color(table["color"], default_color(index)),
                      .start = read_agent(start.only(keys::start)),
                      .lets = table["let"].definitions(),
                      .move = read_move(table["move"].only(keys::move)),
                      .grid = table["grid"].formula(),
                      .random_order = table["order"].choice(keys::orders) == 1,
                      .one_per_cell = table["one_per_cell"].flag(false)};
  species.scatters = species.one_per_cell && !start["position"];
  if (!start["position"]) species.start.position = default_formula(start["position"], "anywhere()", species.name.span);
  if (!start["heading"] && !species.grid)
    species.start.heading = default_formula(start["heading"], "random_direction()", species.name.span);
  species.start.vars = table["vars"].definitions();
  read_loads(table["load"], species);
  for (const Entry& sense : table["sense"].members(limits::entries)) {
    species.senses.push_back(read_sense(sense.only(keys::sense), index, known));
  }
  species.states = read_states(table["states"], species);
  species.looks = read_looks(table["look"], species.grid != nullptr);
  species.has_own_color = static_cast<bool>(table["color"]);
  for (const Entry& rule : limited(table["when"])) species.rules.push_back(read_rule(rule, index, known));
  for (const Entry& diet : limited(table["eat"])) species.diets.push_back(read_diet(diet, index, known));
  return species;
}

}  // namespace covey::detail
