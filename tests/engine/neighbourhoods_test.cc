#include "trial.h"

// Senses with `voronoi`, `visible` or walls. Their geometry has tests of its own, in tests/space.
namespace covey::test {
namespace {

TEST(VoronoiSense, HasAMeanOfExactlySixOnATorus) {
  Trial trial(world("rectangle", "20", "wrap") + R"t(measures.sides = "sum(a, count(around))"
species.a = { count = 300, start.speed = 1, sense.around = { voronoi = true } })t");
  EXPECT_EQ(trial.measure("sides").number(), 6 * 300);
  EXPECT_EQ(trial.step().measure("sides").number(), 6 * 300);
}

TEST(VoronoiSense, GivesFourOnASquareLatticeAndSharesACellAmongTwins) {
  const Trial trial(world("rectangle", "0.5", "wrap") + R"t([species.a]
count = 26
start.position = "0.1 * [id % 5, id // 5 % 5]"
sense = { around = { voronoi = true }, two = { voronoi = true, nearest = 2, self = true, where = "other.id != 7" } })t");
  EXPECT_EQ(trial.run().inspect(12)->senses[0].neighbours, Ids({7, 11, 13, 17}));
  EXPECT_EQ(trial.run().inspect(0)->senses[0].neighbours, Ids({1, 4, 5, 20, 25}));
  EXPECT_EQ(trial.run().inspect(1)->senses[0].neighbours, Ids({0, 2, 6, 21, 25}));
  EXPECT_EQ(trial.run().inspect(0)->senses[1].neighbours, Ids({0, 25}));
}

TEST(VisibleSense, ABodyHidesWhoeverIsBehindItEvenIfItIsNotWanted) {
  const Trial trial(plane + R"t([species.a]
sense = { seen = { visible = true }, small = { visible = true, where = "other.size < 1" }, close = { visible = true, radius = 6 } })t",
                    {{.at{0, 0}}, {.at{5, 0}, .size = 1}, {.at{10, 1}}, {.at{10, 3}}, {.at{0, 4}}, {.at{0, 8}}});
  const Inspection found = *trial.run().inspect(0);
  EXPECT_EQ(found.senses[0].neighbours, Ids({1, 3, 4, 5}));
  EXPECT_EQ(found.senses[1].neighbours, Ids({3, 4, 5}));
  EXPECT_EQ(found.senses[2].neighbours, Ids({1, 4}));
  EXPECT_EQ(found.sense_details[0].kind, "visible");
}

TEST(VisibleSense, IsRefusedInRandomOrder) {
  EXPECT_TRUE(contains(refusal_of("species.a = { order = \"random\", sense.s = { visible = true } }"), "act together"));
}

TEST(WallSense, EachWallIsAStillNeighbourAtItsNearestPoint) {
  const Probe probe{R"t(world = { size = 20, obstacles = [{ wall = [[4, 10], [4, 4], [10, 4]], opaque = true }] }
[species.a]
vars.mass = 5
sense = { near = { of = ["a", "walls"], radius = 2.5 }, closest = { of = "walls", nearest = 1 } }
)t",
                    {{.at{3, 3}}, {.at{1, 3}, .velocity = Vec{0, 0}, .size = 0.5}, {.at{5, 6}}}};
  // The first has the corner once and the second agent; the second has an edge; the third has both segments.
  EXPECT_EQ(probe.numbers("count(near)"), Numbers({2, 2, 2}));
  EXPECT_EQ(probe.vector("sum(near, offset)", 0), (Vec{1 - 2, 1}));
  EXPECT_EQ(probe.vector("sum(near, other.position)", 2), (Vec{4 + 5, 6 + 4}));
  EXPECT_EQ(probe.numbers("sum(near, other.size + other.mass + other.speed)"), Numbers({5.5, 5, 0}));
  EXPECT_EQ(probe.vector("pursuit(closest)", 1), (Vec{-1, 0}));
  EXPECT_EQ(probe.numbers("exists(nearest(near))"), Numbers({1, 1, 1}));
  EXPECT_EQ(probe.agents_of("nearest(near)"), Ids({nobody, nobody, nobody}));
  EXPECT_EQ(probe.agents_of("best(near, distance)"), Ids({1, 0, nobody}));
}

TEST(WallSense, NoActionReachesAWallAndASpeciesMayHaveTheName) {
  Trial trial(
      R"t(species.a = { count = 2, vars.got = 0, sense.s = { of = ["walls", "a"] }, when = { add = { to = "s", vars.got = 1 } } })t");
  EXPECT_EQ(trial.step().numbers("got"), Numbers({1, 1}));
  EXPECT_EQ(trial.run().inspect(0)->sense_details[0].walls.size(), 4U);
  const Trial own("species.a = { count = 1, sense.s = { of = \"walls\" } }\nspecies.walls.count = 2");
  EXPECT_EQ(own.run().inspect(0)->senses[0].neighbours, Ids({1, 2}));
}

}  // namespace
}  // namespace covey::test
