#include <fmt/format.h>

#include <cmath>

#include "trial.h"

namespace covey::test {
namespace {

/// One agent at the origin after one step of half a unit of time.
Trial moved(std::string_view keys, Vec velocity, const std::string& line = plane) {
  Trial trial(fmt::format("{}run.dt = 0.5\n[species.a]\nmove = {{ {} }}", line, keys), {{{}, velocity}});
  trial.step();
  return trial;
}

TEST(Move, HeadingAndSpeedAreEachKeptIfAbsent) {
  EXPECT_EQ(moved("", {2, 0}).position(0), (Vec{1, 0}));
  EXPECT_EQ(moved("heading = [0, 9]", {2, 0}).position(0), (Vec{0, 1}));
  EXPECT_EQ(moved("speed = 6", {2, 0}).position(0), (Vec{3, 0}));
  EXPECT_EQ(moved("heading = [0, 0, -1], speed = 6", {2, 0}, space).position(0), (Vec{0, 0, -3}));
}

TEST(Move, VelocityGivesHeadingAndSpeed) {
  const Trial trial = moved("velocity = [3, 4]", {2, 0});
  EXPECT_TRUE(near(trial.position(0), {1.5, 2}));
  EXPECT_TRUE(near(trial.heading(0), {0.6, 0.8}));
  EXPECT_EQ(trial.speed(0), 5);
}

TEST(Move, AccelerationChangesVelocityBeforePosition) {
  const Trial trial = moved("acceleration = [0, 0, 8]", {3, 0}, space);
  EXPECT_TRUE(near(trial.velocity(0), {3, 0, 4}));
  EXPECT_TRUE(near(trial.position(0), {1.5, 0, 2}));
}

TEST(Move, AZeroVectorKeepsTheHeading) {
  EXPECT_EQ(moved("heading = [0, 0]", {0, 2}).velocity(0), (Vec{0, 2}));
  for (const char* keys : {"velocity = [0, 0]", "acceleration = [0, -4]", "speed = 0"}) {
    const Trial trial = moved(keys, {0, 2});
    EXPECT_EQ(trial.heading(0), (Vec{0, 1})) << keys;
    EXPECT_EQ(trial.speed(0), 0) << keys;
  }
}

TEST(Move, ATinyOrHugeVectorStillGivesAUnitHeading) {
  EXPECT_TRUE(near(moved("heading = [3e-200, 4e-200]", {2, 0}).heading(0), {0.6, 0.8}));
  EXPECT_TRUE(near(moved("heading = [3e200, 4e200]", {2, 0}).heading(0), {0.6, 0.8}));
}

TEST(Move, TurnsAreLimitedPerUnitOfTimeInEveryForm) {
  for (const char* form : {"heading = [0, -1]", "velocity = [0, -2]", "acceleration = [-4, -4]"}) {
    EXPECT_TRUE(near(moved(fmt::format("{}, max_turn_degrees = 60", form), {2, 0}).velocity(0), 2 * bearing(-30)));
    EXPECT_TRUE(near(moved(fmt::format("{}, max_turn_degrees = 200", form), {2, 0}).velocity(0), {0, -2}));
  }
  EXPECT_TRUE(
      near(moved("heading = [0, 0, 1], max_turn_degrees = 60", {0, 2}, space).heading(0), {0, std::sqrt(0.75), 0.5}));
  EXPECT_TRUE(near(moved("heading = [0, 1], max_turn_degrees = 0", {2, 0}).heading(0), {1, 0}));
  EXPECT_TRUE(near(moved("heading = [-1, 1], max_turn_degrees = 700", {2, 0}).heading(0), bearing(135)));
}

TEST(Move, AnExactReversalTurnsAnticlockwise) {
  const char* const reverse = "heading = '-heading', max_turn_degrees = 180";
  EXPECT_TRUE(near(moved(reverse, {1, 0}).heading(0), {0, 1}));
  EXPECT_TRUE(near(moved(reverse, {3, 4}).heading(0), {-0.8, 0.6}));
  EXPECT_TRUE(near(moved(reverse, {0, 1}, space).heading(0), {-1, 0}));
  EXPECT_TRUE(near(moved(reverse, {0, 0, 1}, space).heading(0), {0, -1, 0}));
  EXPECT_TRUE(near(moved(reverse, {0, 0, -1}, space).heading(0), {0, 1, 0}));
}

TEST(Move, TheChangeOfSpeedIsLimitedBeforeTheSpeedItself) {
  EXPECT_EQ(moved("speed = 100, max_speed_change = 4", {5, 0}).speed(0), 7);
  EXPECT_EQ(moved("speed = 0, max_speed_change = 4", {5, 0}).speed(0), 3);
  EXPECT_EQ(moved("speed = 100, max_speed_change = 4, max_speed = 1", {5, 0}).speed(0), 1);
  EXPECT_EQ(moved("speed = 0, max_speed_change = 4, min_speed = 20", {5, 0}).speed(0), 20);
  EXPECT_EQ(moved("max_speed = 2", {5, 0}).speed(0), 2);
  EXPECT_EQ(moved("speed = 'speed - 8'", {5, 0}).speed(0), 0);
}

TEST(Move, DriftChangesNeitherHeadingNorSpeed) {
  const Trial trial = moved("drift = [0, 10], max_speed = 2", {2, 0});
  EXPECT_EQ(trial.position(0), (Vec{1, 5}));
  EXPECT_EQ(trial.velocity(0), (Vec{2, 0}));
}

TEST(Move, AStateWithAnotherFormKeepsOnlyTheLimits) {
  Trial trial(plane + R"(
    [species.a]
    move = { heading = [0, 1], speed = 9, max_speed = 4 }
    states.plain = {}
    states.slow = { speed = 1 }
    states.thrown = { velocity = [-8, 0] }
    states.inner = { group = 'middle' }
    states.middle = { group = 'outer', speed = 2 }
    states.outer = { heading = [0, -1], speed = 3 })",
              {{.state = "plain"}, {.state = "slow"}, {.state = "thrown"}, {.state = "inner"}});
  EXPECT_EQ(trial.step().run().positions(0), (std::vector<Vec>{{0, 4}, {0, 1}, {-4, 0}, {0, -2}}));
}

TEST(Move, WhatIsNotFiniteStopsTheRunAndIsNamed) {
  for (const std::string key : {"speed", "heading", "velocity", "acceleration", "drift"}) {
    for (const char* bad : {"1 / (3 - id - step)", "sqrt(2.5 - id - step)"}) {
      const std::string message = failure_of(fmt::format("{}[species.a]\ncount = 3\nmove.{} = '{}{}'", plane, key, bad,
                                                         key == "speed" ? "" : " * [1, 1]"));
      EXPECT_TRUE(contains(message, "move." + key));
      EXPECT_TRUE(contains(message, "step 2"));
      EXPECT_TRUE(contains(message, "a 2") || contains(message, "agent 2")) << message;
    }
  }
}

TEST(Move, APositionNeverOverflows) {
  EXPECT_TRUE(contains(
      failure_of(plane + "[species.a]\ncount = 2\nsense.s.radius = 1\nmove.speed = '1e308 - count(s)'"), "step"));
}

TEST(Move, AgeHomeAndDisplacementFollowTheAgent) {
  Trial trial(world("rectangle", "10", "wrap") + R"(
    run.dt = 0.5
    [species.a]
    vars = { lived = 0, origin = [0, 0], gone = [0, 0] }
    when = [{ set = { lived = 'age', origin = 'home', gone = 'displacement' } }])",
              {{{1, 2}, Vec{-8, 0}}});
  EXPECT_EQ(trial.step(8).number(0, "lived"), 3.5);
  EXPECT_EQ(trial.vector(0, "origin"), (Vec{1, 2}));
  EXPECT_EQ(trial.vector(0, "gone"), (Vec{-28, 0}));
}

TEST(Turns, EachSeesWhatTheEarlierOnesDid) {
  const auto seen = [](std::string_view turns) {
    Trial trial(fmt::format(R"({}{}
      [species.a]
      move.velocity = [1, 0]
      [species.b]
      vars.seen = 0
      sense.s.of = 'a'
      when = [{{ set.seen = 'nearest(s).position.x' }}]
      [species.c])",
                            plane, turns),
                {{.at{5, 0}}, {.species = "b"}});
    return trial.step().number(1, "seen");
  };
  EXPECT_EQ(seen(""), 5);
  EXPECT_EQ(seen("run.turns = ['a', 'b', 'c']"), 6);
  EXPECT_EQ(seen("run.turns = ['b', ['c', 'a']]"), 5);
  EXPECT_EQ(seen("run.turns = ['c', ['a', 'b']]"), 5);
}

TEST(Move, FrictionLeavesEachHeadingAsItWas) {
  for (const std::string& line : every_world()) {
    Trial trial(
        line +
        "[species.a]\ncount = 9\nstart = { position = 'center', speed = 1 }\nmove.acceleration = '-0.5 * velocity'");
    const Numbers before = trial.numbers("heading");
    const Numbers after = trial.step(1200).numbers("heading");
    for (std::size_t index = 0; index < before.size(); ++index) EXPECT_NEAR(after[index], before[index], 1e-12);
    EXPECT_EQ(trial.numbers("speed"), Numbers(9, 0));
    EXPECT_EQ(Simulation::restore(trial.run().save()).state_hash(), trial.run().state_hash());
  }
}

TEST(Move, AHeadingHasLengthOneHoweverShortOrLongItsVector) {
  for (const double size : {5e-324, 1e-310, 3e-308, 1e-161, 1e140}) {
    const std::string way = fmt::format("[{0}, {0}]", size);
    Trial trial(plane + fmt::format("[species.a]\nstart.heading = {0}\nmove.heading = {0}", way),
                {{{0, 0}}, {{0, 0}, Vec{size, size}}});
    for (const Id id : {0, 1}) EXPECT_NEAR(length(trial.heading(id)), 1, 1e-15) << size;
    EXPECT_NEAR(length(trial.step().heading(0)), 1, 1e-15) << size;
    EXPECT_NEAR(length(unit(Vec{size, size})), 1, 1e-15) << size;
  }
  EXPECT_TRUE(contains(failure_of("species.a = { count = 1, move.heading = [1.7e308, 1.7e308] }"), "1e308"));
}

}  // namespace
}  // namespace covey::test
