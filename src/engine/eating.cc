#include <algorithm>
#include <mutex>
#include <numeric>
#include <tuple>

#include "engine/engine.h"

namespace covey::detail {
namespace {

/// A prey that an eater would try.
struct Choice {
  Claim claim;
  double squared_distance = 0;
};

struct Eater {
  Handle handle = 0;
  Id id = 0;
  /// The choices that it has not been refused, best first.
  std::span<const Choice> choices;
  /// It has more choices than were kept.
  bool cut_short = false;
};

struct Menu {
  std::vector<Eater> eaters;
  /// One for each tile with eaters; they own the choices.
  std::vector<std::vector<Choice>> tiles;
  std::mutex guard;
};

void add_to_menu(const Engine& engine, const Tile& tile, std::size_t depth, Menu& menu) {
  const Surroundings& around = engine.surroundings;
  const std::vector<DietSpec>& diets = engine.model.spec.species[tile.species].diets;
  const std::vector<int>& lists = engine.model.species[tile.species].diet_lists;
  std::array<std::size_t, tile_size + 1> ends{};
  for (const int list : lists) {
    for (const Pair& pair : tile.runner.lists[list]) ++ends[pair.agent + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  if (ends.back() == 0) return;
  std::vector<Choice> all(ends.back());
  for (std::uint32_t diet = 0; diet < lists.size(); ++diet) {
    for (const Pair& pair : tile.runner.lists[lists[diet]])
      all[ends[pair.agent]++] = {{pair.other, diet + 1}, pair.squared_distance};
  }

  const auto preference = [&](const Choice& choice) {
    return std::tuple(choice.claim.diet, diets[choice.claim.diet - 1].pick_first ? 0 : choice.squared_distance,
                      around.id_of(choice.claim.prey));
  };
  std::vector<Choice> kept;
  kept.reserve(std::min(all.size(), depth * tile.count));
  std::vector<Eater> eaters;
  for (std::size_t agent = 0, begin = 0; agent < tile.count; begin = ends[agent++]) {
    const std::span own(all.data() + begin, ends[agent] - begin);
    if (own.empty()) continue;
    const std::span best = own.first(std::min(own.size(), depth));
    if (own.size() > 1) std::ranges::partial_sort(own, own.begin() + std::ssize(best), {}, preference);
    eaters.push_back({static_cast<Handle>(around.first_handle[tile.species] + tile.begin + agent),
                      tile.population.id(tile.begin + agent),
                      {kept.data() + kept.size(), best.size()},
                      own.size() > depth});
    kept.insert(kept.end(), best.begin(), best.end());
  }
  const std::scoped_lock lock(menu.guard);
  menu.eaters.insert(menu.eaters.end(), eaters.begin(), eaters.end());
  menu.tiles.push_back(std::move(kept));
}

/// Deferred acceptance, whose result does not depend on who claims first (Gale and Shapley, 1962). Leaves each eater
/// with its prey as its first choice. False if one was refused all that were kept of its choices.
bool match(Engine& engine, std::vector<Eater>& eaters) {
  Buffer<std::uint32_t>& holders = engine.claimants;
  const auto strength = [](const Eater& eater) { return std::pair(eater.choices[0].squared_distance, eater.id); };
  bool complete = true;
  for (std::uint32_t first = 1; first <= eaters.size() && complete; ++first) {
    for (std::uint32_t number = first; number != 0;) {
      const Eater& eater = eaters[number - 1];
      if (eater.choices.empty()) {
        complete = !eater.cut_short;
        break;
      }
      std::uint32_t& holder = holders[eater.choices[0].claim.prey];
      if (holder == 0 || strength(eater) < strength(eaters[holder - 1])) std::swap(holder, number);
      if (number != 0) eaters[number - 1].choices = eaters[number - 1].choices.subspan(1);
    }
  }
  for (const Eater& eater : eaters) {
    if (!eater.choices.empty()) holders[eater.choices[0].claim.prey] = 0;
  }
  return complete;
}

/// The eaters that have won a prey, whose claims are then in `engine.claims`.
std::vector<Handle> settle_claims(Engine& engine, const Model::Turn& turn) {
  engine.claims.resize(engine.surroundings.first_handle.back());
  engine.claimants.resize(engine.surroundings.first_handle.back());
  // Keeping every choice could take memory for all pairs, and hardly any eater is refused more than a few.
  for (std::size_t depth = 32;; depth *= 8) {
    Menu menu;
    for (const int species : turn.species) {
      const int job = engine.model.species[species].claims;
      if (job < 0) continue;
      run_job(engine, engine.model.jobs[job], engine.world.species[species],
              [&](const Tile& tile, const Machine&) { add_to_menu(engine, tile, depth, menu); });
    }
    raise_fault(engine);
    if (!match(engine, menu.eaters)) continue;
    std::vector<Handle> winners;
    for (const Eater& eater : menu.eaters) {
      if (eater.choices.empty()) continue;
      engine.claims[eater.handle] = eater.choices[0].claim;
      winners.push_back(eater.handle);
    }
    return winners;
  }
}

const DietSpec& diet_of(const Engine& engine, Handle eater) {
  return engine.model.spec.species[engine.surroundings.species_of(eater)].diets[engine.claims[eater].diet - 1];
}

Id id_of(const Engine& engine, Handle handle) {
  const int species = engine.surroundings.species_of(handle);
  return engine.world.species[species].id(handle - engine.surroundings.first_handle[species]);
}

bool eats(const Engine& engine, Handle eater) { return engine.claims[eater].diet != 0; }
bool kills(const Engine& engine, Handle eater) { return eats(engine, eater) && diet_of(engine, eater).kill; }

/// Of two that would kill each other, only the lower id does.
void settle_mutual_kills(Engine& engine, std::span<const Handle> eaters) {
  for (const Handle eater : eaters) {
    const Handle prey = engine.claims[eater].prey;
    if (engine.claims[prey].prey == eater && kills(engine, eater) && kills(engine, prey) &&
        id_of(engine, prey) < id_of(engine, eater))
      engine.claims[eater] = {};
  }
}

/// Whether this meal would set a variable of a prey that lives on, and that the prey's own meal sets too.
bool rivals_preys_meal(const Engine& engine, Handle eater) {
  const Handle prey = engine.claims[eater].prey;
  if (!eats(engine, eater) || !eats(engine, prey) || kills(engine, eater)) return false;
  const std::vector<Definition>& of_other = diet_of(engine, eater).set_other;
  const auto name = [](const Definition& each) -> const std::string& { return each.name.text; };
  return std::ranges::find_first_of(of_other, diet_of(engine, prey).set, {}, name, name) != of_other.end();
}

/// Of two meals that would set one variable of one agent, only one happens. They take precedence in an order that is
/// drawn for each step, since going by id would make the same agents give or take every time.
void settle_rival_writes(Engine& engine, std::span<const Handle> eaters) {
  struct Rivalry {
    double precedence;
    Id id;
    Handle eater, rival;
  };
  std::vector<Rivalry> rivalries;
  const std::uint64_t key = draw_key(engine.world.seed, site_within(0, "precedence of meals"));
  const auto add = [&](Handle eater, Handle rival) {
    const Id id = id_of(engine, eater);
    rivalries.push_back({draw(key, id, nobody, engine.world.step), id, eater, rival});
  };
  for (const Handle eater : eaters) {
    if (!rivals_preys_meal(engine, eater)) continue;
    add(eater, engine.claims[eater].prey);
    add(engine.claims[eater].prey, eater);
  }
  engine.workers.sort(rivalries.begin(), rivalries.end(), [](const Rivalry& a, const Rivalry& b) {
    return std::tie(a.precedence, a.id, a.rival) < std::tie(b.precedence, b.id, b.rival);
  });
  for (const Rivalry& each : rivalries) {
    if (eats(engine, each.eater)) engine.claims[each.rival] = {};
  }
}

void log_attempt(const Engine& engine, Event::Kind kind, Handle eater, Effects& effects) {
  if (!engine.recorded.has(kind)) return;
  const Surroundings& around = engine.surroundings;
  const int species = around.species_of(eater);
  Event event = event_of(engine, kind, species, engine.world.species[species], eater - around.first_handle[species]);
  event.other = around.id_of(engine.claims[eater].prey);
  event.other_species = around.species_of(engine.claims[eater].prey);
  event.narrated = kind == Event::Kind::ate && diet_of(engine, eater).say.formula;
  effects.events.push_back({0, std::move(event)});
}

template <class Harvest>
void run_on_eaters(Engine& engine, int job_number, const Harvest& harvest) {
  const Job& job = engine.model.jobs[job_number];
  const Claim* const claims = &engine.claims[engine.surroundings.first_handle[job.species]];
  run_job(engine, job, engine.world.species[job.species], harvest, [&](const Tile& tile) {
    return std::any_of(claims + tile.begin, claims + tile.begin + tile.count,
                       [](const Claim& claim) { return claim.diet != 0; });
  });
}

void try_luck(Engine& engine, const SpeciesPlan& plan) {
  run_on_eaters(engine, plan.attempts, [&](const Tile& tile, const Machine& machine) {
    for (std::size_t at = 0; at < tile.count; ++at) {
      const auto eater = static_cast<Handle>(engine.surroundings.first_handle[tile.species] + tile.begin + at);
      if (!eats(engine, eater) || machine.output(plan.succeeds)[at] != 0) continue;
      log_attempt(engine, Event::Kind::missed, eater, tile.runner.effects);
      engine.claims[eater] = {};
    }
  });
}

void dine(Engine& engine, const SpeciesPlan& plan) {
  const Job& job = engine.model.jobs[plan.meals.job];
  if (job.stores.empty() && plan.meals.actions.empty()) return;
  run_on_eaters(engine, plan.meals.job, [&](const Tile& tile, const Machine& machine) {
    std::vector<Effects::Happening>& events = tile.runner.effects.events;
    const std::size_t before = events.size();
    harvest_actions(engine, plan.meals, tile, machine);
    for (auto& happening : std::span(events).subspan(before))
      happening.event.narrated = happening.event.kind == Event::Kind::said;
    store(job, machine, tile);
  });
}

}  // namespace

void eat(Engine& engine, const Model::Turn& turn) {
  look_around(engine, engine.model.stages[turn.eat_stage]);
  const std::vector<Handle> eaters = settle_claims(engine, turn);
  if (eaters.empty()) return;
  for (const int species : turn.species) {
    if (engine.model.species[species].attempts >= 0) try_luck(engine, engine.model.species[species]);
  }
  raise_fault(engine);

  Effects& effects = engine.runners[0]->effects;
  settle_mutual_kills(engine, eaters);
  settle_rival_writes(engine, eaters);
  for (const Handle eater : eaters) {
    if (!eats(engine, eater)) continue;
    log_attempt(engine, Event::Kind::ate, eater, effects);
    if (kills(engine, eater)) effects.deaths.push_back(engine.claims[eater].prey);
  }
  for (const int species : turn.species) {
    if (engine.model.species[species].claims >= 0) dine(engine, engine.model.species[species]);
  }
  for (const Handle eater : eaters) engine.claims[eater] = {};
  settle_effects(engine);
}

}  // namespace covey::detail
