#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <set>

#include "audit.h"
#include "base/workers.h"
#include "covey/simulation.h"
#include "formula/generated_once.h"
#include "generator.h"
#include "plain/world.h"

namespace covey::test {
namespace {

/// Of each theme but `flocks`, which takes twice as many.
constexpr int usual_count = 60;
/// Of `lists` and of `neighbours`.
constexpr int usual_rich_count = 5;

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : otherwise;
}

/// Gives each random scenario to `fault_of`, and leaves those with a fault in the present folder.
template <class Check>
void check_random_scenarios(Crowd crowd, Theme theme, int count, const Check& fault_of) {
  const int first = setting("COVEY_FIRST_SCENARIO", 1);
  for (int seed = first; seed < first + count; ++seed) {
    const std::string name =
        fmt::format("{}-{}{}.toml",
                    std::array{"flocks", "ground", "order", "classic", "lists", "neighbours"}[static_cast<int>(theme)],
                    crowd == Crowd::large ? "large-" : "", seed);
    const std::string text = random_scenario(seed, crowd, theme);
    std::string fault;
    try {
      fault = fault_of(Scenario::from_text(text, name));
    } catch (const std::exception& error) {
      fault = error.what();
    }
    if (fault.empty()) continue;
    std::ofstream(name) << text;
    ADD_FAILURE() << name << ": " << fault;
  }
}

/// Gives the number of scenarios in which the plain simulator met each of the rarer things, in steps that were
/// compared.
plain::Tally compare_random_scenarios(Theme theme, int count, const std::vector<int>& threads) {
  long agent_steps = 0;
  int too_close = 0;
  int too_costly = 0;
  plain::Tally reached;
  const detail::EagerSharing sharing;
  check_random_scenarios(Crowd::small, theme, count, [&](const Scenario& scenario) {
    const Audit audit = audit_against_plain(scenario, 7, 5'000'000, threads);
    too_costly += audit.too_costly ? 1 : 0;
    agent_steps += audit.agent_steps;
    too_close += audit.too_close ? 1 : 0;
    reached["ended by until"] += audit.ended ? 1 : 0;
    for (const auto& [what, times] : audit.reached) ++reached[what];
    if (scenario.explain().find("all decide and move at once") != std::string::npos) {
      ++reached["independent turn"];
    }
    const detail::GeneratedOnce::Eager generating;
    return audit.fault.empty() ? audit_reproducibility(scenario, 7) : audit.fault;
  });
  fmt::print("{} scenarios, {} agent-steps compared, {} too close to call, {} too costly\n{}\n", count, agent_steps,
             too_close, too_costly, reached);
  EXPECT_GT(agent_steps, 50 * count);
  EXPECT_LE(too_costly, 2 + count / 20);
  EXPECT_GE(reached["ended by until"], count / 30);
  EXPECT_GT(detail::EagerSharing::loops, count);
  EXPECT_GT(detail::EagerSharing::sorts, count);
  EXPECT_LE(too_close, 3 + count / 10) << "too many steps hung on rounding for this test to mean much";
  return reached;
}

/// In `enough` scenarios or more, each must have been met.
void expect_reached(plain::Tally reached, int count, const std::vector<std::string>& things, int enough = usual_count) {
  for (const std::string& what : things) EXPECT_GE(reached[what], count >= enough ? 1 : 0) << what;
}

TEST(RandomScenarios, RunAsThePlainSimulatorRunsThemAndGiveTheSameBitsEverywhere) {
  compare_random_scenarios(Theme::flocks, setting("COVEY_SCENARIOS", 2 * usual_count), {1});
}

TEST(RandomScenariosOnTheGround, RunAsThePlainSimulatorRunsThemAndGiveTheSameBitsEverywhere) {
  const int count = setting("COVEY_SCENARIOS", usual_count);
  expect_reached(compare_random_scenarios(Theme::ground, count, {1}), count,
                 {"agents by cells",
                  "cells by cells",
                  "sense by cells cut by an obstacle",
                  "cell",
                  "diffuse",
                  "diffusion cut by an obstacle",
                  "smooth",
                  "gradient",
                  "free",
                  "free_cell",
                  "free_cell in a full world",
                  "scattered",
                  "jump",
                  "jump to where nobody can stand",
                  "move refused",
                  "birth refused",
                  "draw for a cell",
                  "sibling",
                  "gift to a cell",
                  "gift to an agent",
                  "gift dropped",
                  "meal of a cell",
                  "meal picked at random",
                  "goto_other",
                  "message to a cell",
                  "rule of a pass",
                  "rule of the setup",
                  "setup settled"});
}

TEST(RandomScenariosInRandomOrder, RunAsOneAgentAfterAnotherOnOneTwoAndSevenThreads) {
  const int count = setting("COVEY_SCENARIOS", usual_count);
  const plain::Tally reached = compare_random_scenarios(Theme::random_order, count, {1, 2, 7});
  expect_reached(
      reached, count,
      {"cell in random order", "killed before its time", "move refused in random order", "birth in random order",
       "birth refused in random order", "free_cell", "free_cell in a full world", "sibling", "gift to a cell",
       "gift to an agent", "meal of a cell", "goto_other", "rule of the setup"});
  // These are where a guess that nothing has changed is wrong.
  EXPECT_GT(reached.at("sensed one that had just acted"), count / 2);
}

TEST(RandomClassicScenarios, RunAsThePlainSimulatorRunsThemWithEventsAndWithout) {
  const int count = setting("COVEY_SCENARIOS", usual_count);
  const plain::Tally reached = compare_random_scenarios(Theme::classic, count, {1, 2, 7});
  expect_reached(reached, count,
                 {"agents by cells", "cells by cells", "gift to a cell", "gift to an agent", "meal of a cell",
                  "birth in random order", "killed before its time", "sibling"});
  EXPECT_GT(reached.at("independent turn"), count / 5);
}

TEST(RandomScenariosWithLists, RunAsThePlainSimulatorRunsThemOnOneTwoAndSevenThreads) {
  const int count = setting("COVEY_RICH_SCENARIOS", usual_rich_count);
  const plain::Tally reached = compare_random_scenarios(Theme::lists, count, {1, 2, 7});
  expect_reached(reached, count,
                 {"sum of a generator", "mean of a generator", "any of a generator", "all of a generator",
                  "generator with no items", "loop over a sense", "loop over a sense for each neighbour",
                  "loop for each neighbour", "aggregate in a loop", "species in a loop", "sum of lists",
                  "draw in a loop", "negative index", "agent in a list", "vector in a list", "list in a list",
                  "list as an argument", "list of one that has none"},
                 usual_rich_count);
  expect_reached(reached, count,
                 {"min of a generator", "max of a generator", "argmin of a generator", "argmax of a generator",
                  "draw in an outer loop over a sense", "agent in random order", "cells by cells"},
                 200);
}

TEST(RandomScenariosWithLinksAndNewSenses, RunAsThePlainSimulatorRunsThemOnOneTwoAndSevenThreads) {
  const int count = setting("COVEY_RICH_SCENARIOS", usual_rich_count);
  const plain::Tally reached = compare_random_scenarios(Theme::neighbours, count, {1, 2, 7});
  expect_reached(
      reached, count,
      {"link made", "link kept", "link asked for twice", "link passed over", "variable of a link", "sense by links"},
      usual_rich_count);
  expect_reached(reached, count,
                 {"sense by incoming links", "link made anew", "link removed", "link of the dead",
                  "link from an edge list", "linked", "Voronoi", "Voronoi in a wrapped world",
                  "Voronoi cells that meet at a corner", "Voronoi cell of two", "some visible and some hidden", "walls",
                  "agents and walls", "two walls with one nearest point", "wall put in a variable"},
                 200);
}

TEST(RandomScenarios, LargeEnoughForThreadsGiveTheSameBitsEverywhere) {
  const detail::EagerSharing sharing;
  const detail::GeneratedOnce::Eager generating;
  const int count = setting("COVEY_LARGE_SCENARIOS", 1);
  for (const Theme theme : {Theme::flocks, Theme::ground, Theme::classic, Theme::lists, Theme::neighbours}) {
    // The last two are left to long runs.
    check_random_scenarios(Crowd::large, theme, theme > Theme::classic ? count / 2 : count,
                           [](const Scenario& scenario) { return audit_reproducibility(scenario, 3); });
  }
}

// With no help from `EagerSharing`: enough agents, events, messages and births for each to be sorted in parallel, and
// variables that hold agents, which are looked up in the directory.
TEST(FortyThousandAgents, GiveTheSameBitsEverywhere) {
  const Scenario scenario = Scenario::from_text(R"toml(
    world = { size = 400, edges = "wrap" }
    measures.total = "sum(a, heard)"
    [species.a]
    count = 40000
    vars = { friend = "nobody", heard = 0 }
    sense = { near = { radius = 3 }, closest = { nearest = 2 } }
    move = { heading = "alignment(near) + seek(friend)", speed = 1 }
    eat = { radius = 2, kill = false, set.heard = "heard - 1", set_other.heard = "other.heard + 1" }
    when = [
      { event = "Hello", set.heard = "heard + event.value + event.sender.speed" },
      { set.friend = "nearest(closest)", send = { event = "Hello", to = "friend", value = "id % 7" } },
      { if = "step == 1", spawn = { position = "around(position, 2)", vars.friend = "friend" }, die = true },
    ])toml");
  const detail::Workers two(2);
  ASSERT_TRUE(two.shares(Simulation(scenario).count()));
  EXPECT_EQ(audit_reproducibility(scenario, 3), "");
}

TEST(AgentsWhoseAnglesConverge, GiveOneHashOnEveryInstructionSetForTenSeeds) {
  const Scenario scenario = Scenario::from_text(R"toml(
    world = { size = 10, edges = "wrap" }
    [species.p]
    count = 100
    start.speed = 0.1
    sense.near = { radius = 3 }
    move.heading = "rotate(heading, 0.5 * mean(near, sin(angle(other.heading) - angle(heading))))")toml");
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    std::set<std::string> hashes;
    for (const std::string& simd : simd_names()) {
      Simulation run(scenario, {.seed = seed, .threads = 1, .simd = simd});
      run.step(1000);
      hashes.insert(run.state_hash());
    }
    EXPECT_EQ(hashes.size(), 1) << "seed " << seed;
  }
}

}  // namespace
}  // namespace covey::test
