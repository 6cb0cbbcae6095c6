// The grid and the tree against a look at every point, on the layouts that take them down their different paths.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <random>

#include "space/grid.h"
#include "space/tree.h"

namespace covey::detail {
namespace {

constexpr double side = 1e6;

/// Points in `0..side`.
std::vector<Vec> laid_out(const std::string& layout, int dimensions, std::size_t count) {
  std::mt19937_64 random(count);
  const auto within = [&](double width) {
    const auto draw = [&] { return width * static_cast<double>(random() >> 11U) * 0x1p-53; };
    return Vec{draw(), draw(), dimensions == 3 ? draw() : 0};
  };
  const auto floored = [](Vec v) { return Vec{std::floor(v.x), std::floor(v.y), std::floor(v.z)}; };
  const Vec diagonal{1, 1, dimensions == 3 ? 1.0 : 0.0};
  const std::map<std::string, std::function<Vec(std::size_t)>> layouts = {
      {"even", [&](std::size_t) { return within(side); }},
      {"lattice", [&](std::size_t) { return floored(within(12)) * 3; }},
      {"corners", [&](std::size_t) { return wrapped(within(100) - diagonal * 30, diagonal * side); }},
      {"two_flocks", [&](std::size_t at) { return within(60) + diagonal * (at % 2 == 0 ? 10 : side / 2); }},
      {"nests", [&](std::size_t) { return floored(within(3)) * (side / 3); }},
      {"stragglers", [&](std::size_t at) { return within(at % 4 == 0 ? side : 80); }}};
  std::vector<Vec> points(count);
  for (std::size_t at = 0; at < count; ++at) points[at] = layouts.at(layout)(at);
  return points;
}

class EachLayout : public ::testing::TestWithParam<std::tuple<std::string, int, bool>> {
 protected:
  double squared(Vec from, Vec to) const {
    const Vec offset = offset_between(from, to, period);
    return dot(offset, offset);
  }

  const std::string layout = std::get<0>(GetParam());
  const int dimensions = std::get<1>(GetParam());
  const Vec period = std::get<2>(GetParam()) ? Vec{side, side, dimensions == 3 ? side : 0} : Vec{};
  Workers workers;
};

TEST_P(EachLayout, TheGridOffersEveryNeighbourOnceAndFewOthers) {
  constexpr double radius = 5;
  const std::vector<Vec> points = laid_out(layout, dimensions, 2000);
  std::array<Buffer<double>, 4> columns;
  for (auto& column : columns) column.resize(points.size());
  for (std::size_t at = 0; at < points.size(); ++at) {
    for (int axis = 0; axis < 3; ++axis) columns[axis][at] = points[at][axis];
    columns[3][at] = static_cast<double>(at);
  }
  Grid grid;
  Grid::Scratch scratch;
  grid.arrange({{columns[0].data(), columns[1].data(), columns[2].data()}, points.size(), dimensions},
               columns[3].data(), radius, supported_simd()[0], workers, scratch);

  std::size_t offered = 0;
  std::size_t neighbours = 0;
  std::vector<detail::SlotRange> runs;
  for (std::size_t searcher = 0; searcher < 50; ++searcher) {
    const auto is_near = [&](Vec point) { return squared(points[searcher], point) <= radius * radius; };
    grid.find_runs(Box{points[searcher], points[searcher]}.grown(radius), period, runs);
    std::ptrdiff_t found = 0;
    std::uint32_t passed = 0;
    for (const auto& run : runs) {
      ASSERT_LE(std::exchange(passed, run.end), run.begin);
      offered += run.end - run.begin;
      for (std::uint32_t slot = run.begin; slot < run.end; ++slot)
        found += is_near(points[scratch.order[slot]]) ? 1 : 0;
    }
    ASSERT_EQ(found, std::ranges::count_if(points, is_near));
    neighbours += found;
  }
  EXPECT_LT(offered, 8 * neighbours + std::size_t{50} * 100);
}

TEST_P(EachLayout, SearchesMadeTogetherFindTheNearestInOrder) {
  for (const std::size_t count : {1, 9, 700}) {
    const std::vector<Vec> points = laid_out(layout, dimensions, count);
    Tree tree;
    for (std::uint32_t at = 0; at < count; ++at) tree.points().push_back({points[at], static_cast<double>(at), at});
    tree.build(period, workers);

    for (const std::size_t most : {1, 7, 64, 65}) {
      std::array<Tree::Search, Tree::most_together> searches;
      std::array<Tree::Indexes, Tree::most_together> expected;
      for (std::size_t lane = 0; lane < searches.size(); ++lane) {
        const std::size_t own = (most + lane) % count;
        Tree::Search& search = searches[lane];
        search = {points[own], lane == 2 ? most / 2 : most, lane == 5 ? 6 : infinity,
                  lane == 6 ? -infinity : static_cast<double>(own)};
        std::vector<std::pair<double, std::uint32_t>> ranked;
        for (std::uint32_t at = 0; at < count; ++at) {
          const double distance = squared(search.centre, points[at]);
          if (at != search.skipped_id && distance <= search.radius * search.radius) ranked.emplace_back(distance, at);
        }
        std::ranges::sort(ranked);
        for (std::size_t rank = 0; rank < std::min(search.most, ranked.size()); ++rank)
          expected[lane].push_back(ranked[rank].second);
      }
      for (const Simd simd : supported_simd()) {
        std::array<Tree::Indexes, Tree::most_together> found;
        tree.nearest(searches, dimensions, simd, found);
        ASSERT_EQ(found, expected) << most << " of " << count << " with " << name_of(simd);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EachLayout,
                         ::testing::Combine(::testing::Values("even", "lattice", "corners", "two_flocks", "nests",
                                                              "stragglers"),
                                            ::testing::Values(2, 3), ::testing::Bool()));

}  // namespace
}  // namespace covey::detail
