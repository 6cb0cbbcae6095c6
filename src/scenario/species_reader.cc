#include "scenario/species_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/limits.h"
#include "scenario/color.h"

namespace covey::detail {
namespace {

constexpr std::array<std::string_view, 9> move_keys = {
    "heading",          "speed",     "velocity",  "acceleration", "max_turn_degrees",
    "max_speed_change", "min_speed", "max_speed", "drift"};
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
  MoveSpec move;
  for (std::size_t key = 0; key < move_keys.size(); ++key) move.*move_fields[key] = table[move_keys[key]].formula();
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
    entry.only({"color", "group"}, move_keys);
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

SenseSpec read_sense(const Entry& table, int own, std::span<const std::string> names) {
  return {.name = table.key(),
          .of = table["of"] ? read_species_list(table["of"], names) : std::vector{own},
          .radius = table["radius"].formula(),
          .view_degrees = table["view_degrees"].formula(),
          .where = table["where"].formula(),
          .nearest = table["nearest"].formula(),
          .self = table["self"].flag(false)};
}

std::vector<Entry> limited(const Entry& list) {
  if (list && list.node().kind == Node::Kind::list && list.node().items.size() > limits::entries) {
    refuse(list.node().items[limits::entries].span,
           fmt::format("'{}' has more entries than the limit of {}", list.key().text, limits::entries));
  }
  return list.each();
}

RuleSpec read_rule(const Entry& table, int own, std::span<const std::string> names) {
  table.only({"in", "event", "if", "set", "goto", "raise", "send", "say", "spawn", "die"});
  RuleSpec rule{.in = table["in"].names(),
                .event = table["event"].optional_name(),
                .condition = table["if"].formula(),
                .set = table["set"].definitions(),
                .go_to = table["goto"].optional_name(),
                .raise = table["raise"].names(),
                .say = table["say"].say(),
                .die = table["die"].flag(false)};
  for (const Entry& send : limited(table["send"])) {
    send.only({"event", "to", "value"});
    rule.send.push_back({send.required("event", "\"Alarm\"").name(), send["to"].formula(), send["value"].formula()});
  }
  for (const Entry& spawn : limited(table["spawn"])) {
    spawn.only({"species", "inherit"}, agent_keys);
    rule.spawn.push_back({spawn["species"] ? spawn["species"].choice("species", names) : own, read_agent(spawn),
                          spawn["inherit"].flag(false), spawn.key().span});
  }
  return rule;
}

DietSpec read_diet(const Entry& table, int own, std::span<const std::string> names) {
  table.only({"in", "if", "of", "radius", "view_degrees", "where", "pick", "chance", "set", "set_other", "goto", "say",
              "kill"});
  return {.in = table["in"].names(),
          .condition = table["if"].formula(),
          .prey = read_sense(table, own, names),
          .pick_first = table["pick"].choice("way to pick", std::array<std::string, 2>{"nearest", "first"}) == 1,
          .chance = table["chance"].formula(),
          .set = table["set"].definitions(),
          .set_other = table["set_other"].definitions(),
          .go_to = table["goto"].optional_name(),
          .say = table["say"].say(),
          .kill = table["kill"].flag(true)};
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

AgentSpec read_agent(const Entry& table) {
  if (table["velocity"] && (table["heading"] || table["speed"])) {
    refuse(table["velocity"].key().span, "keep either 'velocity', or 'heading' and 'speed'");
  }
  const auto is_one_state = [](std::string_view text) { return text.find(" if ") == std::string_view::npos; };
  return {.position = table["position"].formula(),
          .heading = table["heading"].formula(),
          .speed = table["speed"].formula(),
          .velocity = table["velocity"].formula(),
          .size = table["size"].formula(),
          .state = table["state"].name_or_formula(is_one_state),
          .vars = table["vars"].definitions()};
}

std::vector<int> read_species_list(const Entry& entry, std::span<const std::string> names) {
  std::vector<int> all(names.size());
  std::iota(all.begin(), all.end(), 0);
  if (!entry || entry.names().front().text == "all") return all;
  std::set<int> chosen;
  for (const Entry& name : entry.each()) chosen.insert(name.choice("species", names));
  return {chosen.begin(), chosen.end()};
}

SpeciesSpec read_species(const Entry& table, int index, std::span<const std::string> names) {
  table.only({"count", "color", "like", "start", "vars", "sense", "let", "move", "states", "when", "eat"});
  const Entry start = table["start"];
  SpeciesSpec species{.name = table.key(),
                      .count = table["count"].formula(),
                      .color = read_color(table["color"], default_color(index)),
                      .start = read_agent(start.only({"position", "heading", "speed", "velocity", "size", "state"})),
                      .lets = table["let"].definitions(),
                      .move = read_move(table["move"].only({}, move_keys))};
  if (!start["position"]) species.start.position = default_formula(start["position"], "anywhere()", species.name.span);
  if (!start["heading"])
    species.start.heading = default_formula(start["heading"], "random_direction()", species.name.span);
  species.start.vars = table["vars"].definitions();
  for (const Entry& sense : table["sense"].members(limits::entries)) {
    species.senses.push_back(
        read_sense(sense.only({"of", "radius", "view_degrees", "where", "nearest", "self"}), index, names));
  }
  species.states = read_states(table["states"], species);
  for (const Entry& rule : limited(table["when"])) species.rules.push_back(read_rule(rule, index, names));
  for (const Entry& diet : limited(table["eat"])) species.diets.push_back(read_diet(diet, index, names));
  return species;
}

}  // namespace covey::detail
