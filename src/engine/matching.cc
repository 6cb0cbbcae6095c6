#include <algorithm>
#include <numeric>
#include <tuple>

#include "engine/eating.h"

namespace covey::detail {
namespace {

/// A prey that an eater would try.
struct Choice {
  Claim claim;
  double squared_distance = 0;
};

struct Eater {
  Handle handle;
  Id id = 0;
  /// The choices that it has not been refused, best first.
  std::span<const Choice> choices;
  /// It has more choices than were kept.
  bool cut_short = false;
};

struct Preferences {
  explicit Preferences(int threads) : eaters(threads), choices(threads) {}

  PerWorker<Eater> eaters;
  /// One list for each tile with eaters, which point into it.
  PerWorker<std::vector<Choice>> choices;
};

/// Keeps the best `depth` choices of each eater of a tile.
void rank_prey(const std::vector<Diet>& diets, const Perception& perception, const Results& results, std::size_t depth,
               Preferences& preferences) {
  const Tile& tile = results.tile;
  std::array<std::size_t, tile_size + 1> ends{};
  for (const Diet& diet : diets) {
    for (const Pair& pair : results.interpreter.list(diet.prey)) ++ends[pair.agent + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  if (ends.back() == 0) return;
  std::vector<Choice> all(ends.back());
  for (std::uint32_t diet = 0; diet < diets.size(); ++diet) {
    for (const Pair& pair : results.interpreter.list(diets[diet].prey))
      all[ends[pair.agent]++] = {{pair.other, diet + 1}, pair.squared_distance};
  }

  const auto preference = [&](const Choice& choice) {
    return std::tuple(choice.claim.diet, diets[choice.claim.diet - 1].pick_first ? 0 : choice.squared_distance,
                      perception.id_of(choice.claim.prey));
  };
  std::vector<Choice>& kept = preferences.choices[results.worker].emplace_back();
  kept.reserve(std::min(all.size(), depth * tile.count));
  for (std::size_t row = 0, begin = 0; row < tile.count; begin = ends[row++]) {
    const std::span own(all.data() + begin, ends[row] - begin);
    if (own.empty()) continue;
    const std::span best = own.first(std::min(own.size(), depth));
    if (own.size() > 1) std::ranges::partial_sort(own, own.begin() + std::ssize(best), {}, preference);
    preferences.eaters[results.worker].push_back({perception.handle_of(tile.species, tile.slot(row)),
                                                  tile.id(row),
                                                  {kept.data() + kept.size(), best.size()},
                                                  own.size() > depth});
    kept.insert(kept.end(), best.begin(), best.end());
  }
}

/// Deferred acceptance, whose result does not depend on who claims first (Gale and Shapley, 1962). Leaves each eater
/// with its prey as its first choice. False if one was refused all that were kept of its choices.
bool find_stable_matching(std::vector<Eater>& eaters, Claims& claims) {
  const auto strength = [](const Eater& eater) { return std::pair(eater.choices[0].squared_distance, eater.id); };
  bool complete = true;
  // Eaters are numbered from 1, so that 0 is none.
  for (std::uint32_t first = 1; first <= eaters.size() && complete; ++first) {
    for (std::uint32_t number = first; number != 0;) {
      const Eater& eater = eaters[number - 1];
      if (eater.choices.empty()) {
        complete = !eater.cut_short;
        break;
      }
      std::uint32_t& holder = claims.holder_of(eater.choices[0].claim.prey);
      if (holder == 0 || strength(eater) < strength(eaters[holder - 1])) std::swap(holder, number);
      if (number != 0) eaters[number - 1].choices = eaters[number - 1].choices.subspan(1);
    }
  }
  for (const Eater& eater : eaters) {
    if (!eater.choices.empty()) claims.holder_of(eater.choices[0].claim.prey) = 0;
  }
  return complete;
}

}  // namespace

void match_prey(const Plan& plan, std::span<const int> eaters, const World& world, const Perception& perception,
                Executor& executor, Claims& claims) {
  claims.open(perception.handle_count());
  // Keeping every choice could take memory for all pairs, and hardly any eater is refused more than a few.
  for (std::size_t depth = 32;; depth *= 8) {
    Preferences preferences(executor.threads());
    for (const int species : eaters) {
      const Eating& eating = *plan.species[species].eating;
      executor.run(plan.jobs[eating.prey_job], {world, &perception}, world.species[species],
                   [&](const Results& results) { rank_prey(eating.diets, perception, results, depth, preferences); });
    }
    executor.raise_fault();
    std::vector<Eater>& all = preferences.eaters.gathered();
    if (!find_stable_matching(all, claims)) continue;
    for (const Eater& eater : all) {
      if (!eater.choices.empty()) claims.grant(eater.handle, eater.choices[0].claim);
    }
    return;
  }
}

}  // namespace covey::detail
