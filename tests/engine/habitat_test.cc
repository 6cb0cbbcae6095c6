#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "trial.h"

namespace covey::test {
namespace {

Trial flown(const std::string& habitat, Vec from, Vec velocity) {
  Trial trial(habitat + "\n[species.a]", {{from, velocity}});
  trial.step();
  return trial;
}

void expect_flight(const std::string& habitat, Vec from, Vec velocity, Vec to, Vec velocity_after) {
  const Trial trial = flown(habitat, from, velocity);
  EXPECT_TRUE(near(trial.position(0), to, 1e-7)) << habitat;
  EXPECT_TRUE(near(trial.velocity(0), velocity_after, 1e-7)) << habitat;
}

std::string with_obstacle(const std::string& line, std::string_view obstacle) {
  return fmt::format("{}world.obstacles = [{{ {} }}]\n", line, obstacle);
}

TEST(Edges, WrapAtAnySpeed) {
  const std::string small = world("rectangle", "[12, 10]", "wrap");
  expect_flight(small, {11, 9}, {3, 1}, {2, 0}, {3, 1});
  expect_flight(small, {11, 9}, {-1201, 0}, {10, 9}, {-1201, 0});
  expect_flight(world("box", "[12, 10, 4]", "wrap"), {1, 1, 3}, {0, 0, 10}, {1, 1, 1}, {0, 0, 10});
}

TEST(Edges, ATinyStepBackFromZeroStaysInside) {
  for (int axis = 0; axis < 3; ++axis) {
    Vec velocity;
    velocity[axis] = -1e-17;
    const double end = flown(world("box", "12", "wrap"), {}, velocity).position(0)[axis];
    EXPECT_TRUE(end >= 0 && end < 12) << end;
  }
  EXPECT_LT(flown(world("rectangle", "[12, 10]", "wrap"), {}, {-1e-17, 0}).position(0).x, 12);
}

TEST(Edges, ReflectAlongTheWholePath) {
  for (const char* shape : {"rectangle", "circle"})
    expect_flight(world(shape, "10"), {5, 5}, {27, 0}, {8, 5}, {-27, 0});
  for (const char* shape : {"box", "sphere"}) {
    expect_flight(world(shape, "10"), {5, 5, 5}, {0, 0, 27}, {5, 5, 8}, {0, 0, -27});
  }
  expect_flight(world("rectangle", "10"), {5, 5}, {7, 7}, {8, 8}, {-7, -7});
  expect_flight(world("rectangle", "10"), {5, 5}, {2000002, 0}, {7, 5}, {2000002, 0});
}

TEST(Edges, ARoundOneIsAMirror) {
  // The path meets the circle at (9, 8), where the normal is (0.8, 0.6).
  expect_flight(world("circle", "10"), {5, 8}, {5, 0}, {9 - 0.28, 8 - 0.96}, 5 * Vec{-0.28, -0.96});
}

TEST(Edges, AMoveAmongCurvesEndsAtItsThousandthBounce) {
  const Trial trial = flown(world("circle", "10"), {5, 5}, {1e12, 0});
  EXPECT_TRUE(near(trial.position(0), {0, 5}, 1e-6));
  EXPECT_EQ(trial.speed(0), 1e12);
}

TEST(Edges, EscapeTakesTheAgentOutOfTheWorld) {
  for (const char* shape : {"rectangle", "circle", "box", "sphere"}) {
    const std::string line = world(shape, "100", "escape");
    Trial trial(line + "[species.a]", {{inside(line), Vec{49, 0}}, {inside(line), Vec{0, -51}}});
    EXPECT_EQ(trial.step().events(), Lines{"1 escaped"}) << shape;
    EXPECT_EQ(trial.run().ids(0), Ids{0}) << shape;
  }
}

TEST(Edges, AStoredPositionIsAlwaysInside) {
  for (const std::string& line : every_world()) {
    Trial trial(line + R"(
      [species.a]
      count = 300
      move = { heading = 'wander(0.5)', speed = '10 ** uniform(-3, 3)', drift = 'random_direction()' })");
    for (int step = 0; step < 10; ++step) {
      for (const Vec position : trial.step().run().positions(0)) ASSERT_TRUE(trial.run().is_free(position)) << line;
    }
  }
}

TEST(Edges, AStartOrBirthOutsideIsWrappedOrAnError) {
  const std::string starts = "[species.a]\ncount = 1\nstart.position = [103, -1]";
  const std::string spawns = "[species.a]\ncount = 1\nwhen = [{ spawn.position = [103, -1] }]";
  EXPECT_EQ(Trial(world("rectangle", "100", "wrap") + starts).position(0), (Vec{3, 99}));
  EXPECT_EQ(Trial(world("rectangle", "100", "wrap") + spawns).step().position(1), (Vec{3, 99}));
  for (const std::string& line : {world("rectangle"), world("circle"), world("rectangle", "100", "escape")}) {
    EXPECT_TRUE(contains(refusal_of(line + starts), "outside"));
    EXPECT_TRUE(contains(failure_of(line + spawns), "outside"));
  }
}

TEST(Shapes, AnywhereFillsEachOneEvenly) {
  for (const std::string& line : every_world()) {
    const Trial trial(line + R"(
      [measures]
      middle = 'mean(a, position)'
      inner = 'mean(a, length(position - center) < 25)'
      farthest = 'highest(a, abs(position.x - center.x))'
      [species.a]
      count = 8000)");
    const Geometry& geometry = trial.run().geometry();
    const bool round = geometry.shape == Shape::circle || geometry.shape == Shape::sphere;
    const double share = geometry.dimensions() == 2 ? (round ? 0.25 : pi / 16) : (round ? 0.125 : pi / 48);
    EXPECT_TRUE(near(trial.measure("middle").vector, geometry.bounded() ? inside(line) : Vec{}, 1.5)) << line;
    EXPECT_NEAR(trial.measure("inner").number(), share, 0.02) << line;
    EXPECT_NEAR(trial.measure("farthest").number(), 49, 1) << line;
  }
}

TEST(Obstacles, EachKindIsAMirrorAtAnySpeed) {
  for (const double speed : {15.0, 1e4}) {
    for (const char* obstacle :
         {"wall = [[10, -1], [10, 1]]", "box = { from = [10, -1], to = [10.000001, 1] }",
          "polygon = [[10, -1], [10.000001, 0], [10, 1]]", "polygon = [[10, 1], [11, 0], [10, -1]]",
          "ball = { center = [10.001, 0], radius = 0.001 }"}) {
      expect_flight(with_obstacle(plane, obstacle), {}, {speed, 0}, {20 - speed, 0}, {-speed, 0});
    }
    for (const char* obstacle :
         {"box = { from = [-1, -1, 10], to = [1, 1, 10.000001] }", "ball = { center = [0, 0, 12], radius = 2 }"}) {
      expect_flight(with_obstacle(space, obstacle), {}, {0, 0, speed}, {0, 0, 20 - speed}, {0, 0, -speed});
    }
  }
  expect_flight(with_obstacle(plane, "wall = [[0, -5], [10, 5]]"), {}, {8, 0}, {5, 3}, {0, 8});
  expect_flight(with_obstacle(plane, "wall = [[5, 1], [5, 9]]"), {}, {8, 0}, {8, 0}, {8, 0});
}

TEST(Obstacles, ActBeyondAWrappedEdgeAndBeforeAnOpenOne) {
  const char* const wall = "wall = [[2, 0], [2, 10]]";
  expect_flight(with_obstacle(world("rectangle", "10", "wrap"), wall), {9, 5}, {7, 0}, {8, 5}, {-7, 0});
  expect_flight(with_obstacle(world("rectangle", "10", "escape"), wall), {4, 5}, {-7, 0}, {7, 5}, {7, 0});
}

TEST(Obstacles, NothingSlipsThroughACornerOrFromRestingOnAWall) {
  const std::string pen = with_obstacle(plane, "wall = [[0, 0], [10, 0], [10, 10], [0, 10], [0, 0]]");
  std::vector<Placed> agents;
  for (const Vec velocity : {Vec{5, 5}, Vec{-5, 5}, Vec{5, 0}, Vec{0, -2.5}, Vec{15, 15}, Vec{-7, -7}, Vec{10, 5}}) {
    agents.push_back({{5, 5}, velocity});
  }
  Trial trial(pen + "[species.a]", agents);
  for (int step = 0; step < 30; ++step) {
    for (const Vec at : trial.step().run().positions(0)) {
      ASSERT_TRUE(at.x >= 0 && at.x <= 10 && at.y >= 0 && at.y <= 10) << at << " at step " << step;
    }
  }
}

TEST(Obstacles, NothingStartsInOrEntersOne) {
  const std::string movers = "[species.a]\ncount = 500\nmove = { heading = 'wander(1)', speed = 'uniform(0, 150)' }";
  for (const char* edges : {"reflect", "wrap"}) {
    Trial flat(
        with_obstacle(world("rectangle", "100", edges),
                      "polygon = [[20, 20], [80, 20], [80, 80], [60, 80], [60, 40], [40, 40], [40, 80], [20, 80]]") +
        movers);
    Trial solid(with_obstacle(world("box", "100", edges), "ball = { center = [50, 50, 50], radius = 45 }") + movers);
    int in_the_notch = 0;
    for (int step = 0; step < 20; ++step, flat.step(), solid.step()) {
      for (const Vec at : flat.run().positions(0)) {
        const bool in_outline = std::max(std::abs(at.x - 50), std::abs(at.y - 50)) < 30;
        ASSERT_TRUE(!in_outline || (std::abs(at.x - 50) <= 10 && at.y >= 40)) << at;
        in_the_notch += in_outline ? 1 : 0;
      }
      for (const Vec at : solid.run().positions(0)) ASSERT_GE(length(at - Vec{50, 50, 50}), 45);
    }
    EXPECT_GT(in_the_notch, 500);
  }
  EXPECT_TRUE(contains(refusal_of(with_obstacle(plane, "ball = { center = [0, 0], radius = 1 }") +
                                  "[species.a]\ncount = 1\nstart.position = [0, 0]"),
                       "obstacle"));
}

TEST(Obstacles, OnlyAnOpaqueOneBlocksSightAndReach) {
  const std::vector<std::pair<std::string, std::string>> habitats{
      {plane, "wall = [[2, -1], [2, 1]]"},
      {plane, "polygon = [[2, -1], [3, 0], [2, 1]]"},
      {plane, "ball = { center = [2, 0], radius = 1 }"},
      {space, "ball = { center = [2, 0, 0], radius = 1 }"},
      {space, "box = { from = [1, -1, -1], to = [2, 1, 1] }"},
      {world("rectangle", "20", "wrap"), "wall = [[2, 0], [2, 1]]"}};
  for (const auto& [line, obstacle] : habitats) {
    for (const bool opaque : {false, true}) {
      Trial trial(with_obstacle(line, fmt::format("{}, opaque = {}", obstacle, opaque)) + R"(
        [species.a]
        vars = { seen = 0, closest = 'nobody' }
        sense = { all_in_range = { of = 'b', radius = 9 }, one = { of = 'b', nearest = 1 } }
        when = [{ set = { seen = 'count(all_in_range)', closest = 'nearest(one)' } }]
        eat = { of = 'b', radius = 9 }
        [species.b])",
                  {{{-1, 0.5}}, {.at{4, 0.5}, .species = "b"}, {.at{-8, 0.5}, .species = "b"}});
      EXPECT_EQ(trial.step().events(), Lines{opaque ? "0 ate 2" : "0 ate 1"}) << obstacle;
      EXPECT_EQ(trial.number(0, "seen"), opaque ? 1 : 2) << obstacle;
      EXPECT_EQ(trial.number(0, "closest"), opaque ? 2 : 1) << obstacle;
    }
  }
}

TEST(Obstacles, MayFollowAParameter) {
  const std::string habitat = with_obstacle("parameters.gate = 10\n" + plane, "wall = [['gate', -1], '[gate, 1]']");
  expect_flight(habitat, {}, {12, 0}, {8, 0}, {-12, 0});
}

TEST(Obstacles, AnywhereKeepsOutOfThemInWorldFormulasAndParameters) {
  const std::string rock = "world.obstacles = [{ ball = { center = [50, 50], radius = 55 } }]\n";
  const Scenario scenario = Scenario::from_text(rock + R"toml(
    parameters = { goal = "anywhere()", moved = [1, 1] }
    measures.spot = "anywhere()"
    at = [{ step = 0, every = 1, set.moved = "anywhere()" }]
    species.a = { count = 300, vars.seen = "center", when = [{ set.seen = "goal" }] })toml");
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Simulation run(scenario, {.seed = seed});
    run.step();
    const Vec goal = run.parameters()[0].value.vector;
    for (const Vec point : {goal, run.parameters()[1].value.vector, run.measures()[0].value.vector})
      EXPECT_GE(length(point - Vec{50, 50}), 55);
    EXPECT_EQ(run.read(0, "seen").back(), goal.y);
  }
}

TEST(Obstacles, MayThemselvesStandAnywhere) {
  const Simulation run(
      Scenario::from_text("parameters.spot = 'anywhere()'\nworld.obstacles = [{ ball = { center = 'spot', radius = 30 "
                          "} }]\nspecies.a.count = 9"));
  EXPECT_EQ(run.geometry().obstacles[0].points[0], run.parameters()[0].value.vector);
}

TEST(Obstacles, ThatCoverAllStopOnlyAnAnywhereThatIsUsed) {
  const std::string covered =
      plane + "world.obstacles = [{ ball = { center = [0, 0], radius = 90 } }]\n[species.a]\ncount = 1\n";
  EXPECT_EQ(Trial(covered, {{{100, 0}}}).position(0), (Vec{100, 0}));
  EXPECT_TRUE(contains(refusal_of(covered), "anywhere() finds no place outside the obstacles"));
  const std::string late = covered + "start.position = [100, 0]\nmove.heading = 'anywhere() if step == 5 else heading'";
  EXPECT_TRUE(contains(failure_of(late), "in step 6, anywhere() finds no place"));
}

}  // namespace
}  // namespace covey::test
