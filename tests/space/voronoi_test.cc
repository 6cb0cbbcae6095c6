#include "space/voronoi.h"

#include <gtest/gtest.h>

#include "space/points.h"

namespace covey::detail {
namespace {

std::vector<Indexes> voronoi_lists(const std::vector<Vec>& points, Vec period = {}) {
  const Tree tree = tree_of(points, period);
  VoronoiSearch search;
  std::vector<Indexes> lists(points.size());
  for (std::size_t at = 0; at < points.size(); ++at)
    search.neighbours(tree, points[at], static_cast<double>(at), lists[at]);
  return lists;
}

/// Cuts each bisector by all the others, and sees whether any of it is left.
Indexes by_every_bisector(const std::vector<Vec>& points, Vec period, Vec centre) {
  std::vector<std::pair<Vec, std::uint32_t>> images;
  for (const double x : {0, -1, 1}) {
    for (const double y : {0, -1, 1}) {
      if ((x != 0 && period.x == 0) || (y != 0 && period.y == 0)) continue;
      const Vec shift{x * period.x, y * period.y};
      images.emplace_back(shift, points.size());
      for (std::uint32_t at = 0; at < points.size(); ++at) images.emplace_back(points[at] - centre + shift, at);
    }
  }
  Indexes found;
  for (const auto& [to, index] : images) {
    if (index == points.size() || points[index] == centre) continue;
    double low = -1e300, high = 1e300;
    for (const auto *image = images.data(), *end = image + images.size(); image != end && low < high; ++image) {
      const Vec& third = image->first;
      const double side = to.x * third.y - to.y * third.x;
      const double room = third.x * (third.x - to.x) + third.y * (third.y - to.y);
      if (side > 0 && room / side < high) high = room / side;
      if (side < 0 && room / side > low) low = room / side;
      if (side == 0 && room < 0) high = low;
    }
    if (high - low > 1e-9) found.push_back(index);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void expect_mutual(const std::vector<Indexes>& lists) {
  for (std::uint32_t at = 0; at < lists.size(); ++at) {
    for (const std::uint32_t other : lists[at])
      ASSERT_TRUE(std::ranges::binary_search(lists[other], at)) << at << " has " << other;
  }
}

std::vector<Vec> lattice_of(int side, Vec corner, Vec across, Vec up) {
  std::vector<Vec> points;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) points.push_back(corner + across * column + up * row);
  }
  return points;
}

constexpr std::array<Vec, 4> voronoi_periods = {{{}, {10, 7}, {10, 0}, {0, 7}}};

TEST(Voronoi, AgreesWithCuttingEveryBisector) {
  Dice dice(1);
  for (const Vec period : voronoi_periods) {
    for (const std::size_t count : {1, 2, 3, 4, 7, 150, 151}) {
      const auto points = count == 151 ? dice.clumps(count, {10, 7}) : dice.scatter(count, {10, 7});
      const auto lists = voronoi_lists(points, period);
      expect_mutual(lists);
      for (std::size_t at = 0; at < count; at += 1 + count / 8)
        ASSERT_EQ(lists[at], by_every_bisector(points, period, points[at])) << at << " of " << count;
    }
  }
}

TEST(Voronoi, TheCentreNeedNotBeInTheTree) {
  Dice dice(2);
  VoronoiSearch search;
  Indexes found = {7};
  search.neighbours(tree_of({}), {1, 1}, -1, found);
  EXPECT_TRUE(found.empty());
  for (const Vec period : voronoi_periods) {
    const auto points = dice.clumps(70, {10, 7});
    for (const Vec centre : dice.scatter(3, {10, 7})) {
      search.neighbours(tree_of(points, period), centre, -1, found);
      ASSERT_EQ(found, by_every_bisector(points, period, centre));
    }
  }
}

TEST(Voronoi, ASquareLatticeGivesFour) {
  for (const Vec across : {Vec{1, 0}, Vec{0.1, 0}, Vec{0.3, 0.1}}) {
    const auto lists = voronoi_lists(lattice_of(9, {100.3, 7.7}, across, {-across.y, across.x}));
    for (std::uint32_t at = 0; at < 81; ++at) {
      Indexes expected;
      if (at >= 9) expected.push_back(at - 9);
      if (at % 9 > 0) expected.push_back(at - 1);
      if (at % 9 < 8) expected.push_back(at + 1);
      if (at < 72) expected.push_back(at + 9);
      ASSERT_EQ(lists[at], expected) << at;
    }
  }
  const auto on_torus = voronoi_lists(lattice_of(7, {}, {0.1, 0}, {0, 0.1}), {0.7, 0.7});
  EXPECT_EQ(on_torus[0], (Indexes{1, 6, 7, 42}));
  for (const Indexes& list : on_torus) EXPECT_EQ(list.size(), 4U);
}

TEST(Voronoi, AHexagonalLatticeGivesSix) {
  const double height = 0.1 * std::sqrt(0.75);
  const Vec period{0.8, 8 * height};
  auto points = lattice_of(8, {}, {0.1, 0}, {0.05, height});
  for (Vec& point : points) point = wrapped(point, period);
  for (const Indexes& list : voronoi_lists(points, period)) EXPECT_EQ(list.size(), 6U);
}

TEST(Voronoi, PointsInLineGiveTheAdjacentTwo) {
  for (const Vec along : {Vec{0.1, 0}, Vec{0, 1}, Vec{0.1, 0.37}}) {
    std::vector<Vec> points;
    for (int at = 0; at < 40; ++at) points.push_back(Vec{3.3, 1.7} + along * (at + at % 3 * 0.3));
    const auto lists = voronoi_lists(points);
    EXPECT_EQ(lists[0], Indexes{1});
    EXPECT_EQ(lists[39], Indexes{38});
    for (std::uint32_t at = 1; at < 39; ++at) ASSERT_EQ(lists[at], (Indexes{at - 1, at + 1}));
  }
  EXPECT_EQ(voronoi_lists({{1, 1}, {2, 1}, {3, 1}, {4, 1}}, {10, 7})[0], (Indexes{1, 3}));
}

TEST(Voronoi, PointsOnACircleGiveTheAdjacentTwo) {
  std::vector<Vec> points;
  for (int at = -20; at < 20; ++at) {
    const double slope = at * 0.3;
    points.push_back(Vec{5, 5} + Vec{1 - slope * slope, 2 * slope} / (1 + slope * slope));
  }
  const auto lists = voronoi_lists(points);
  for (std::uint32_t at = 1; at < 39; ++at) ASSERT_EQ(lists[at], (Indexes{at - 1, at + 1}));
  points.push_back({5, 5});
  EXPECT_EQ(voronoi_lists(points).back().size(), 40U);
}

TEST(Voronoi, PointsOnOneSpotShareItsCell) {
  const auto lists = voronoi_lists({{1, 1}, {2, 1}, {3, 1}, {1, 1}, {2, 1}});
  EXPECT_EQ(lists, (std::vector<Indexes>{{1, 3, 4}, {0, 2, 3, 4}, {1, 4}, {0, 1, 4}, {0, 1, 2, 3}}));
  for (const Indexes& list : voronoi_lists(std::vector<Vec>(40, {1, 1}), {10, 7})) EXPECT_EQ(list.size(), 39U);
}

TEST(Voronoi, CrowdsThatRoundingAlonePartsAreMutualInAnyLayout) {
  Dice dice(3);
  for (const Vec period : voronoi_periods) {
    std::vector<Vec> points(80);
    for (Vec& point : points) {
      const auto coordinate = [&] { return (1 + dice.whole_below(6)) * (1 + dice.whole_below(2) * 0x1p-52); };
      point = {coordinate(), coordinate()};
    }
    const auto lists = voronoi_lists(points, period);
    expect_mutual(lists);

    Tree other = tree_of(points, period);
    std::ranges::reverse(other.points());
    Workers workers;
    other.build(period, workers);
    VoronoiSearch search;
    Indexes found;
    for (std::uint32_t at = 0; at < points.size(); ++at) {
      search.neighbours(other, points[at], at, found);
      ASSERT_EQ(found, lists[at]);
    }
  }
}

TEST(Voronoi, TheScaleDoesNotMatter) {
  const auto points = Dice(4).scatter(50, {1, 1});
  for (const double scale : {0x1p-400, 0x1p490}) {
    auto scaled = points;
    for (Vec& point : scaled) point = point * scale;
    EXPECT_EQ(voronoi_lists(scaled), voronoi_lists(points));
  }
}

}  // namespace
}  // namespace covey::detail
