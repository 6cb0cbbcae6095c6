#include <gtest/gtest.h>

#include "audit.h"
#include "covey/simulation.h"

// The least scenario for each fault that random scenarios have found, so that no change to the generator loses it.
namespace covey::test {
namespace {

const std::string small_grid = "world.size = 4\nspecies.patch.grid = 1\n";

void expect_agreement(const std::string& text) {
  const Scenario scenario = Scenario::from_text(text);
  const Audit audit = audit_against_plain(scenario, 4);
  EXPECT_EQ(audit.fault, "");
  EXPECT_EQ(audit.steps, 4);
  EXPECT_EQ(audit_reproducibility(scenario, 4), "");
}

TEST(AMeasureOfOneCell, KeepsItsValueWhileTheCellsChange) {
  expect_agreement(small_grid + R"toml(
    run.turns = ["patch", "a"]
    measures = { middle = "cell(center).n", odd = "cell(center).n % 2 == 1", way = "cell(center).n * center" }
    species.patch.vars.n = 0
    species.patch.when.set.n = "n + 1"
    species.a = { count = 1, vars.seen = 0, when.set.seen = "middle + 10 * odd + 100 * way.y" })toml");
}

TEST(AMeasureOfOneCell, ReachesTheAgentThatItHolds) {
  expect_agreement(small_grid + R"toml(
    measures.worth = "cell(center).owner.n"
    species.patch.vars.owner = "nobody"
    [species.a]
    count = 1
    start.position = "center"
    vars.n = 7
    eat = { of = "patch", cells = 0, kill = false, set_other.owner = "self" })toml");
}

TEST(MessagesOfOneAgentFromTwoPasses, AreHeardInTheOrderOfItsRules) {
  expect_agreement(R"toml(
    run.turns = ["a", "a.later"]
    [species.a]
    count = 40
    vars.heard = 0
    when = [
      { event = "Call", set.heard = "event.value" },
      { raise = "Idle" },
      { send = { event = "Call", value = 1 } },
      { turn = "later", send = { event = "Call", value = 2 } },
    ])toml");
}

TEST(AMealsChoiceOfStates, SeesWhatTheMealHasSet) {
  expect_agreement(R"toml(
    species.prey = { count = 1, states = { calm = {}, hurt = {} } }
    [species.a]
    count = 1
    vars.n = 0
    states = { lean = {}, fat = {} }
    [species.a.eat]
    of = "prey"
    radius = 1000
    kill = false
    set.n = "n + 1"
    goto = "fat if n > 0 else lean"
    goto_other = "hurt if n > 0 else calm")toml");
}

TEST(PreyThatIsKilled, EntersNoState) {
  expect_agreement(R"toml(
    species.prey = { count = 3, states = { calm = {}, hurt = {} } }
    species.a = { count = 1, eat = { of = "prey", radius = 1000, goto_other = "hurt" } })toml");
}

TEST(ACheckpoint, HoldsMoreCellsThanAgentsWereEverBorn) {
  expect_agreement(small_grid + R"toml(
    species.a = { count = 1, vars.n = 0, when.set.n = "index" })toml");
}

TEST(AnAgentInRandomOrder, ThatActsWithoutMovingStaysWhereItIs) {
  expect_agreement(R"toml(
    [species.a]
    count = 30
    order = "random"
    move.speed = "(id + step) % 2"
    when.say = "here")toml");
}

TEST(AListWithANumberForEachAxis, IsSummedOverASenseAsAVector) {
  expect_agreement(R"toml(
    [species.a]
    count = 3
    sense.s = {}
    move.heading = "sum(s, [distance + k for k in range(2)]) + mean([b.id + k for k in range(2)] for b in s)")toml");
}

TEST(AJumpToAWall, DoesNothing) {
  expect_agreement(R"toml(
    species.a = { count = 3, sense.edges.of = "walls", when.jump = "nearest(edges)" })toml");
}

TEST(AnOpaqueWall, IsSensedFromCloseBy) {
  expect_agreement(R"toml(
    world.obstacles = [{ wall = [[10, 10], [90, 90]], opaque = true }]
    [species.a]
    count = 9
    start.position = "[1, 1] * uniform(20, 80) + [10 ** -id, 0]"
    vars.n = 0
    sense.touch = { of = "walls", radius = 1 }
    when.set.n = "count(touch)")toml");
}

TEST(ThePlan, ShowsTheFilterOfTheNearestByCells) {
  const Scenario scenario = Scenario::from_text(small_grid + R"toml(
    [species.a]
    count = 5
    vars.n = 0
    sense.near = { cells = 1, nearest = 2, where = "other.id > id" }
    when.set.n = "count(near)")toml");
  EXPECT_NE(scenario.explain().find("that may pass its filter"), std::string::npos);
}

}  // namespace
}  // namespace covey::test
