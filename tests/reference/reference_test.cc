#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <set>

#include "audit.h"
#include "base/workers.h"
#include "covey/simulation.h"
#include "formula/generated_once.h"
#include "generator.h"
#include "plain/world.h"

namespace covey::test {
namespace {

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : otherwise;
}

/// Gives each random scenario to `fault_of`, and leaves those with a fault in the present folder.
template <class Check>
void check_random_scenarios(Crowd crowd, int count, const Check& fault_of) {
  const int first = setting("COVEY_FIRST_SCENARIO", 1);
  for (int seed = first; seed < first + count; ++seed) {
    const std::string name = (crowd == Crowd::small ? "random-" : "random-large-") + std::to_string(seed) + ".toml";
    const std::string text = random_scenario(seed, crowd);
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

TEST(RandomScenarios, RunAsThePlainSimulatorRunsThemAndGiveTheSameBitsEverywhere) {
  const int count = setting("COVEY_SCENARIOS", 120);
  long agent_steps = 0;
  int too_close = 0;
  int too_costly = 0;
  int ended = 0;
  const detail::EagerSharing sharing;
  check_random_scenarios(Crowd::small, count, [&](const Scenario& scenario) {
    Audit audit;
    try {
      audit = audit_against_plain(scenario, 7, 50'000'000);
    } catch (const plain::TooCostly&) {
      ++too_costly;
    }
    agent_steps += audit.agent_steps;
    too_close += audit.too_close ? 1 : 0;
    ended += audit.ended ? 1 : 0;
    const detail::GeneratedOnce::Eager generating;
    return audit.fault.empty() ? audit_reproducibility(scenario, 7) : audit.fault;
  });
  std::cout << count << " scenarios, " << agent_steps << " agent-steps compared, " << too_close
            << " too close to call, " << too_costly << " too costly, " << ended << " ended by until\n";
  EXPECT_GT(agent_steps, 50 * count);
  EXPECT_LE(too_costly, 1 + count / 100);
  EXPECT_GE(ended, count / 30);
  EXPECT_GT(detail::EagerSharing::loops, count);
  EXPECT_GT(detail::EagerSharing::sorts, count);
  EXPECT_LE(too_close, 2 + count / 10) << "too many steps hung on rounding for this test to mean much";
}

TEST(RandomScenarios, LargeEnoughForThreadsGiveTheSameBitsEverywhere) {
  const detail::EagerSharing sharing;
  const detail::GeneratedOnce::Eager generating;
  check_random_scenarios(Crowd::large, setting("COVEY_LARGE_SCENARIOS", 2),
                         [](const Scenario& scenario) { return audit_reproducibility(scenario, 4); });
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
