#include <algorithm>

#include "births.h"
#include "cells.h"

namespace covey::plain {
namespace {

detail::Node document_of(std::string_view text, const std::vector<Override>& overrides) {
  detail::Node document =
      detail::parse_document(std::make_shared<const detail::Source>(detail::Source{"", std::string(text)}));
  for (const Override& change : overrides) apply_override(document, change);
  return document;
}

/// The same run as it was before its setup. The passes become turns, since each must be named somewhere.
Simulation before_setup(const Simulation& run, const detail::Spec& spec) {
  if (spec.setup.empty()) return run;
  std::set<std::string> parts;
  for (const detail::SpeciesSpec& species : spec.species) {
    parts.insert(species.name.text);
    for (const detail::RuleSpec& rule : species.rules) {
      if (!rule.pass.text.empty()) parts.insert(species.name.text + "." + rule.pass.text);
    }
  }
  std::string turns;
  for (const std::string& part : parts) turns += "'" + part + "', ";
  return Simulation(run.scenario().with({{"run.setup", "[]"}, {"run.turns", "[" + turns + "]"}}),
                    {.seed = run.seed(), .threads = 1});
}

void add_cells(World& world, int species, const Simulation& run) {
  const Agents none;
  const Moment empty(world, none);
  world.side = Evaluator{empty}(world.spec->species[species].grid).number();
  std::vector<Birth> cells(cell_count(world), Birth{species});
  for (const detail::LoadSpec& load : world.spec->species[species].loads) {
    const std::vector<double> numbers = run.read(species, load.variable.text);
    const std::size_t width = numbers.size() / cells.size();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      Value& value = cells[i / width].given[load.variable.text];
      value.type = run.field_type(load.variable.text);
      value.vector[static_cast<int>(i % width)] = numbers[i];
    }
  }
  for (Id index = 0; index < std::ssize(cells); ++index) {
    cells[index].given["position"] = centre_of(world, first_cell + index);
    world.agents[first_cell + index] = cells[index].grown(empty, first_cell + index, index);
  }
}

void add_agents(World& world, int species, const Simulation& run) {
  const Agents earlier = world.agents;
  const Moment moment(world, earlier);
  const bool scatters = world.spec->species[species].scatters;
  for (const Vec position : scatters ? scattered(world, run.count(species)) : run.positions(species))
    Birth{species, {{"position", position}}}.deliver(world, moment);
}

void add_links(World& world, const Simulation& run) {
  for (const LinkInfo& kind : run.scenario().links()) {
    const Links given = run.links(static_cast<int>(world.links.size()));
    auto& links = world.links.emplace_back();
    for (std::size_t link = 0; link < given.ends.size() / 2; ++link) {
      Values& values = links[{given.ends[2 * link], given.ends[2 * link + 1]}];
      for (std::size_t i = 0; i < kind.variables.size(); ++i)
        values[kind.variables[i].name] = {kind.variables[i].type, {given.values[i][link]}};
      ++world.reached["link from an edge list"];
    }
  }
}

}  // namespace

World world_like(const Simulation& run) {
  detail::Spec spec = detail::read_spec(document_of(run.scenario().text(), run.scenario().overrides()));
  std::ranges::copy(detail::read_functions(document_of(Scenario::steering_rules(), {})),
                    std::back_inserter(spec.functions));
  World world{.spec = std::make_shared<const detail::Spec>(std::move(spec)),
              .geometry = run.geometry(),
              .dt = run.dt(),
              .seed = run.seed()};
  for (const SpeciesInfo& species : run.scenario().species()) {
    for (const FieldInfo& variable : species.variables) world.variable_types[variable.name] = variable.type;
    for (const ListInfo& list : species.lists) world.lists[list.name] = list;
  }
  for (const ListInfo& list : run.scenario().list_measures()) world.lists[list.name] = list;
  const Simulation start = before_setup(run, *world.spec);
  add_links(world, start);
  if (world.spec->grid) add_cells(world, *world.spec->grid, start);
  for (int species = 0; species < std::ssize(world.spec->species); ++species) {
    if (species != world.spec->grid) add_agents(world, species, start);
  }
  world.events.clear();
  return world;
}

}  // namespace covey::plain
