#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "trial.h"

namespace covey::test {
namespace {

TEST(Start, HasItsDefaults) {
  const Trial trial(space + "[species.a]\ncount = 2000\nstates = { zebra = {}, ant = {} }\n[species.b]");
  EXPECT_EQ(trial.run().count(1), 0U);
  EXPECT_EQ(trial.numbers("speed"), Numbers(2000, 0));
  EXPECT_EQ(trial.numbers("size"), Numbers(2000, 0));
  EXPECT_EQ(trial.state(0), "zebra");
  EXPECT_NEAR(length(trial.heading(0)), 1, 1e-15);
  EXPECT_NEAR(mean_of(trial.numbers("heading")), 0, 0.03);
  EXPECT_EQ(trial.run().planned_steps(), 1000);
  EXPECT_EQ(trial.run().dt(), 1);
  EXPECT_EQ(trial.run().seed(), 1U);
}

TEST(Start, KeysAreEvaluatedInTheirOrderAndThenVars) {
  const Trial trial(plane + R"(
    [species.a]
    count = 1
    vars = { last = 'first + size', first = '10 * speed + in_state(two)' }
    states = { one = {}, two = {} }
    start = { state = 'two', size = 'speed + 1', speed = '5 * heading.y', heading = 'position', position = [3, 4] })");
  EXPECT_TRUE(near(trial.heading(0), {0.6, 0.8}));
  EXPECT_NEAR(trial.number(0, "last"), 41 + 5, 1e-12);
}

TEST(Start, CountsAreRoundedWithHalvesUp) {
  for (const auto& [count, agents] : {std::pair{"2.5", 3U}, {"0.5", 1U}, {"'7 / 2'", 4U}, {"3.49", 3U}, {"0", 0U}}) {
    EXPECT_EQ(Trial(fmt::format("{}[species.a]\ncount = {}", plane, count)).run().count(), agents) << count;
  }
}

TEST(Ids, CountThroughSpeciesInFileOrderThenBirthsByParent) {
  Trial trial(plane + R"(
    [species.zebra]
    count = 2
    vars.parent = -1
    when = [{ if = 'step == 0', spawn = { species = 'ant', vars.parent = 'id' } }]
    [species.ant]
    count = 2
    vars.parent = -1
    when = [{ if = 'step == 0', spawn = [{ species = 'zebra', vars.parent = 'id' }, { vars.parent = 'id' }], die = true }]
  )");
  EXPECT_EQ(trial.run().ids(1), (Ids{2, 3}));
  EXPECT_EQ(trial.step().run().ids(0), (Ids{0, 1, 6, 8}));
  EXPECT_EQ(trial.numbers("parent", 0), (Numbers{-1, -1, 2, 3}));
  EXPECT_EQ(trial.run().ids(1), (Ids{4, 5, 7, 9}));
  EXPECT_EQ(trial.numbers("parent", 1), (Numbers{0, 1, 2, 3}));
}

Trial family(std::string_view spawn) {
  Trial trial(fmt::format(R"({}[species.a]
    start = {{ heading = [0, 1], speed = 1, size = 2 }}
    vars = {{ gene = 3, lived = -1, origin = [0, 0] }}
    states = {{ young = {{}}, old = {{}} }}
    when = [{{ set = {{ lived = 'age', origin = 'home' }} }},
            {{ if = 'step == 0', set.gene = 30, spawn = {{ {} }} }}, {{ if = 'step == 0', set.gene = 99 }}])",
                          plane, spawn),
              {{.at{5, 5}, .velocity = Vec{10, 0}, .state = "old", .size = 20}});
  trial.step();
  return trial;
}

TEST(Spawn, ANewbornStandsWhereItsParentStoodAndTakesTheRestFromStart) {
  Trial trial = family("");
  EXPECT_EQ(trial.position(1), (Vec{5, 5}));
  EXPECT_EQ(trial.velocity(1), (Vec{0, 1}));
  EXPECT_EQ(trial.number(1, "size"), 2);
  EXPECT_EQ(trial.number(1, "gene"), 3);
  EXPECT_EQ(trial.state(1), "young");
  EXPECT_EQ(trial.step().number(1, "lived"), 0);
  EXPECT_EQ(trial.vector(1, "origin"), (Vec{5, 5}));
}

TEST(Spawn, InheritTakesTheRestFromTheParentAsTheRuleFires) {
  const Trial trial = family("inherit = true");
  EXPECT_EQ(trial.velocity(1), (Vec{10, 0}));
  EXPECT_EQ(trial.number(1, "size"), 20);
  EXPECT_EQ(trial.number(1, "gene"), 30);
  EXPECT_EQ(trial.state(1), "old");
}

TEST(Spawn, GivenKeysAreTheParentsFormulas) {
  const Trial trial = family(
      "inherit = true, position = 'position + heading', heading = '-velocity', speed = 'speed / 2', "
      "size = 'size / 4', state = 'young', vars.gene = 'gene + 1'");
  EXPECT_EQ(trial.position(1), (Vec{6, 5}));
  EXPECT_EQ(trial.velocity(1), (Vec{-5, 0}));
  EXPECT_EQ(trial.number(1, "size"), 5);
  EXPECT_EQ(trial.number(1, "gene"), 31);
  EXPECT_EQ(trial.state(1), "young");
}

TEST(Spawn, AFirstValueMayRestOnThoseOfTheLiving) {
  Trial trial(plane + "[species.a]\ncount = 2\nvars.w = 'mean(a, w) + 3'\nwhen = [{ if = 'id == 0', spawn = {} }]");
  EXPECT_EQ(trial.number(1, "w"), 3);
  EXPECT_EQ(trial.step().number(2, "w"), 6);
}

TEST(Spawn, ANewbornAppearsAtTheEndOfItsTurn) {
  const std::string species = R"(
    [species.a]
    count = 1
    when = [{ spawn.species = 'b' }]
    eat = { of = 'b', radius = 1 }
    [species.b]
    when = [{ say = 'here' }])";
  EXPECT_EQ(Trial(plane + species).step().events(), Lines{"1 born"});
  EXPECT_EQ(Trial(plane + "run.turns = ['a', 'b']" + species).step().events(), (Lines{"1 born", "1 said here"}));
}

TEST(Spawn, AnExplosionStopsAtTheStatedLimit) {
  const std::string message =
      failure_of(plane + "run.max_agents = 1000\n[species.a]\ncount = 1\nwhen = [{ spawn = {} }]");
  EXPECT_TRUE(contains(message, "max_agents"));
  EXPECT_TRUE(contains(message, "step 10"));
}

TEST(Die, EndsTheAgentsTurn) {
  Trial trial(plane + R"(
    [species.a]
    when = [{ if = 'id == 0', die = true }, { say = 'alive' }]
    move.speed = '0 / id'
    eat.of = 'a'
    eat.radius = 5)",
              {{}, {}});
  EXPECT_EQ(trial.step().events(), (Lines{"0 died", "1 said alive"}));
  EXPECT_EQ(trial.run().ids(0), Ids{1});
}

TEST(Die, TheOthersStillActExactlyOnce) {
  for (const std::string& line : every_world()) {
    Trial trial(line + R"(
      [species.a]
      count = 1000
      vars = { acts = 0, seen = 0 }
      sense.s = {}
      when = [{ if = 'id % 2 == 0', die = true }, { set = { acts = 'acts + 1', seen = 'count(s)' } }])");
    EXPECT_EQ(trial.step().numbers("acts"), Numbers(500, 1)) << line;
    EXPECT_EQ(trial.numbers("seen"), Numbers(500, 999)) << line;
    EXPECT_EQ(trial.step().numbers("seen"), Numbers(500, 499)) << line;
  }
}

TEST(Die, AnEmptySpeciesHasFiniteMeasures) {
  for (const std::string& line : every_world()) {
    Trial trial(line + R"(
      [measures]
      counted = 'count(a) + sum(a, 1) + mean(a, speed) + groups(a, 5)'
      ordered = 'polarization(a) + milling(a) + nearest_distance(a)'
      middle = 'centroid(a)'
      [species.a]
      count = 1000
      when = [{ die = true }]
      [species.b]
      count = 3
      vars.acts = 0
      sense.s = { of = 'a', nearest = 3 }
      when = [{ set.acts = 'acts + 1 + count(s)' }])");
    EXPECT_EQ(trial.step(2).run().count(0), 0U);
    EXPECT_EQ(trial.numbers("acts", 1), Numbers(3, 5));
    EXPECT_EQ(trial.measure("counted").number(), 0);
    EXPECT_EQ(trial.measure("ordered").number(), 0);
    EXPECT_LT(length(trial.measure("middle").vector), 100);
  }
}

TEST(Die, AVariableThatHeldTheDeadNeverPointsAtANewborn) {
  Trial trial(plane + R"(
    [species.follower]
    vars = { leader = 'nobody', known = false, far = 0, fields = 0 }
    sense.s.of = 'guide'
    [[species.follower.when]]
    if = 'step == 0'
    set.leader = 'nearest(s)'
    [[species.follower.when]]
    set.known = 'exists(leader)'
    set.far = 'distance_to(leader)'
    set.fields = 'leader.size + leader.id + length(leader.position) + length(offset_to(leader))'
    [species.guide]
    start.size = 1
    [species.hawk]
    when = [{ spawn.species = 'guide' }]
    eat = { of = 'guide', radius = 1, if = 'step == 0' })",
              {{}, {.at{3, 4}, .species = "guide"}, {.at{3, 4}, .species = "hawk"}});
  EXPECT_EQ(trial.step().number(0, "known"), 1);
  EXPECT_EQ(trial.number(0, "fields"), 1 + 1 + 5 + 5);
  for (int step = 0; step < 5; ++step) {
    EXPECT_EQ(trial.step().number(0, "known"), 0);
    EXPECT_EQ(trial.number(0, "far"), infinity);
    EXPECT_EQ(trial.number(0, "fields"), 0);
  }
}

/// Frogs and bugs at the given places along the x axis, frogs first, after one step.
Trial fed(std::string_view eat, const Numbers& frogs, const Numbers& bugs, const std::string& line = plane) {
  std::vector<Placed> agents;
  for (const double x : frogs) agents.push_back({inside(line, {x, 0}), Vec{1, 0}});
  for (const double x : bugs) agents.push_back({.at = inside(line, {x, 0}), .species = "bug"});
  Trial trial(fmt::format(R"({}[species.frog]
    move.speed = 0
    vars.food = 1
    states = {{ hungry = {{}}, full = {{}} }}
    eat = {}
    [species.bug]
    vars.food = 10)",
                          line, eat),
              agents);
  trial.step();
  return trial;
}

TEST(Eat, TheNearerOfTwoGetsTheOnlyPrey) {
  for (const std::string& line : every_world()) {
    EXPECT_EQ(fed("{ of = 'bug', radius = 3 }", {2, -1}, {0}, line).events(), Lines{"1 ate 2"}) << line;
    EXPECT_EQ(fed("{ of = 'bug', radius = 3 }", {1, -1}, {0}, line).events(), Lines{"0 ate 2"}) << line;
  }
}

TEST(Eat, ADisplacedEaterClaimsItsNextAndMayDisplaceAnother) {
  // Frog 0 loses bug 3 to frog 1 and takes bug 4 from frog 2, who is left with bug 5.
  EXPECT_EQ(fed("{ of = 'bug', radius = 5 }", {2, -1, 9}, {0, 5, 14}).events(),
            (Lines{"0 ate 4", "1 ate 3", "2 ate 5"}));
}

TEST(Eat, ChoosesByPickConeAndWhere) {
  const Numbers bugs{3, -1, 2, 9};
  EXPECT_EQ(fed("{ of = 'bug', radius = 3 }", {0}, bugs).events(), Lines{"0 ate 2"});
  EXPECT_EQ(fed("{ of = 'bug', radius = 3, pick = 'first' }", {0}, bugs).events(), Lines{"0 ate 1"});
  EXPECT_EQ(fed("{ of = 'bug', radius = 3, view_degrees = 90 }", {0}, bugs).events(), Lines{"0 ate 3"});
  EXPECT_EQ(fed("{ of = 'bug', radius = 10, where = 'distance > 4' }", {0}, bugs).events(), Lines{"0 ate 4"});
  EXPECT_EQ(fed("{ of = 'bug', radius = 0.5 }", {0}, bugs).events(), Lines{});
}

TEST(Eat, OnlyThoseThatPassInAndIf) {
  EXPECT_EQ(fed("{ of = 'bug', radius = 3, in = 'full' }", {0}, {1}).events(), Lines{});
  EXPECT_EQ(fed("{ of = 'bug', radius = 3, in = 'hungry', if = 'id == 1' }", {0, 3}, {1}).events(), Lines{"1 ate 2"});
}

TEST(Eat, DietsAreInOrderOfPreference) {
  const char* const diets = "[{ of = 'bug', radius = 9, where = 'other.id == 3' }, { of = 'bug', radius = 9 }]";
  EXPECT_EQ(fed(diets, {0, 20}, {1, 5}).events(), Lines{"0 ate 3"});
  EXPECT_EQ(fed(diets, {0, 6}, {1, 5}).events(), (Lines{"0 ate 2", "1 ate 3"}));
}

TEST(Eat, AMealSetsBothSidesAtOnce) {
  const Trial trial =
      fed("{ of = 'bug', radius = 3, kill = false, set.food = 'food + other.food', set_other.food = 'food - distance', "
          "goto = 'full', say = 'bug {other.id}' }",
          {0}, {2});
  EXPECT_EQ(trial.number(0, "food"), 11);
  EXPECT_EQ(trial.number(1, "food"), -1);
  EXPECT_EQ(trial.events(), (Lines{"0 ate 1", "0 state hungry>full", "0 said bug 1"}));
}

TEST(Eat, AFailedAttackIsTheOnlyAttemptOnBothSides) {
  const Trial trial = fed("{ of = 'bug', radius = 3, chance = 'id', set.food = 5 }", {0, 4}, {1, -2});
  EXPECT_EQ(trial.events(), Lines{"0 missed 2"});
  EXPECT_EQ(trial.number(0, "food"), 1);
  EXPECT_EQ(trial.run().count(1), 2U);
}

TEST(Eat, SucceedsAtItsChance) {
  Numbers places;
  for (int i = 0; i < 2000; ++i) places.push_back(10 * i);
  EXPECT_NEAR(fed("{ of = 'bug', radius = 1, chance = 0.3 }", places, places).run().count(1), 1400, 80);
}

TEST(Eat, AnEatenEaterStillEatsButOfAPairOnlyTheLowerId) {
  EXPECT_EQ(fed("{ of = 'frog', radius = 3, view_degrees = 90 }", {0, 2, 4}, {}).events(),
            (Lines{"0 ate 1", "1 ate 2"}));
  EXPECT_EQ(fed("{ of = 'frog', radius = 3 }", {2, 0}, {}).events(), Lines{"0 ate 1"});
  EXPECT_EQ(fed("{ of = 'frog', radius = 3, kill = false }", {2, 0}, {}).events(), (Lines{"0 ate 1", "1 ate 0"}));
  EXPECT_EQ(fed("{ of = 'frog', radius = 3, chance = 'id' }", {2, 0}, {}).events(), (Lines{"0 missed 1", "1 ate 0"}));
}

TEST(Eat, TakesPositionsAndSensesAfterTheMove) {
  Trial trial(plane + R"(
    [species.frog]
    vars.company = 0
    sense.s = { of = 'bug', radius = 3 }
    eat = { of = 'bug', radius = 1, if = 'count(s) > 1', set.company = 'count(s)' }
    [species.bug])",
              {{{0, 0}, Vec{10, 0}},
               {.at{0, 0}, .species = "bug"},
               {.at{20, 0}, .velocity = Vec{-10, 0}, .species = "bug"},
               {.at{12, 0}, .species = "bug"}});
  EXPECT_EQ(trial.step().events(), Lines{"0 ate 2"});
  EXPECT_EQ(trial.number(0, "company"), 2);
}

TEST(Eat, NoPatchOfGrassFeedsTwoSheepInOneStep) {
  for (const std::string& line : every_world()) {
    Trial trial(line + R"(
      [species.sheep]
      count = 300
      vars.meals = 0
      eat = { of = 'grass', radius = 200, kill = false, set.meals = 'meals + 1', set_other.bites = 'other.bites + 1' }
      [species.grass]
      count = 280
      vars.bites = 0)");
    EXPECT_EQ(trial.step().numbers("bites", 1), Numbers(280, 1)) << line;
    EXPECT_EQ(std::ranges::count(trial.numbers("meals"), 1), 280) << line;
  }
}

const std::string traders = R"toml(
  measures = { money = "sum(p, wealth)", gifts = "sum(p, given)" }
  [species.p]
  vars = { wealth = 1, given = 0 }
  eat = { radius = 9, kill = false, set = { wealth = "wealth - 1", given = "given + 1" }, set_other.wealth = "other.wealth + 1" }
)toml";

TEST(Eat, OfTwoMealsThatWouldSetOneVariableOneHappensAndNoIdIsFavoured) {
  Trial trial(traders + "count = 2\nstart.position = 'center'");
  for (int step = 1; step <= 400; ++step) {
    ASSERT_EQ(trial.step().events().size(), 1);
    ASSERT_EQ(trial.measure("money"), 2.0);
  }
  // Four standard deviations of 400 tosses of a coin.
  EXPECT_NEAR(trial.number(0, "given"), 200, 40);
}

TEST(Eat, TradeAlongChainsAndRingsKeepsTheMoney) {
  Trial trial(traders + "count = 300\nmove = { heading = 'wander(1)', speed = 5 }");
  for (int step = 1; step <= 20; ++step) ASSERT_EQ(trial.step().measure("money"), 300.0);
  EXPECT_GT(trial.measure("gifts").number(), 20 * 300 / 4);
}

TEST(Eat, MealsThatSetDifferentVariablesOrKillBothHappen) {
  const std::string pair = "[species.p]\ncount = 2\nstart.position = 'center'\nvars = { a = 0, b = 0 }\n";
  Trial apart(pair + "eat = { kill = false, set.a = 1, set_other.b = 2 }");
  EXPECT_EQ(apart.step().events(), (Lines{"0 ate 1", "1 ate 0"}));
  Trial killing(pair + "eat = [{ if = 'id == 0', set_other.a = 1 }, { kill = false, set.a = 2 }]");
  EXPECT_EQ(killing.step().events(), (Lines{"0 ate 1", "1 ate 0"}));
}

TEST(At, ACountIsCheckedOnlyWhenItsEntryActs) {
  EXPECT_EQ(
      Trial("at = [{ step = 10, add = { species = 'a', count = '50 - step' } }]\n[species.a]").step(100).run().count(),
      40);
  const std::string planned =
      "parameters.n = -1\nat = [{ step = 1, set.n = 4 }, { step = 2, add = { species = 'a', count = 'n' } }, "
      "{ step = 3, set.n = -1 }]\n[species.a]";
  EXPECT_EQ(Trial(planned).step(9).run().count(), 4);
  EXPECT_TRUE(contains(failure_of("at = [{ step = 10, add = { species = 'a', count = '5 - step' } }]\n[species.a]"),
                       "in step 11"));
  EXPECT_TRUE(
      contains(refusal_of("at = [{ step = 10, add = { species = 'a', count = -1 } }]\n[species.a]"), "zero or more"));
}

}  // namespace
}  // namespace covey::test
