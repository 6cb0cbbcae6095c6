#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "covey/measure.h"

namespace covey {
namespace {

/// Gives each linked pair one label, pair by pair.
std::vector<std::size_t> group_sizes_by_brute_force(const std::vector<Vec>& points, double link, Vec period) {
  std::vector<std::size_t> labels(points.size());
  std::iota(labels.begin(), labels.end(), 0);
  for (std::size_t a = 0; a < points.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const Vec offset = offset_between(points[a], points[b], period);
      const auto [kept, replaced] = std::pair(labels[a], labels[b]);
      if (kept != replaced && dot(offset, offset) <= link * link) std::ranges::replace(labels, replaced, kept);
    }
  }
  std::vector<std::size_t> sizes(points.size());
  for (const std::size_t label : labels) ++sizes[label];
  std::erase(sizes, 0);
  std::ranges::sort(sizes, std::greater{});
  return sizes;
}

TEST(LinkedGroups, AreThoseOfBruteForceAtEveryLinkDistance) {
  std::mt19937 random(1);
  for (const int dimensions : {2, 3}) {
    // Whole coordinates put many points on one spot, and many pairs at just the link distance.
    std::vector<Vec> points(500);
    for (Vec& point : points) {
      for (int axis = 0; axis < dimensions; ++axis) point[axis] = static_cast<double>(random() % 60);
    }
    for (const Vec period : {Vec{}, Vec{60, 60, 60}, Vec{60, 0, 0}}) {
      for (const double link : {0, 1, 2, 3, 5, 7, 100}) {
        EXPECT_EQ(group_sizes(points, link, period), group_sizes_by_brute_force(points, link, period))
            << dimensions << "D, link " << link;
      }
    }
  }
}

TEST(LinkedGroups, AreOfOneWhereTheLinkDistanceIsNegativeOrNoNumber) {
  const std::vector<Vec> points(3);
  for (const double link : {-1.0, std::nan("")}) EXPECT_EQ(group_sizes(points, link), (std::vector<std::size_t>(3, 1)));
}

}  // namespace
}  // namespace covey
