#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "trial.h"

// Eaters that want the same prey, so that most are refused many times.
namespace covey::test {
namespace {

constexpr int crowd_of_eaters = 160, crowd_of_prey = 130;

/// The prey of each eater, or -1, by deferred acceptance with all preferences written out. Prey with an odd id come
/// first.
Numbers meals_by_brute_force(const std::vector<Vec>& eaters, const std::vector<Vec>& prey, bool pick_first) {
  const auto squared = [&](int eater, int target) {
    return dot(prey[target] - eaters[eater], prey[target] - eaters[eater]);
  };
  std::vector<std::vector<int>> untried(eaters.size());
  for (int eater = 0; eater < crowd_of_eaters; ++eater) {
    for (int target = 0; target < crowd_of_prey; ++target) untried[eater].push_back(target);
    std::ranges::sort(untried[eater], std::greater{}, [&](int target) {
      return std::tuple(target % 2 == 0, pick_first ? 0 : squared(eater, target), target);
    });
  }
  std::vector<int> holders(prey.size(), -1);
  for (int first = 0; first < crowd_of_eaters; ++first) {
    for (int eater = first; eater >= 0 && !untried[eater].empty();) {
      const int target = untried[eater].back();
      untried[eater].pop_back();
      int& holder = holders[target];
      if (holder < 0 || std::pair(squared(eater, target), eater) < std::pair(squared(holder, target), holder))
        std::swap(holder, eater);
    }
  }
  Numbers meals(eaters.size(), -1);
  for (int target = 0; target < crowd_of_prey; ++target) meals[holders[target]] = crowd_of_eaters + target;
  return meals;
}

TEST(CrowdedEaters, AreMatchedAsWithAllTheirPreferencesWrittenOut) {
  const std::string anywhere = "anywhere()";
  for (const auto& [eaters, prey] : {std::pair<std::string, std::string>("around([10, 10], 5)", "around([80, 80], 5)"),
                                     {"[50, 50]", anywhere},
                                     {anywhere, "[50, 50]"},
                                     {anywhere, anywhere}}) {
    for (const bool pick_first : {false, true}) {
      Trial trial(world("rectangle") + fmt::format(R"toml(
        [species.a]
        count = {0}
        start.position = "{1}"
        vars.meal = -1
        eat = [
          {{ of = "b", radius = 200, pick = "{4}", where = "other.id % 2 == 1", set.meal = "other.id" }},
          {{ of = "b", radius = 200, pick = "{4}", set.meal = "other.id" }},
        ]
        [species.b]
        count = {2}
        start.position = "{3}")toml",
                                                   crowd_of_eaters, eaters, crowd_of_prey, prey,
                                                   pick_first ? "first" : "nearest"));
      const Numbers expected = meals_by_brute_force(trial.run().positions(0), trial.run().positions(1), pick_first);
      EXPECT_EQ(trial.step().numbers("meal"), expected) << eaters << ", " << prey << ", " << pick_first;
    }
  }
}

}  // namespace
}  // namespace covey::test
