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

TEST(ASenseByLinks, InsideOtherAggregatesReadsOnlyRealAgents) {
  expect_agreement(R"toml(
    functions.'rank(s, d, a)' = 'sum(s, (distance < d) * (other != a)) + tanh(a.n0)'
    [species.k0]
    count = 16
    vars = { n0 = 'uniform(-2, 2)', a0 = 'nobody', rare = 'id % 4 + 1' }
    sense.e0 = { voronoi = true }
    sense.e1 = { radius = '1 + id % 4', self = true }
    sense.t0 = { link = 'f2' }
    sense.t1 = { link = 'f2', radius = 35.8085 }
    move = { acceleration = 'limit(sum(e1, mean(e0, limit(evasion(t1), 9) * (step - age))), 2)' }
    states.s1.group = 'g'
    states.s2 = { group = 'g', speed = 0.5455 }
    [[species.k0.when]]
    set = { n0 = 'clamp(mean(e1, rank(t1, distance - 0.01, other)), -9, 9)' }
    link = { by = 'f2', to = 'nearest(t0).a0 if linked(f2, nearest(t1)) else a0' }
    unlink = { by = 'f2', to = 'a0.a0 if (any(t0) and (id % 3 == 0)) else a0' }
    [species.k1]
    count = 5
    [[species.k1.eat]]
    of = 'all'
    [links.f2]
    between = 'k0')toml");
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
