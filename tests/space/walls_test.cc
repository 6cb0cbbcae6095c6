#include "space/walls.h"

#include <gtest/gtest.h>

#include "space/points.h"

namespace covey::detail {
namespace {

using Kind = Obstacle::Kind;

std::vector<Vec> nearest_points(const Geometry& geometry, Vec from) {
  const Walls walls(geometry);
  std::vector<Vec> points;
  for (std::uint32_t wall = 0; wall < walls.size(); ++wall) points.push_back(walls.nearest_point(wall, from));
  return points;
}

Indexes walls_near(const Walls& walls, Vec from, double radius) {
  Indexes found = {99};
  walls.near(from, radius, found);
  return found;
}

TEST(Walls, ObstaclesComeInFileOrderAndThenTheEdges) {
  const Geometry geometry{.size = {20, 10},
                          .obstacles = {{Kind::ball, {{5, 9}}, 1},
                                        {Kind::wall, {{1, 1}, {9, 1}, {9, 1}, {13, 5}}},
                                        {Kind::box, {{6, 4}, {8, 7}}},
                                        {Kind::polygon, {{1, 3}, {5, 3}, {1, 7}}}}};
  const std::vector<Vec> expected = {{5, 8}, {5, 1}, {9, 1}, {6, 5}, {8, 5},  {6, 4}, {6, 7},
                                     {5, 3}, {4, 4}, {1, 5}, {0, 5}, {20, 5}, {5, 0}, {5, 10}};
  EXPECT_EQ(nearest_points(geometry, {5, 5}), expected);
}

TEST(Walls, OnlyEdgesThatReflectCount) {
  EXPECT_EQ(Walls({.shape = Shape::plane, .size = {9, 9}}).size(), 0U);
  EXPECT_EQ(Walls({.shape = Shape::circle, .edges = Edges::escape, .size = {9, 9}}).size(), 0U);
  EXPECT_EQ(Walls({.shape = Shape::box, .size = {9, 9, 9}}).size(), 6U);
  const Geometry corridor{
      .edges = Edges::wrap, .size = {9, 4}, .mixed_edges = {{Edges::wrap, Edges::reflect, Edges::wrap}}};
  EXPECT_EQ(nearest_points(corridor, {0.1, 1}), (std::vector<Vec>{{0.1, 0}, {0.1, 4}}));
  EXPECT_EQ(walls_near(Walls(), {}, infinity), Indexes{});
}

TEST(Walls, RoundThingsAndSolidBoxesHaveOneNearestPoint) {
  const Geometry geometry{.shape = Shape::sphere,
                          .size = {10, 10, 10},
                          .obstacles = {{Kind::ball, {{5, 5, 5}}, 1}, {Kind::box, {{2, 2, 2}, {4, 6, 4}}}}};
  EXPECT_EQ(nearest_points(geometry, {5, 5, 8}), (std::vector<Vec>{{5, 5, 6}, {4, 5, 4}, {5, 5, 10}}));
  EXPECT_EQ(nearest_points(geometry, {5, 5, 5}), (std::vector<Vec>{{6, 5, 5}, {4, 5, 4}, {10, 5, 5}}));
  EXPECT_EQ(nearest_points(geometry, {3, 5.5, 3})[1], (Vec{3, 6, 3}));
}

TEST(Walls, TwoSegmentsThatMeetAtTheNearestPointCountOnce) {
  const Walls walls({.shape = Shape::plane, .obstacles = {{Kind::wall, {{0.1, 0.7}, {1.3, 2.9}, {2.3, 0.3}}}}});
  EXPECT_EQ(walls.nearest_point(0, {1.3, 4}), (Vec{1.3, 2.9}));
  EXPECT_EQ(walls_near(walls, {1.3, 4}, 2), Indexes{0});
  EXPECT_EQ(walls_near(walls, {1.3, 1}, 2), (Indexes{0, 1}));

  const Walls across({.edges = Edges::wrap,
                      .size = {10, 10},
                      .obstacles = {{Kind::wall, {{8, 3}, {10, 5}}}, {Kind::wall, {{0, 5}, {2, 3}}}}});
  EXPECT_EQ(walls_near(across, {0.5, 7}, 3), Indexes{0});
}

TEST(Walls, TheNearestImageCounts) {
  const Geometry geometry{
      .edges = Edges::wrap, .size = {10, 10}, .obstacles = {{Kind::wall, {{9, 2}, {9, 8}}}, {Kind::ball, {{1, 8}}, 1}}};
  EXPECT_EQ(nearest_points(geometry, {1, 1}), (std::vector<Vec>{{9, 2}, {1, 9}}));
  EXPECT_EQ(walls_near(Walls(geometry), {1, 1}, 2), Indexes{1});
}

TEST(Walls, NearAgreesWithAskingEveryWall) {
  Dice dice(1);
  for (const Edges edges : {Edges::reflect, Edges::wrap}) {
    Geometry geometry{.edges = edges, .size = {10, 7}};
    for (const Vec at : dice.scatter(30, geometry.size)) {
      geometry.obstacles.push_back({Kind::ball, {at}, dice.below(1)});
      geometry.obstacles.push_back({Kind::wall, {at, at + dice.within({3, 3})}});
    }
    const Walls walls(geometry);
    for (const Vec from : dice.scatter(15, geometry.size)) {
      const double radius = dice.below(3);
      Indexes expected;
      for (std::uint32_t wall = 0; wall < walls.size(); ++wall) {
        if (length(offset_between(from, walls.nearest_point(wall, from), geometry.period())) <= radius)
          expected.push_back(wall);
      }
      ASSERT_EQ(walls_near(walls, from, radius), expected);
    }
  }
}

}  // namespace
}  // namespace covey::detail
