#include "render/painter.h"

#include <gtest/gtest.h>

namespace covey::detail {
namespace {

/// A 100 by 100 world drawn at 4 pixels to the unit, in the middle of a picture 500 wide and 412 high.
class Painting {
 public:
  Painting(const std::string& text, int steps) {
    Simulation simulation(Scenario::from_text("[world]\nshape = 'rectangle'\nsize = 100\n" + text));
    Scene scene = scene_of(simulation);
    scene.colour_by("species");
    scene.tempo.trail = 40;
    Painter painter(scene, {.size = {500, 412}, .caption = false});
    for (int step = 0; step <= steps; ++step) {
      simulation.step(step > 0 ? 1 : 0);
      painter.show(capture_frame(simulation));
    }
    pixels_ = painter.pixels();
  }

  /// From 0 to 255. The floor has about 14.
  int red_at(double x, double y) const {
    const auto column = static_cast<std::size_t>(50 + 4 * x), row = static_cast<std::size_t>(406 - 4 * y);
    return static_cast<unsigned char>(pixels_[4 * (500 * row + column) + 2]);
  }

 private:
  std::string pixels_;
};

const std::string yellow_agent = "[species.one]\ncount = 1\ncolor = '#ffff00'\n";

TEST(Painter, DrawsAnAgentAtRestAsADiscOfItsSizeWithYUp) {
  const Painting painting(yellow_agent + "start = { position = [30, 80], size = 10 }", 0);
  EXPECT_GT(painting.red_at(39, 80), 150);
  EXPECT_GT(painting.red_at(30, 71), 150);
  EXPECT_LT(painting.red_at(41.5, 81), 40);
  EXPECT_LT(painting.red_at(31, 21), 40);
}

TEST(Painter, PointsADartAlongTheHeading) {
  const Painting painting(yellow_agent + "start = { position = [50, 50], size = 10, heading = [0, 1], speed = 1 }", 0);
  EXPECT_GT(painting.red_at(50, 60), 150);
  EXPECT_LT(painting.red_at(50, 41), 40);
}

TEST(Painter, BreaksATrailAtAWrappedEdge) {
  const std::string mover = "start = { position = [85, 55], size = 4, heading = [1, 0], speed = 1 }";
  const Painting painting("edges = 'wrap'\n" + yellow_agent + mover, 30);
  EXPECT_GT(painting.red_at(95, 55), 60);
  EXPECT_GT(painting.red_at(5, 55), 60);
  EXPECT_LT(painting.red_at(55, 55), 40);
}

TEST(Painter, DrawsObstacles) {
  const Painting painting(
      "obstacles = [{ wall = [[10, 15], [90, 15]] }, { ball = { center = [55, 55], radius = 9 } }]\n[species.none]", 0);
  EXPECT_GT(painting.red_at(55, 15), 100);
  EXPECT_EQ(painting.red_at(55, 55), 0x28);
}

}  // namespace
}  // namespace covey::detail
