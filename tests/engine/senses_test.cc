#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "trial.h"

namespace covey::test {
namespace {

Probe sensing(const std::string& world_line, std::string_view sense, std::vector<Placed> agents) {
  return {fmt::format("{}[species.a]\nsense.s = {{ {} }}", world_line, sense), std::move(agents)};
}

const std::string wrapped_square = world("rectangle", "100", "wrap");
const std::string wrapped_cube = world("box", "100", "wrap");

TEST(Sums, AnInfiniteTermCountsOnlyForThoseWhoSenseIt) {
  const Probe probe = sensing(plane, "radius = 1.5", {{{0, 0}}, {{1, 0}}, {{2, 0}}, {{3, 0}}});
  EXPECT_EQ(probe.numbers("sum(s, 1 / other.position.x)"), (Numbers{1, infinity, 1 + 1.0 / 3, 0.5}));
}

// The textbook's eight numbers, with mean 5 and deviation 2.
const std::vector<Placed> eight = {{{2, 0}}, {{4, 0}}, {{4, 1}}, {{4, 2}}, {{5, 0}}, {{5, 1}}, {{7, 0}}, {{9, 0}}};

TEST(Sd, IsOfTheWholeGroupOverASenseOrASpecies) {
  for (const char* sense : {"self = true", "self = true, radius = 20", "self = true, nearest = 8"})
    EXPECT_EQ(sensing(plane, sense, eight).numbers("sd(s, other.position.x)"), Numbers(8, 2)) << sense;
  EXPECT_EQ(sensing(plane, "self = true", eight).numbers("sd(s, offset.x)"), Numbers(8, 2));
  EXPECT_EQ(sensing(plane, "", eight).number("sd(a, position.x)"), 2);
  EXPECT_EQ(sensing(plane, "where = 'other.position.x > 6'", eight).number("sd(s, other.position.x)"), 1);
}

TEST(Sd, IsZeroForNoneOrOneAndKeepsASmallSpreadAboutALargeMean) {
  EXPECT_EQ(sensing(plane, "radius = 0.5", eight).numbers("sd(s, distance)"), Numbers(8, 0));
  EXPECT_EQ(sensing(plane, "nearest = 1", eight).numbers("sd(s, distance)"), Numbers(8, 0));
  EXPECT_EQ(sensing(plane, "self = true", eight).number("sd(s, 1e12 + other.position.x)"), 2);
  EXPECT_EQ(sensing(plane, "", eight).number("sd(a, 1e12 + position.x)"), 2);
  EXPECT_EQ(Trial("measures.spread = 'sd(a, speed)'\n[species.a]").measure("spread").number(), 0);
  EXPECT_TRUE(
      contains(refusal_of("measures.m = 'sd(a, position)'\n[species.a]"), "a vector, where a number is needed"));
}

TEST(Sd, IsExactlyZeroForEqualValuesWhoseMeanRounds) {
  // In doubles, (0.1 + 0.1 + 0.1) / 3 is not 0.1.
  const Probe probe = sensing(plane, "self = true", {{{0, 0}}, {{1, 0}}, {{2, 0}}});
  EXPECT_EQ(probe.numbers("sd(s, 0.1)"), Numbers(3, 0));
  EXPECT_EQ(probe.number("sd(a, 0.1)"), 0);
}

TEST(Sd, InsideAnotherAggregateHasItsOwnMeanForEachPair) {
  Probe probe = sensing(plane, "self = true", eight);
  probe.text = "functions.'scaled(s, k)' = 'sd(s, k * other.position.x)'\n" + probe.text;
  // Each neighbour at x gives 2 x, and the eight x add up to 40.
  EXPECT_EQ(probe.numbers("sum(s, scaled(s, other.position.x))"), Numbers(8, 80));
}

TEST(WrappedWorld, OffsetsTakeTheShortWay) {
  for (const char* formula : {"sum(s, offset)", "offset_to(nearest(s))", "offset_between(position, nearest(s))"}) {
    for (const char* sense : {"", "radius = 5", "nearest = 1"}) {
      SCOPED_TRACE(fmt::format("{} with {}", formula, sense));
      EXPECT_EQ(sensing(wrapped_square, sense, {{{51, 51}}, {{49, 49}}}).vector(formula), (Vec{-2, -2}));
      EXPECT_EQ(sensing(wrapped_square, sense, {{{1, 1}}, {{99, 99}}}).vector(formula), (Vec{-2, -2}));
      EXPECT_EQ(sensing(wrapped_cube, sense, {{{1, 99, 1}}, {{99, 1, 99}}}).vector(formula), (Vec{-2, 2, -2}));
    }
  }
}

TEST(WrappedWorld, EachNeighbourCountsOnceWhateverTheRadius) {
  for (const char* sense : {"radius = 71", "radius = 100", "radius = 1e6", "", "nearest = 9"}) {
    EXPECT_EQ(sensing(wrapped_square, sense, {{{10, 10}}, {{60, 60}}, {{90, 30}}}).numbers("count(s)"), Numbers(3, 2));
  }
  std::vector<Placed> sixteen;
  for (int i = 0; i < 16; ++i) sixteen.push_back({{i % 4 * 1.0, std::floor(i / 4.0), i * 0.25}});
  EXPECT_EQ(sensing(world("box", "4", "wrap"), "radius = 4", sixteen).numbers("count(s)"), Numbers(16, 15));
}

TEST(WrappedWorld, TheSideNeedNotBeAMultipleOfTheRadius) {
  EXPECT_EQ(
      sensing(world("rectangle", "105", "wrap"), "radius = 10", {{{1, 50}}, {{97, 50}}}).numbers("sum(s, distance)"),
      Numbers(2, 9));
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<Placed> pair(2, {{50, 50, 50}});
    pair[0].at[axis] = 1;
    pair[1].at[axis] = 97;
    EXPECT_EQ(sensing(world("box", "105", "wrap"), "radius = 10", pair).numbers("sum(s, distance)"), Numbers(2, 9));
  }
}

TEST(WrappedWorld, CohesionPullsAcrossTheEdge) {
  EXPECT_EQ(sensing(wrapped_square, "radius = 10", {{{1, 50}}, {{97, 50}}, {{99, 50}}}).vector("cohesion(s)"),
            (Vec{-3, 0}));
  EXPECT_EQ(sensing(wrapped_cube, "radius = 10", {{{5, 5, 1}}, {{5, 5, 97}}, {{5, 5, 99}}}).vector("cohesion(s)"),
            (Vec{0, 0, -3}));
}

TEST(WrappedWorld, ShiftingAFlockAcrossTheEdgeShiftsItsFuture) {
  for (const std::string& line : {wrapped_square, wrapped_cube}) {
    const std::string text = line + R"(
      [species.a]
      count = 60
      start = { position = 'around(center, 15)', speed = 1 }
      sense.s = { radius = 10 }
      move.heading = 'heading + 0.05 * cohesion(s) + 0.3 * alignment(s) + separation(s, 2)')";
    Trial middle(text);
    const Vec period = middle.run().geometry().period();
    const Vec shift = period * 0.47;
    std::vector<Placed> moved;
    for (Id id = 0; id < 60; ++id) moved.push_back({middle.position(id) + shift, middle.velocity(id)});
    Trial corner(text, moved);
    middle.step(10);
    corner.step(10);
    for (Id id = 0; id < 60; ++id) {
      EXPECT_TRUE(near(offset_between(middle.position(id), corner.position(id), period), shift, 1e-9));
    }
  }
}

TEST(Senses, ATieGoesToTheLowerId) {
  for (const std::string& line : {plane, space, wrapped_square, world("box"), world("rectangle", "1")}) {
    const std::vector<Placed> four{{{0, 0}}, {{0.2, 0}}, {{0.2, 0.2}}, {{0.5, 0.5}}};
    for (const char* sense : {"", "radius = 0.45", "nearest = 1", "nearest = 2"}) {
      EXPECT_EQ(sensing(line, sense, four).agents_of("nearest(s)"), (Ids{1, 0, 1, 2})) << line << sense;
    }
  }
  const std::vector<Placed> star{{{0, 0}}, {{5, 0}}, {{0, 5}}, {{-5, 0}}, {{0, -5}}, {{-3, -4}}};
  EXPECT_EQ(sensing(plane, "nearest = 3", star).number("sum(s, other.id)"), 1 + 2 + 3);
  EXPECT_EQ(sensing(plane, "radius = 6", star).agents_of("best(s, distance)")[0], 1);
}

TEST(Senses, TwoOnOneSpotSeeEachOtherAndCanPart) {
  for (const std::string& line : every_world()) {
    for (const char* sense : {"radius = 0", "radius = 2", "nearest = 1", "radius = 2, view_degrees = 10"}) {
      SCOPED_TRACE(line + sense);
      const Probe probe = sensing(line, sense, {{inside(line)}, {inside(line)}});
      EXPECT_EQ(probe.numbers("count(s)"), Numbers(2, 1));
      EXPECT_EQ(probe.ask("sum(s, toward)", "center"), (std::vector<Vec>{{1, 0}, {-1, 0}}));
    }
    Trial trial(line + "[species.a]\nsense.s = { radius = 2 }\nmove = { heading = 'separation(s, 1)', speed = 1 }",
                {{inside(line)}, {inside(line)}});
    EXPECT_EQ(trial.step().position(0), inside(line, {-1, 0}));
    EXPECT_EQ(trial.position(1), inside(line, {1, 0}));
  }
}

TEST(Senses, TheRadiusItselfCounts) {
  for (const std::string& line : every_world()) {
    const std::vector<Placed> pair{{inside(line)}, {inside(line, {3, 4})}};
    EXPECT_EQ(sensing(line, "radius = 5", pair).numbers("count(s)"), Numbers(2, 1)) << line;
    EXPECT_EQ(sensing(line, "radius = 5, nearest = 1", pair).numbers("count(s)"), Numbers(2, 1)) << line;
    EXPECT_EQ(sensing(line, "radius = 4.999999999999", pair).numbers("count(s)"), Numbers(2, 0)) << line;
  }
  EXPECT_EQ(sensing(space, "radius = 7", {{{0, 0, 0}}, {{2, 3, 6}}}).numbers("count(s)"), Numbers(2, 1));
}

TEST(Senses, OpposedOrAbsentNeighboursLeaveTheHeading) {
  for (const std::string& line : every_world()) {
    Trial trial(line + "[species.a]\nsense.s = { radius = 2 }\nmove.heading = 'alignment(s)'",
                {{inside(line), Vec{0, 1}},
                 {inside(line, {1, 0}), Vec{1, 0}},
                 {inside(line, {-1, 0}), Vec{-1, 0}},
                 {inside(line, {15, 0}), Vec{0, -1}}});
    EXPECT_EQ(trial.step().heading(0), (Vec{0, 1})) << line;
    EXPECT_EQ(trial.heading(3), (Vec{0, -1})) << line;
  }
}

TEST(Senses, AConeIsTheSameAtAnyPitch) {
  for (const double pitch : {90, -90, 0, 30, 89, 180}) {
    const Vec ahead{bearing(pitch).x, 0, bearing(pitch).y};
    for (const Vec aside : {Vec{0, 1, 0}, Vec{-ahead.z, 0, ahead.x}}) {
      const auto off_by = [&](double degrees) { return 3 * (ahead * bearing(degrees).x + aside * bearing(degrees).y); };
      const Probe probe = sensing(space, "radius = 5, view_degrees = 90", {{{}, ahead}, {off_by(44)}, {off_by(46)}});
      EXPECT_EQ(probe.number("sum(s, other.id)"), 1) << pitch;
    }
  }
}

TEST(Senses, AConeMayBeNarrowWideOrWhole) {
  std::vector<Placed> ring{{{}, Vec{0, 1}}};
  for (int i = 0; i < 36; ++i) ring.push_back({bearing(5 + 10 * i)});
  for (const int view : {0, 20, 100, 180, 280, 340, 360}) {
    EXPECT_EQ(sensing(plane, fmt::format("view_degrees = {}", view), ring).number("count(s)"), view / 10) << view;
  }
  EXPECT_EQ(sensing(plane, "view_degrees = 360", {{{}, Vec{3, 4}}, {{-0.3, -0.4}}}).number("count(s)"), 1);
}

TEST(Senses, RadiusAndConeMayDifferPerAgent) {
  const std::vector<Placed> row{{{0, 0}, Vec{1, 0}}, {{1, 0}, Vec{1, 0}}, {{2, 0}, Vec{1, 0}}, {{3, 0}, Vec{1, 0}}};
  EXPECT_EQ(sensing(plane, "radius = 'id'", row).numbers("count(s)"), (Numbers{0, 2, 3, 3}));
  EXPECT_EQ(sensing(plane, "view_degrees = '360 if id == 2 else 90'", row).numbers("count(s)"), (Numbers{3, 2, 3, 0}));
}

TEST(Senses, NearestKeepsThoseThatPassTheRest) {
  std::vector<Placed> row;
  for (int i = 0; i < 10; ++i) row.push_back({{i * 1.0, 0}, Vec{1, 0}});
  EXPECT_EQ(sensing(plane, "nearest = 2, where = 'other.id % 2 == 1'", row).number("sum(s, other.id)"), 1 + 3);
  EXPECT_EQ(sensing(plane, "nearest = 2, view_degrees = 90", row).number("sum(s, other.id)", 4), 5 + 6);
  EXPECT_EQ(sensing(plane, "nearest = 5, radius = 2", row).number("count(s)"), 2);
  EXPECT_EQ(sensing(plane, "nearest = 50", row).number("count(s)"), 9);
  EXPECT_EQ(sensing(plane, "nearest = 3, self = true", row).number("sum(s, other.id)", 4), 3 + 4 + 5);
}

TEST(Senses, OfTakesASpeciesAListOrAll) {
  const std::vector<Placed> agents{{.at{0, 0}, .species = "a"},
                                   {.at{1, 0}, .species = "a"},
                                   {.at{2, 0}, .species = "b"},
                                   {.at{4, 0}, .species = "c"}};
  const auto total = [&](std::string_view sense) {
    return sensing(plane + "[species.b]\n[species.c]\n", sense, agents).number("sum(s, distance) + 10 * count(s)");
  };
  EXPECT_EQ(total(""), 11);
  EXPECT_EQ(total("self = true"), 21);
  EXPECT_EQ(total("of = 'b'"), 12);
  EXPECT_EQ(total("of = ['c', 'b']"), 26);
  EXPECT_EQ(total("of = 'all'"), 37);
  EXPECT_EQ(total("of = 'all', nearest = 2"), 23);
}

TEST(Senses, AggregatesAreWhatArithmeticGives) {
  const Probe probe = sensing(plane, "radius = 10", {{{0, 0}}, {{3, 4}}, {{-2, 0}}, {{0, 8}}, {{50, 0}}});
  EXPECT_EQ(probe.number("sum(s, distance)"), 15);
  EXPECT_EQ(probe.number("mean(s, distance)"), 5);
  EXPECT_EQ(probe.number("lowest(s, distance)"), 2);
  EXPECT_EQ(probe.number("highest(s, distance)"), 8);
  EXPECT_EQ(probe.number("highest(s, -distance, 7)"), -2);
  EXPECT_EQ(probe.number("sum(s, distance > 3)"), 2);
  EXPECT_EQ(probe.number("sum(s, 2)"), 6);
  EXPECT_EQ(probe.vector("sum(s, other.position)"), (Vec{1, 12}));
  EXPECT_TRUE(near(probe.vector("sum(s, toward)"), {-0.4, 1.8}));
  EXPECT_EQ(probe.agents_of("best(s, offset.x)")[0], 1);
  EXPECT_EQ(probe.number("sum(s, distance > mean(s, distance))"), 1);
}

TEST(Senses, AnEmptyOneGivesZeroOrNobodyAndCannotFail) {
  const Probe probe = sensing(plane, "radius = 1", {{{0, 0}}, {{5, 0}}});
  EXPECT_EQ(probe.number("count(s) + sum(s, 1 / 0) + mean(s, sqrt(-distance))"), 0);
  EXPECT_EQ(probe.vector("mean(s, offset / 0)"), Vec{});
  EXPECT_EQ(probe.agents_of("nearest(s)"), Ids(2, nobody));
  EXPECT_EQ(probe.agents_of("best(s, distance)"), Ids(2, nobody));
  EXPECT_EQ(probe.number("lowest(s, distance)"), infinity);
  EXPECT_EQ(probe.number("highest(s, distance)"), -infinity);
  EXPECT_EQ(probe.number("lowest(s, distance, 7) + highest(s, distance, 20)"), 27);
}

TEST(Senses, ShowTheWorldAsItWasWhenTheTurnBegan) {
  Trial trial(plane + R"(
    [species.a]
    vars = { n = 1, inner = 0, theirs = 0, plain = 0 }
    sense.s = {}
    when = [{ set = { n = 50 } }, { set = { inner = 'sum(s, n + other.n)', theirs = 'nearest(s).n', plain = 'n' } }])",
              {{{0, 0}}, {{1, 0}}});
  EXPECT_EQ(trial.step().numbers("inner"), Numbers(2, 2));
  EXPECT_EQ(trial.numbers("theirs"), Numbers(2, 1));
  EXPECT_EQ(trial.numbers("plain"), Numbers(2, 50));
}

TEST(Senses, AVariableReadsAsZeroOnASpeciesThatLacksIt) {
  const Probe probe{plane + "[species.b]\nvars.mass = 7\n[species.c]\n[species.a]\nsense.s = { of = 'all' }",
                    {{.at{0, 0}, .species = "a"}, {.at{2, 0}, .species = "b"}, {.at{1, 0}, .species = "c"}}};
  EXPECT_EQ(probe.number("mean(s, other.mass)"), 3.5);
  EXPECT_EQ(probe.number("nearest(s).mass"), 0);
}

TEST(Senses, ChanceInWhereDrawsForEachPair) {
  for (const std::string& line : {plane, wrapped_cube}) {
    const Numbers counts = sensing(line, "where = 'chance(0.5)'", {40, {inside(line)}}).numbers("count(s)");
    EXPECT_NEAR(mean_of(counts), 19.5, 2);
    EXPECT_GT(std::ranges::min(counts), 6);
    EXPECT_LT(std::ranges::max(counts), 33);
  }
}

TEST(Senses, TinyHugeAndNegativeWorldsGiveTheAllPairsAnswer) {
  struct Case {
    std::string line;
    double radius, low, high, clump;
  };
  const std::vector<Case> cases{{world("box", "1"), 0.05, 0.1, 0.9, 0.1},
                                {world("rectangle", "1", "wrap"), 0.05, 0, 0.9, 0.1},
                                {world("rectangle", "1e9"), 1, 0, 9e8, 3},
                                {world("box", "1e9", "wrap"), 1, 0, 9e8, 3},
                                {world("sphere", "1e9"), 1, 3e8, 7e8, 3},
                                {plane, 1, -50, -5, 3},
                                {space, 1, -1e12, 1e12, 3}};
  std::mt19937_64 random(17);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  for (const Case& c : cases) {
    const Geometry geometry = Simulation(Scenario::from_text(c.line + "[species.a]")).geometry();
    std::vector<Placed> agents(1000);
    Vec corner;
    for (std::size_t i = 0; i < agents.size(); ++i) {
      for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        if (i % 20 == 0) corner[axis] = between(c.low, c.high);
        agents[i].at[axis] = corner[axis] + between(0, c.clump);
      }
    }
    Trial trial(fmt::format("{}[species.a]\nvars.n = 0\nsense.s.radius = {}\nwhen = [{{ set.n = 'count(s)' }}]", c.line,
                            c.radius),
                agents);
    const Numbers counts = trial.step().numbers("n");
    for (std::size_t i = 0; i < agents.size(); i += 7) {
      const auto in_range = std::ranges::count_if(agents, [&](const Placed& other) {
        const Vec offset = offset_between(agents[i].at, other.at, geometry.period());
        return dot(offset, offset) <= c.radius * c.radius;
      });
      ASSERT_EQ(counts[i], in_range - 1) << c.line << i;
    }
  }
}

}  // namespace
}  // namespace covey::test
