#include "render/scene.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "io/list_values.h"
#include "render/style.h"

namespace covey::detail {
namespace {

constexpr std::array built_in_colourings{"species", "state", "heading"};

Tempo probe_tempo(const Simulation& simulation) {
  constexpr std::size_t most_probed = 20'000;
  constexpr int probe_steps = 12;
  // Where only cells change, each step is worth a look.
  constexpr Tempo of_cells{.pace = 15};
  const auto is_mover = [](const SpeciesInfo& each) { return !each.is_grid && travels(each); };
  if (simulation.grid() && std::ranges::none_of(simulation.scenario().species(), is_mover)) return of_cells;
  if (weight_of(simulation) > most_probed) return {};
  Simulation probe = simulation;
  probe.record_events({});
  try {
    for (int step = 0; step < probe_steps && probe.count() <= most_probed; ++step) probe.step();
  } catch (const Error&) {
    // The run itself will report it, at its own step.
    return {};
  }
  std::vector<double> speeds;
  for (int species = 0; species < std::ssize(probe.scenario().species()); ++species) {
    const std::vector<double> each =
        probe.scenario().species()[species].is_grid ? std::vector<double>() : probe.read(species, "speed");
    const auto moving = std::count_if(each.begin(), each.end(), [](double speed) { return speed > 0; });
    speeds.push_back(moving > 0 ? probe.dt() * std::reduce(each.begin(), each.end()) / static_cast<double>(moving) : 0);
  }
  return tempo_for(probe.geometry(),
                   capture_frame(probe, {.cells = std::nullopt, .with_looks = false, .with_links = false}), speeds);
}

}  // namespace

Tempo tempo_for(const Geometry& geometry, const DisplayFrame& frame, std::span<const double> speeds) {
  double fastest = 0, total = 0, movers = 0;
  for (std::size_t species = 0; species < speeds.size(); ++species) {
    const double count = speeds[species] > 0 ? static_cast<double>(frame.counts[species]) : 0;
    fastest = std::max(fastest, speeds[species]);
    total += count * speeds[species];
    movers += count;
  }
  const Vec size = geometry.bounded() ? geometry.size : 1.5 * (frame.high - frame.low);
  const double side = std::sqrt(size.x * size.y);
  if (!(side > 0 && total > 0 && std::isfinite(side * total))) return {};

  // The fastest species takes a few seconds to cross the world, and a trail reaches a few neighbours back.
  constexpr std::array paces{10.0, 15.0, 20.0, 30.0, 45.0, 60.0};
  const double crossing = side / fastest;
  const double spacing = side / std::sqrt(movers);
  return {.pace = *std::lower_bound(paces.begin(), paces.end() - 1, crossing / 5.5),
          .trail = std::round(std::clamp(
              std::min(std::max(2.2 * spacing * movers / total, 0.04 * crossing), 0.5 * crossing), 12.0, 60.0))};
}

void Scene::colour_by(const std::string& wanted) {
  if (wanted.empty()) {
    const auto has_states = [](const SpeciesInfo& each) { return !each.is_grid && !each.states.empty(); };
    const bool any_states = std::any_of(species.begin(), species.end(), has_states);
    colouring = has_looks() ? "look" : any_states ? "state" : species.size() > 1 || grid ? "species" : "heading";
    return;
  }
  // A menu offers only a list's first items.
  const auto has_it = [&](const SpeciesInfo& each) { return !each.is_grid && has_plain_item(each, wanted); };
  if (!has_field(wanted) && std::ranges::any_of(species, has_it)) fields.push_back(wanted);
  std::vector<std::string> known(built_in_colourings.begin(), built_in_colourings.end());
  known.insert(known.end(), fields.begin(), fields.end());
  if (has_looks()) known.emplace_back("look");
  const bool for_agents = std::ranges::count(known, wanted) > 0,
             for_cells = std::ranges::count(cell_fields, wanted) > 0;
  if (!for_agents && !for_cells) {
    known.insert(known.end(), cell_fields.begin(), cell_fields.end());
    throw InputError(fmt::format("{} cannot be coloured by '{}'.{}", grid ? "agents and cells" : "agents",
                                 printable(wanted), hint_among(wanted, known)));
  }
  if (for_agents) colouring = wanted;
  if (for_cells) cells.by = wanted;
}

bool Scene::has_looks() const {
  return std::ranges::any_of(species, [](const SpeciesInfo& each) {
    return !each.is_grid && std::ranges::any_of(each.looks, &LookInfo::gives_color);
  });
}

std::vector<std::vector<Rgb>> Scene::tints(Theme theme) const {
  return cell_fields.empty() ? tints_of(species, theme) : tints_on_cells(species, theme);
}

bool Scene::has_field(const std::string& wanted) const {
  return std::find(fields.begin(), fields.end(), wanted) != fields.end();
}

std::string Scene::field() const { return has_field(colouring) ? colouring : std::string(); }

Scene scene_of(const Simulation& simulation) {
  const Scenario& scenario = simulation.scenario();
  // A replay is made to be passed on, so it does not tell where its author keeps files.
  const std::string name = scenario.name().substr(scenario.name().find_last_of('/') + 1);
  Scene scene{.name = name,
              .title = scenario.title().empty() ? name : scenario.title(),
              .about = scenario.about(),
              .text = scenario.text(),
              .geometry = simulation.geometry(),
              .species = scenario.species(),
              .fields = {"speed", "size"},
              .tempo = probe_tempo(simulation),
              .grid = simulation.grid(),
              .links = scenario.links()};
  for (const SpeciesInfo& species : scene.species) {
    if (species.is_grid) {
      scene.cell_fields = cell_colourings(species);
      continue;
    }
    for (const auto& [variable, type] : offered_fields(species)) {
      const bool taken = std::count(built_in_colourings.begin(), built_in_colourings.end(), variable) > 0 ||
                         (variable == "look" && scene.has_looks());
      if (type != Type::agent && !taken && !scene.has_field(variable)) scene.fields.push_back(variable);
    }
  }
  // Long trails would hide the cells.
  if (!scene.cell_fields.empty()) scene.tempo.trail = std::ceil(scene.tempo.trail / 3);
  scene.colour_by({});
  return scene;
}

}  // namespace covey::detail
