#include "space/sight.h"

#include <gtest/gtest.h>

#include "space/points.h"

namespace covey::detail {
namespace {

struct Crowd {
  std::vector<Vec> points;
  std::vector<double> sizes;
  Vec period;
  int dimensions = 2;

  Indexes by_every_pair(std::uint32_t searcher, double radius) const {
    std::vector<Vec> offsets;
    for (const Vec& point : points) offsets.push_back(offset_between(points[searcher], point, period));
    Indexes found;
    for (std::uint32_t target = 0; target < points.size(); ++target) {
      bool clear = target != searcher && dot(offsets[target], offsets[target]) <= radius * radius;
      for (std::uint32_t body = 0; clear && body < points.size(); ++body)
        clear = body == searcher || body == target || !hides(offsets[body], sizes[body], offsets[target]);
      if (clear) found.push_back(target);
    }
    return found;
  }

  Indexes seen_by(std::uint32_t searcher, double radius = infinity) const {
    const Tree tree = tree_of(points, period);
    Bodies bodies;
    bodies.build(tree, sizes.data());
    Indexes found;
    SightSearch().visible(tree, bodies, dimensions, points[searcher], searcher, radius, found);
    return found;
  }

  void check(std::initializer_list<double> radii, Dice& dice) const {
    const Tree tree = tree_of(points, period);
    Bodies bodies;
    bodies.build(tree, sizes.data());
    SightSearch search;
    Indexes found;
    for (const double radius : radii) {
      const auto searcher = static_cast<std::uint32_t>(dice.below(static_cast<double>(points.size())));
      search.visible(tree, bodies, dimensions, points[searcher], searcher, radius, found);
      ASSERT_EQ(found, by_every_pair(searcher, radius)) << searcher << " within " << radius;
    }
  }
};

TEST(Sight, ABodyOnTheLineHidesAndOneThatGrazesItDoesNot) {
  EXPECT_EQ((Crowd{{{0, 0}, {4, 0}, {2, 0.5}}, {1, 1, 0.6}}.seen_by(0)), Indexes{2});
  EXPECT_EQ((Crowd{{{0, 0}, {4, 0}, {2, 0.5}}, {1, 1, 0.5}}.seen_by(0)), (Indexes{1, 2}));
  EXPECT_EQ((Crowd{{{0, 0}, {4, 0}, {2, 0}}, {1, 1, 0}}.seen_by(0)), (Indexes{1, 2}));
  EXPECT_EQ((Crowd{{{0, 0}, {4, 0}, {2, 0}}, {0, 0, 0}}.seen_by(0, 2)), Indexes{2});
}

TEST(Sight, ABodyThatHoldsEitherCentreHides) {
  EXPECT_EQ((Crowd{{{0, 0}, {4, 0}, {-1, 0}}, {0, 0, 2}}.seen_by(0)), Indexes{2});
  EXPECT_EQ((Crowd{{{0, 0}, {4, 0}, {-1, 0}, {0, 0}}, {0, 0, 2, 1}}.seen_by(0)), Indexes{});
  EXPECT_EQ((Crowd{{{0, 0}, {4, 0}, {5, 0}}, {0, 0, 2}}.seen_by(0, 4)), Indexes{});
}

TEST(Sight, LooksAcrossAnEdgeThatWraps) {
  EXPECT_EQ((Crowd{{{1, 1}, {8, 1}, {9.5, 1}, {4, 1}}, {0.1, 0.1, 0.1, 0.1}, {10, 10}}.seen_by(0)), (Indexes{2, 3}));
}

TEST(Sight, AgreesWithTestingEveryPair) {
  Dice dice(1);
  for (const int dimensions : {2, 3}) {
    const Vec size{10, 7, dimensions == 3 ? 4.0 : 0};
    for (const Vec period : {Vec{}, size, Vec{10, 0}}) {
      for (const double largest : {0.02, 0.4, 0.9}) {
        Crowd crowd{largest < 0.1 ? dice.clumps(130, size) : dice.scatter(130, size), {}, period, dimensions};
        for (std::size_t at = 0; at < 130; ++at) crowd.sizes.push_back(at % 9 == 0 ? 0 : dice.below(largest));
        crowd.sizes[1] = 3 * largest;
        crowd.check({1, 4.5, infinity}, dice);
      }
    }
  }
}

// Here many lines graze bodies, and rounding decides.
TEST(Sight, AgreesWithTestingEveryPairOnLattices) {
  Dice dice(2);
  for (const double spacing : {1.0, 0.1, 1e-90, 1e90}) {
    for (const double size : {1e-12, std::sqrt(0.1), 0.5, 1.0}) {
      Crowd crowd;
      for (int row = 0; row < 10; ++row) {
        for (int column = 0; column < 10; ++column) crowd.points.push_back({column * spacing, row * spacing});
      }
      crowd.sizes.assign(crowd.points.size(), size * spacing);
      if (dice.below(1) < 0.5) crowd.period = Vec{10, 10} * spacing;
      crowd.check({5 * spacing, infinity}, dice);
    }
  }
}

}  // namespace
}  // namespace covey::detail
