#include "cli/report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "base/value_text.h"
#include "io/list_values.h"
#include "io/quote.h"

namespace covey::cli {
namespace {

using detail::json_text;
using detail::printable;

std::string rounded(double number) {
  const bool whole = number == std::floor(number) && std::abs(number) < 1e15;
  return whole ? detail::number_text(number + 0.0) : fmt::format("{:.6g}", number);
}

/// A user's text, which may run over several lines, as one.
std::string one_line(std::string_view text) {
  std::string line;
  for (const char letter : text) {
    const bool blank = letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
    if (!blank || (!line.empty() && line.back() != ' ')) line += blank ? ' ' : letter;
  }
  if (line.ends_with(' ')) line.pop_back();
  return printable(line);
}

/// Indented lines of `name = value`, with remarks in a column of their own.
std::string listing(const std::vector<std::pair<std::string, std::string>>& lines) {
  std::size_t width = 0;
  for (const auto& line : lines) width = std::max(width, detail::character_count(line.first));
  std::string text;
  for (const auto& [fact, remark] : lines) {
    text += remark.empty() ? fmt::format("  {}\n", fact) : fmt::format("  {:<{}}  {}\n", fact, width, remark);
  }
  return text;
}

std::string edges_text(const Geometry& world) {
  constexpr std::array kinds = {"reflect", "wrap", "agents escape over"};
  const auto along = [&](int axis) { return kinds.at(static_cast<std::size_t>(world.edges_along(axis))); };
  if (!world.bounded()) return "no edge";
  if (!world.mixed_edges) return fmt::format("edges that {}", along(0));
  return world.dimensions() == 2
             ? fmt::format("edges that {} in x and that {} in y", along(0), along(1))
             : fmt::format("edges that {} in x, that {} in y and that {} in z", along(0), along(1), along(2));
}

std::string world_text(const Geometry& world) {
  constexpr std::array shapes = {"rectangle", "circle", "plane", "box", "sphere", "space"};
  const Vec size = world.size;
  std::string text = shapes.at(static_cast<std::size_t>(world.shape));
  if (world.shape == Shape::circle || world.shape == Shape::sphere) {
    text += " " + rounded(size.x) + " across";
  } else if (world.bounded()) {
    text +=
        " of " + rounded(size.x) + " by " + rounded(size.y) + (world.dimensions() == 3 ? " by " + rounded(size.z) : "");
  }
  text += " with " + edges_text(world);
  const std::size_t obstacles = world.obstacles.size();
  return obstacles == 0 ? text : fmt::format("{} and {} obstacle{}", text, obstacles, obstacles == 1 ? "" : "s");
}

/// Each position for a few agents; the box around them for many.
std::string positions_text(const Simulation& simulation, int species) {
  constexpr std::size_t few = 4;
  const int dimensions = simulation.scenario().dimensions();
  const std::size_t count = simulation.count(species);
  std::vector<std::string> parts;
  if (count <= few) {
    for (const Vec position : simulation.positions(species)) parts.push_back(rounded_text(position, dimensions));
    return fmt::format("at {}", fmt::join(parts, ", "));
  }
  const std::vector<double> numbers = simulation.read(species, "position", Order::any);
  Vec lowest{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec highest = -lowest;
  for (std::size_t agent = 0; agent < count; ++agent) {
    for (int axis = 0; axis < dimensions; ++axis) {
      lowest[axis] = std::min(lowest[axis], numbers[agent * dimensions + axis]);
      highest[axis] = std::max(highest[axis], numbers[agent * dimensions + axis]);
    }
  }
  const std::string from = rounded_text(lowest, dimensions), to = rounded_text(highest, dimensions);
  return from == to ? "all at " + from : fmt::format("between {} and {}", from, to);
}

std::string map_names(const Scenario& scenario) {
  std::vector<std::string> maps;
  for (const MapFile& map : scenario.maps()) maps.push_back(printable(map.name));
  return fmt::format("{}", fmt::join(maps, ", "));
}

std::string cells_text(const Simulation& simulation) {
  const Grid grid = simulation.grid().value();
  const auto counts = std::span(grid.counts).first(simulation.scenario().dimensions());
  // With links, some of the files may be edge lists, so they get a line of their own.
  const std::string maps = simulation.scenario().links().empty() ? map_names(simulation.scenario()) : "";
  return fmt::format("{} cells of side {}{}{}", fmt::join(counts, " by "), rounded(grid.side),
                     maps.empty() ? "" : ", with values from ", maps);
}

std::string species_text(const Simulation& simulation, int species, const std::string& origin) {
  const SpeciesInfo& info = simulation.scenario().species()[species];
  if (simulation.count(species) == 0) return printable(info.name) + ": none yet\n";
  const std::string how = origin.empty() ? "placed by \"" + one_line(info.placement) + '"' : printable(origin);
  std::vector<std::pair<std::string, std::string>> lines;
  for (const Trait& trait : simulation.traits(species)) {
    const std::string least = rounded(trait.least);
    const std::string most = rounded(trait.most);
    const std::string value = least == most ? least : least + " to " + most;
    const std::string formula = one_line(trait.setting.formula);
    lines.emplace_back(printable(trait.setting.key) + " = " + value, formula == value ? "" : formula);
  }
  if (info.is_grid) return fmt::format("{}: {}\n{}", printable(info.name), cells_text(simulation), listing(lines));
  return fmt::format("{}: {} {}, {}{}\n{}", printable(info.name), simulation.count(species), how,
                     info.one_per_cell ? "one to a cell, " : "", positions_text(simulation, species), listing(lines));
}

/// As `name = [...]`, cut short where it is long.
std::string list_fact(const NamedList& list, int dimensions) {
  constexpr std::size_t most_items = 12;
  const auto write = [&](const Value& item) { return rounded_text(item, dimensions); };
  return fmt::format("{} = {}{}", printable(list.info.name), detail::list_text(list, dimensions, write, most_items),
                     list.info.size() > most_items ? " (" + detail::shape_text(list.info) + " items)" : "");
}

std::string json_object(const std::vector<NamedValue>& values, int dimensions,
                        const std::vector<NamedList>& lists = {}) {
  const auto write = [&](const Value& value) {
    return detail::value_text(value, dimensions, "[]", detail::json_number);
  };
  std::vector<std::string> parts;
  for (const auto& [name, value] : values) parts.push_back(json_text(name) + ": " + write(value));
  for (const NamedList& list : lists)
    parts.push_back(json_text(list.info.name) + ": " + detail::list_text(list, dimensions, write));
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::vector<NamedValue> counts_of(const Simulation& simulation) {
  std::vector<NamedValue> counts;
  for (const SpeciesInfo& species : simulation.scenario().species()) {
    counts.push_back({species.name, static_cast<double>(simulation.count(static_cast<int>(counts.size())))});
  }
  return counts;
}

std::vector<NamedValue> link_counts_of(const Simulation& simulation) {
  std::vector<NamedValue> counts;
  for (const LinkInfo& link : simulation.scenario().links()) {
    counts.push_back({link.name, static_cast<double>(simulation.link_count(static_cast<int>(counts.size())))});
  }
  return counts;
}

}  // namespace

std::string rounded_text(const Value& value, int dimensions) {
  return detail::value_text(value, dimensions, "()", rounded);
}

std::string opening_report(const Simulation& simulation, const std::string& origin) {
  const Scenario& scenario = simulation.scenario();
  std::string text = one_line(scenario.title().empty() ? scenario.name() : scenario.title()) + '\n';
  if (!scenario.about().empty()) text += one_line(scenario.about()) + '\n';
  text += fmt::format("\nWorld: a {}. Seed {}.\n", world_text(simulation.geometry()), simulation.seed());

  std::vector<std::pair<std::string, std::string>> lines;
  for (const auto& [name, value] : simulation.parameters()) {
    const std::string meaning = one_line(scenario.parameters()[lines.size()].about);
    lines.emplace_back(printable(name) + " = " + rounded_text(value, scenario.dimensions()), meaning);
  }
  std::string parameters = listing(lines);
  for (const NamedList& list : simulation.list_parameters())
    parameters += "  " + list_fact(list, scenario.dimensions()) + '\n';
  if (!parameters.empty()) text += "Parameters:\n" + parameters;
  for (int species = 0; species < std::ssize(scenario.species()); ++species) {
    text += species_text(simulation, species, origin);
  }
  text += lists_report(scenario) + links_report(simulation);
  if (!scenario.links().empty() && !scenario.maps().empty()) text += "Loaded: " + map_names(scenario) + '\n';
  return text;
}

std::string lists_report(const Scenario& scenario) {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& owner, const std::vector<ListInfo>& lists) {
    constexpr std::array nouns{"number", "truth value", "vector", "agent"};
    for (const ListInfo& list : lists) {
      parts.push_back(fmt::format("{}{} ({} {}{})", owner, list.name, detail::shape_text(list),
                                  nouns.at(static_cast<std::size_t>(list.type)), list.size() == 1 ? "" : "s"));
    }
  };
  add("", scenario.list_parameters());
  for (const SpeciesInfo& species : scenario.species()) add(species.name + '.', species.lists);
  add("measures.", scenario.list_measures());
  return parts.empty() ? "" : printable(fmt::format("Lists: {}", fmt::join(parts, ", "))) + '\n';
}

std::string links_report(const Simulation& simulation) {
  const Scenario& scenario = simulation.scenario();
  std::string text;
  for (int kind = 0; const LinkInfo& link : scenario.links()) {
    const std::size_t count = simulation.link_count(kind++);
    const std::string &from = scenario.species()[link.from].name, &to = scenario.species()[link.to].name;
    std::string line = fmt::format("{}: {} link{} ", link.name, count, count == 1 ? "" : "s");
    line += link.directed ? fmt::format("from {} to {}", from, to) : fmt::format("between {} and {}", from, to);
    for (const FieldInfo& variable : link.variables)
      line += (&variable == link.variables.data() ? ", with " : ", ") + variable.name;
    text += printable(line) + '\n';
  }
  return text;
}

std::string closing_report(const Simulation& simulation, Ending ending) {
  const Scenario& scenario = simulation.scenario();
  const auto line_of = [&](std::string_view label, const std::vector<NamedValue>& values,
                           const std::vector<NamedList>& lists = {}) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : values) {
      parts.push_back(printable(name) + " = " + rounded_text(value, scenario.dimensions()));
    }
    for (const NamedList& list : lists) parts.push_back(list_fact(list, scenario.dimensions()));
    return parts.empty() ? "" : fmt::format("{}: {}\n", label, fmt::join(parts, ", "));
  };
  std::vector<NamedValue> counts = counts_of(simulation);
  if (const std::optional<Grid> grid = simulation.grid()) counts.erase(counts.begin() + grid->species);
  const detail::WholeMeasures measures(simulation);
  const std::string text = line_of("Counts", counts) + line_of("Links", link_counts_of(simulation)) +
                           line_of("Measures", measures.values, measures.lists);
  const std::string steps = fmt::format("{} step{}", simulation.steps_done(), simulation.steps_done() == 1 ? "" : "s");
  const std::string until = one_line(scenario.until());
  if (ending == Ending::interrupted) return fmt::format("{}The run was interrupted after {}.\n", text, steps);
  if (ending == Ending::until) return fmt::format("{}The run ended after {} because {}.\n", text, steps, until);
  return fmt::format("{}The run ended at its limit of {}{}.\n", text, steps,
                     until.empty() ? "" : ", while waiting for " + until);
}

std::string json_report(const Simulation& simulation, Ending ending, double stepping_seconds) {
  const int dimensions = simulation.scenario().dimensions();
  const detail::WholeMeasures measures(simulation);
  std::vector<std::pair<std::string, std::string>> fields = {
      {"steps", std::to_string(simulation.steps_done())},
      {"time", detail::json_number(simulation.time())},
      {"stopped", json_text(name_of(ending))},
      {"seed", std::to_string(simulation.seed())},
      {"parameters", json_object(simulation.parameters(), dimensions, simulation.list_parameters())},
      {"counts", json_object(counts_of(simulation), dimensions)},
      {"measures", json_object(measures.values, dimensions, measures.lists)},
      {"agent_steps", std::to_string(simulation.agent_steps())},
      {"seconds", detail::json_number(stepping_seconds)},
      {"threads", std::to_string(simulation.threads())},
      {"simd", json_text(simulation.simd())},
      {"state_hash", json_text(simulation.state_hash())},
      {"version", json_text(version())},
  };
  if (!simulation.scenario().links().empty())
    fields.emplace_back("links", json_object(link_counts_of(simulation), dimensions));
  std::string text;
  for (const auto& [name, value] : fields) text += (text.empty() ? "{" : ", ") + json_text(name) + ": " + value;
  return text + "}\n";
}

}  // namespace covey::cli
