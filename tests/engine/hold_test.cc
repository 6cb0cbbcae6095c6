#include <gtest/gtest.h>

#include <array>

#include "trial.h"

namespace covey::test {
namespace {

const std::string climbers = R"toml(
[world]
shape = "rectangle"
size = 100
edges = "escape"
[species.climber]
count = 2
start = { position = "[10 + 10 * id, 90]", heading = [1, 0] }
move = { heading = [0, 1], speed = "20 if id == 0 else 3" }
eat = { of = "berry", radius = 1 }
[species.berry]
count = 1
start.position = [10, 90]
)toml";
const std::string hold_the_first = "[[at]]\nstep = 0\nhold = { where = \"id == 0\" }\n";

TEST(Hold, AnAgentEatsWhereItStandsForOneStepWhileOthersMove) {
  Trial trial(climbers + hold_the_first);
  trial.step();
  EXPECT_EQ(trial.position(0), (Vec{10, 90}));
  EXPECT_EQ(trial.heading(0), (Vec{1, 0}));
  EXPECT_EQ(trial.position(1), (Vec{20, 93}));
  EXPECT_FALSE(trial.alive(2));
  EXPECT_FALSE(trial.step().alive(0));
}

TEST(Hold, AHostGetsTheSameBitsAsAnEntry) {
  Simulation run(Scenario::from_text(climbers));
  EXPECT_EQ(run.step_holding(std::array<Id, 2>{77, 0}), 1);
  EXPECT_EQ(run.state_hash(), Trial(climbers + hold_the_first).step().run().state_hash());
}

}  // namespace
}  // namespace covey::test
