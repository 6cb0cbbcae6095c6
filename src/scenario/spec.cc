#include "scenario/spec.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "scenario/grid_keys.h"
#include "scenario/like.h"
#include "scenario/link_keys.h"
#include "scenario/species_reader.h"
#include "scenario/turns_reader.h"

namespace covey::detail {
namespace {

void check_format(const Entry& format) {
  if (!format || (format.node().kind == Node::Kind::number && format.node().number == 1)) return;
  if (format.node().kind == Node::Kind::number && format.node().number > 1) {
    refuse(format.node().span,
           fmt::format("this scenario is in format {}, and this covey reads format 1. Use a newer covey.",
                       number_text(format.node().number)));
  }
  refuse(format.node().span, "'format' must be the number 1");
}

std::vector<FormulaPtr> read_choices(const Entry& parameter) {
  const Entry list = parameter["choices"];
  if (!list) return {};
  for (const std::string_view name : {"min", "max", "step"}) {
    if (const Entry key = parameter[name])
      refuse(key.key().span, fmt::format("'{}' is for a slider, and 'choices' for a chooser. Keep one of them.", name));
  }
  if (list.node().kind != Node::Kind::list || list.node().items.empty())
    refuse(list.node().span, "'choices' is a list of the values to choose from, as in choices = [4, 8]");
  if (list.node().items.size() > limits::entries)
    refuse(list.key().span, fmt::format("there are more choices than the limit of {}", limits::entries));
  std::vector<FormulaPtr> choices;
  for (const Entry& choice : list.each()) choices.push_back(choice.formula());
  return choices;
}

ParameterSpec read_parameter(const Entry& entry) {
  if (entry.node().kind != Node::Kind::table) return {entry.key(), entry.formula()};
  entry.only(keys::parameter);
  // Its draws are the same with or without a slider.
  return {.name = entry.key(),
          .formula = entry.holding(entry.required("value", "3").node()).formula(),
          .min = entry["min"].formula(),
          .max = entry["max"].formula(),
          .step = entry["step"].formula(),
          .choices = read_choices(entry),
          .about = entry["about"].text()};
}

ObstacleSpec read_obstacle(const Entry& table, int dimensions) {
  table.only(keys::obstacle);
  if (table.node().items.size() != (table["opaque"] ? 2 : 1)) {
    refuse(table.node().span, "an obstacle has exactly one of the keys 'ball', 'box', 'polygon' and 'wall'");
  }
  ObstacleSpec obstacle{.opaque = table["opaque"].flag(false)};
  if (const Entry ball = table["ball"]) {
    obstacle.points = {ball.only(keys::ball).required("center", "[50, 50]").formula()};
    obstacle.radius = ball.required("radius", "10").formula();
  } else if (const Entry box = table["box"]) {
    obstacle.kind = Obstacle::Kind::box;
    obstacle.points = {box.only(keys::box).required("from", "[10, 10]").formula(),
                       box.required("to", "[20, 30]").formula()};
  } else {
    obstacle.kind = table["wall"] ? Obstacle::Kind::wall : Obstacle::Kind::polygon;
    const Entry line = table[table["wall"] ? "wall" : "polygon"];
    const std::size_t least = table["wall"] ? 2 : 3;
    if (dimensions == 3)
      refuse(line.key().span, fmt::format("a {} needs a 2D world. Use 'box' or 'ball'.", line.key().text));
    for (const Entry& point : line.each()) obstacle.points.push_back(point.formula());
    if (obstacle.points.size() < least) {
      refuse(line.node().span, fmt::format("a {} needs a list of at least {} points, as in [[0, 0], [10, 0], [10, 5]]",
                                           line.key().text, least));
    }
  }
  return obstacle;
}

std::array<Edges, 3> read_edges(const Entry& edges, int dimensions) {
  const auto kind_of = [](const Entry& word) { return static_cast<Edges>(word.choice(keys::edges)); };
  if (!edges || edges.node().kind != Node::Kind::list) {
    if (edges.text().starts_with('[')) {
      refuse(edges.node().span,
             R"(each word of this list needs quotes. In a shell, write 'world.edges=["wrap", "reflect"]'.)");
    }
    return {kind_of(edges), kind_of(edges), kind_of(edges)};
  }
  if (std::ssize(edges.node().items) != dimensions) {
    refuse(
        edges.node().span,
        fmt::format(R"(give one kind of edge, or a list of one for each of the {} axes, as in ["wrap", {}"reflect"])",
                    dimensions, dimensions == 3 ? R"("wrap", )" : ""));
  }
  const std::vector<Entry> axes = edges.each();
  return {kind_of(axes[0]), kind_of(axes[1]), kind_of(axes[dimensions == 3 ? 2 : 0])};
}

void read_world(const Entry& world, Spec& spec) {
  world.only(keys::world);
  spec.shape = static_cast<Shape>(world["shape"].choice(keys::world_shapes));
  spec.edges = read_edges(world["edges"], spec.dimensions());
  const bool is_mixed = std::ranges::count(spec.edges, spec.edges[0]) < 3;
  if ((is_mixed || spec.wraps(0)) && spec.shape != Shape::rectangle && spec.shape != Shape::box) {
    refuse(world["edges"].node().span,
           fmt::format("only a rectangle or a box can {}, not a {}. Use \"reflect\" or \"escape\".",
                       is_mixed ? "have different edges for each axis" : "wrap", world["shape"].text()));
  }
  spec.size = world["size"].formula();
  for (const Entry& obstacle : world["obstacles"].each())
    spec.obstacles.push_back(read_obstacle(obstacle, spec.dimensions()));
}

void read_run(const Entry& run, Spec& spec) {
  run.only(keys::run);
  spec.steps = run["steps"].formula();
  spec.dt = run["dt"].formula();
  spec.seed = run["seed"].formula();
  if (const auto seed = spec.seed ? run["seed"].node().integer : std::nullopt; seed && *seed >= 0)
    spec.exact_seed = *seed;
  spec.until = run["until"].formula();
  spec.max_agents = run["max_agents"].formula();
  read_turns(run, spec);
}

AtSpec read_at(const Entry& table, const SpeciesNames& known) {
  table.only(keys::at);
  AtSpec at{table["step"].formula(), table["time"].formula(), table["every"].formula(), table["set"].definitions()};
  if (at.step && at.time) refuse(table["time"].key().span, "keep either 'step' or 'time'");
  if (!at.step && !at.time && !at.every)
    refuse(table.node().span, "this entry needs a moment, as in step = 100 or time = 2.5");
  const auto read_edit = [&](std::string_view key, const Entry& edit) {
    EditSpec read{read_species_list(edit["species"], known), edit["count"].formula(), edit["where"].formula(),
                  read_agent(edit), edit.key().span};
    if (std::ranges::count(read.species, known.grid) > 0) check_edit_of_cells(edit, key);
    if (read.species.empty())
      refuse(edit.node().span,
             fmt::format("this scenario has only cells. Name them, as in species = \"{}\".", known.names[0]));
    return read;
  };
  for (const Entry& edit : table["remove"].each())
    at.remove.push_back(read_edit("remove", edit.only(keys::at_selection)));
  for (const Entry& edit : table["change"].each()) at.change.push_back(read_edit("change", edit.only(keys::at_change)));
  for (const Entry& edit : table["add"].each()) {
    edit.only(keys::at_add).required("species", '"' + known.names[0] + '"').choice("species", known.names);
    at.add.push_back(read_edit("add", edit));
  }
  for (const Entry& edit : table["hold"].each()) at.hold.push_back(read_edit("hold", edit.only(keys::at_selection)));
  return at;
}

FunctionSpec read_function(const Entry& entry) {
  const Name key = entry.key();
  const Expr head = parse_formula(key.text, key.span);
  if (head.kind != Expr::Kind::call) {
    refuse(key.span, "a function's key is its name and arguments, in quotes, as in \"spring(s, rest)\"");
  }
  FunctionSpec function{{head.text, key.span}, {}, entry.formula()};
  for (const Expr& argument : head.args) {
    if (argument.kind != Expr::Kind::name) refuse(argument, "expected the name of an argument here");
    if (std::ranges::count(function.arguments, argument.text) > 0) {
      refuse(argument, fmt::format("there is an argument '{}' already. Give this one another name.", argument.text));
    }
    function.arguments.push_back(argument.text);
  }
  return function;
}

}  // namespace

std::vector<FunctionSpec> read_functions(const Node& document) {
  std::vector<FunctionSpec> functions;
  for (const Entry& entry : Entry(document)["functions"].members(limits::entries))
    functions.push_back(read_function(entry));
  return functions;
}

Spec read_spec(const Node& document) {
  const Entry top(document);
  check_format(top["format"]);
  top.only(keys::top);
  Spec spec{.title = top["title"].text(), .about = top["about"].text(), .subject = top["subject"].text()};
  for (const Entry& entry : top["parameters"].members(limits::entries))
    spec.parameters.push_back(read_parameter(entry));
  read_world(top["world"], spec);
  spec.measures = top["measures"].definitions();
  spec.functions = read_functions(document);

  const std::vector<Entry> species = top["species"].members(limits::species);
  if (species.empty()) {
    refuse({document.span.source, 1, 1},
           "this scenario has no species. Add one, as in [species.bird] with count = 100.");
  }
  SpeciesNames known{top["species"].node().keys()};
  const std::vector<Node> tables = with_inherited_keys(species, known.names);
  std::vector<Entry> whole;
  for (std::size_t index = 0; index < species.size(); ++index) whole.push_back(species[index].holding(tables[index]));
  spec.grid = known.grid = find_grid(whole, spec.shape);
  spec.links = read_links(top["links"], known);
  known.links = spec.links;
  known.dimensions = spec.dimensions();
  for (const Entry& each : whole)
    spec.species.push_back(read_species(each, static_cast<int>(spec.species.size()), known));
  read_run(top["run"], spec);
  for (const Entry& at : top["at"].each()) spec.schedule.push_back(read_at(at, known));
  return spec;
}

}  // namespace covey::detail
