#include "render/style.h"

#include <gtest/gtest.h>

#include <cmath>

namespace covey::detail {
namespace {

std::vector<SpeciesStyle> styles_in(const std::string& text) {
  return styles_of(capture_frame(Simulation(Scenario::from_text(text))));
}

TEST(Style, ASpeciesOfAtMostATenthOfAllIsLargerGlowsAndLiesOnTop) {
  const auto styles = styles_in("species.wolf.count = 2\nspecies.sheep.count = 18");
  EXPECT_GT(styles[0].marker_scale, styles[1].marker_scale);
  EXPECT_GT(styles[0].layer, styles[1].layer);
  EXPECT_GT(styles[0].glow_radius, 1);
  EXPECT_EQ(styles[1].glow_radius, 0);
  EXPECT_EQ(styles_in("species.wolf.count = 2\nspecies.sheep.count = 17")[0].glow_radius, 0);
}

TEST(Style, AStillMajorityIsFaintUnlessItIsAlone) {
  const std::string grass = "species.grass.count = 500\n", sheep = "species.sheep.count = 30\n";
  EXPECT_LT(styles_in(grass + sheep)[0].resting_body_opacity, marks::resting_opacity);
  EXPECT_EQ(styles_in(grass)[0].resting_body_opacity, marks::resting_opacity);
  EXPECT_EQ(styles_in(grass + "species.grass.start.speed = 1\n" + sheep)[0].resting_body_opacity,
            marks::resting_opacity);
}

TEST(Style, TheRampSpansTheFiniteValuesUnlessTheyDifferOnlyByRounding) {
  const FieldRange range = range_of({.values = {3, NAN, -1, INFINITY}});
  EXPECT_EQ(range.least, -1);
  EXPECT_EQ(range.most, 3);
  EXPECT_TRUE(range.varies);
  EXPECT_FALSE(range_of({.values = {1, 1.000001F}}).varies);
  EXPECT_EQ(range_of({.values = {NAN}}).most, 0);
}

}  // namespace
}  // namespace covey::detail
