#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "trial.h"

namespace covey::test {
namespace {

Probe steering(std::vector<Placed> agents, const std::string& line = plane) {
  return {line + "[species.a]\nsense.s = {}\nlet.it = 'nearest(s)'", std::move(agents)};
}

TEST(Steering, TheSocialRules) {
  for (const std::string& line : every_world()) {
    const Probe probe = steering({{.at = inside(line), .size = 1},
                                  {.at = inside(line, {3, 0}), .velocity = Vec{0, 9}, .size = 2},
                                  {.at = inside(line, {0, -4}), .velocity = Vec{-1, 0}}},
                                 line);
    EXPECT_EQ(probe.vector("cohesion(s)"), (Vec{1.5, -2}));
    EXPECT_EQ(probe.vector("evasion(s)"), (Vec{-1.5, 2}));
    EXPECT_EQ(probe.vector("pursuit(s)"), (Vec{3, 0}));
    EXPECT_TRUE(near(probe.vector("alignment(s)"), bearing(135)));
    EXPECT_TRUE(near(probe.vector("separation(s, 1)"), {-(1 - 3.0 / 4), 0}));
    EXPECT_TRUE(near(probe.vector("separation(s, 7)"), {-(1 - 3.0 / 10), 1 - 4.0 / 8}));
  }
}

TEST(Steering, EveryRuleIsZeroWithNothingToSteerBy) {
  for (const char* rule :
       {"cohesion(s)", "alignment(s)", "separation(s, 1)", "pursuit(s)", "evasion(s)", "seek(it)", "flee(it)",
        "arrive(it, 5)", "intercept(it, 2)", "keep_station(it, heading)", "avoid_ahead(9)"}) {
    for (const std::string& line : {plane, space}) EXPECT_EQ(steering({{}}, line).vector(rule), Vec{}) << rule;
  }
  EXPECT_EQ(steering({{}, {}}).vector("separation(s, 0)"), Vec{});
}

TEST(Steering, WanderTurnsTheHeadingByANormalAngle) {
  const Numbers angles = steering({5000, {{}, Vec{2, 0}}}).numbers("angle(wander(0.3))");
  EXPECT_NEAR(mean_of(angles), 0, 0.02);
  EXPECT_NEAR(deviation_of(angles), 0.3, 0.012);
}

TEST(Steering, SeekFleeAndArrive) {
  const Probe probe = steering({{{1, 1}}, {{98, 97}}}, world("rectangle", "100", "wrap"));
  EXPECT_TRUE(near(probe.vector("seek(it)"), {-0.6, -0.8}));
  EXPECT_TRUE(near(probe.vector("flee([1, 9])"), {0, -1}));
  EXPECT_TRUE(near(probe.vector("arrive(it, 2)"), {-0.6, -0.8}));
  EXPECT_TRUE(near(probe.vector("arrive(it, 10)"), {-0.3, -0.4}));
  Trial trial(space + "[species.a]\nmove.velocity = '2 * arrive([10, 20, 20], 6)'", {{}});
  EXPECT_TRUE(near(trial.step(100).position(0), {10, 20, 20}, 1e-9));
}

TEST(Steering, InterceptAimsWhereTheTargetWillBe) {
  // In 2 units of time the target flies 6, and a pursuer at speed 5 flies 10.
  EXPECT_TRUE(near(steering({{}, {{8, 0}, Vec{0, 3}}}).vector("intercept(it, 5)"), {8, 6}));
  EXPECT_TRUE(near(steering({{}, {{8, 0, 0}, Vec{0, 0, 3}}}, space).vector("intercept(it, 5)"), {8, 0, 6}));
  EXPECT_TRUE(near(steering({{}, {{8, 0}, Vec{-3, 0}}}).vector("intercept(it, 1)"), {2, 0}));
  EXPECT_TRUE(near(steering({{}, {{8, 0}, Vec{-2, 0}}}).vector("intercept(it, 2)"), {4, 0}));
  EXPECT_EQ(steering({{}, {{8, 0}, Vec{3, 0}}}).number("meeting_time(offset_to(it), it.velocity, 2)"), 4)
      << "where there is no meeting, the time to where the target is now";
}

TEST(Steering, KeepStationTurnsWithTheLeader) {
  EXPECT_TRUE(near(steering({{}, {{10, 0}, Vec{0, 5}}}).vector("keep_station(it, [-2, 1])"), {9, -2}));
  EXPECT_TRUE(near(steering({{}, {{10, 0}, Vec{0, 5}}}, space).vector("keep_station(it, [-2, 1, 3])"), {9, -2, 3}));
}

TEST(Steering, FollowPathLooksAlongItAndRoundALoop) {
  const Probe probe = steering({{{3, 1}}, {{9, -1}}, {{11, 9}}, {{1, 2}}});
  const std::vector<Vec> open = probe.ask("position + follow_path(4, [0, 0], [10, 0], [10, 10])", "center");
  EXPECT_TRUE(near(open[0], {7, 0}));
  EXPECT_TRUE(near(open[1], {10, 3}));
  EXPECT_TRUE(near(open[2], {10, 10}));
  EXPECT_TRUE(near(probe.vector("position + follow_path(4, [0, 0], [10, 0], [0, 10], [0, 0])", 3), {2, 0}));
}

TEST(Steering, AvoidAheadPushesSidewaysHarderAsTheSurfaceNears) {
  for (const std::string& line :
       {world("rectangle"), plane + "world.obstacles = [{ wall = [[100, 0], [100, 99]] }]\n"}) {
    const Probe probe = steering({{{97, 50}, Vec{3, 4}}, {{97, 50}, Vec{-3, 4}}}, line);
    EXPECT_NEAR(probe.number("clearance(20)"), 5, 1e-6);
    EXPECT_EQ(probe.number("clearance(20)", 1), 20);
    EXPECT_TRUE(near(probe.vector("surface_ahead(20)"), {-1, 0}));
    EXPECT_TRUE(near(probe.vector("avoid_ahead(20)"), 0.75 * Vec{-0.8, 0.6}, 1e-6));
    EXPECT_EQ(probe.vector("avoid_ahead(4)"), Vec{});
  }
}

TEST(Steering, AvoidAheadKeepsAgentsFromEverBouncing) {
  for (const char* shape : {"circle", "sphere"}) {
    Trial trial(world(shape) + R"(
      [species.a]
      count = 50
      start = { position = 'around(center, 20)', speed = 1 }
      move = { heading = 'heading + 2 * avoid_ahead(20)', max_turn_degrees = 20 })");
    for (int step = 0; step < 200; ++step) {
      const std::vector<Vec> before = trial.run().positions(0);
      const std::vector<Vec> after = trial.step().run().positions(0);
      for (std::size_t i = 0; i < after.size(); ++i) ASSERT_NEAR(length(after[i] - before[i]), 1, 1e-9) << shape;
    }
  }
}

TEST(Steering, WaypointKeepsToTheEndsOfAPathAndGoesRoundALoop) {
  const Probe probe = steering({{{0, 0}}, {{0, 0}}, {{0, 0}}, {{0, 0}}, {{0, 0}}});
  EXPECT_EQ(probe.ask("waypoint(id - 0.5, [1, 0], [2, 0], [3, 0])", "center"),
            (std::vector<Vec>{{1}, {1}, {2}, {3}, {3}}));
  EXPECT_EQ(probe.ask("waypoint(id - 1, [1, 0], [2, 0], [3, 0], [1, 0])", "center"),
            (std::vector<Vec>{{3}, {1}, {2}, {3}, {1}}));
}

TEST(Steering, WaypointsAreTakenInOrderWhereAPathCrossesItselfOrTurnsBack) {
  for (const auto& [points, steps, end] : {std::tuple{"[0,0], [20,0], [20,10], [10,10], [10,-10]", 120, Vec{10, -10}},
                                           std::tuple{"[0,0], [20,0], [5,0]", 70, Vec{5, 0}}}) {
    Trial trial(plane + "[species.v]\nvars.next = 0\nlet.goal = 'waypoint(next, " + points + R"toml()'
                when = [{ if = "distance_to(goal) < 0.1", set.next = "next + 1" }]
                move.velocity = "limit(offset_to(goal), 0.5)")toml",
                {{{0, 0}}});
    EXPECT_TRUE(near(trial.step(40).position(0), {20, 0}));
    EXPECT_TRUE(near(trial.step(steps - 40).position(0), end));
    EXPECT_TRUE(near(trial.step(50).position(0), end));
  }
}

}  // namespace
}  // namespace covey::test
