#include <gtest/gtest.h>

#include <array>

#include "trial.h"

namespace covey::test {
namespace {

/// The cat goes from x = 10 to 20, where it catches mouse 1 and is 3 from mouse 2.
const std::string cat_and_mice = R"toml(
[run]
turns = ["cat", "mouse"]
[species.cat]
count = 1
start = { position = [10, 50], heading = [1, 0], speed = 10 }
eat = { of = "mouse", radius = 1 }
[species.mouse]
count = 2
start.position = "[17 + 3 * id, 50]"
sense.danger = { of = "cat", radius = 5 }
let.cat_x = "centroid(cat).x"
vars.seen_x = 0
when = [{ set.seen_x = "cat_x" }]
)toml";

TEST(InspectTurn, SensesTheWorldAfterTheEarlierTurnsAndChangesNothing) {
  const Simulation run(Scenario::from_text(cat_and_mice));
  const std::string hash = run.state_hash();
  EXPECT_EQ(run.inspect(2).value_or(Inspection{}).senses.at(0).neighbours, Ids{});
  EXPECT_EQ(run.inspect_turn(2).value_or(Inspection{}).senses.at(0).neighbours, Ids{0});
  EXPECT_FALSE(run.inspect_turn(1));
  EXPECT_EQ(run.inspect_turn(2, std::array<Id, 1>{0}).value_or(Inspection{}).senses.at(0).neighbours, Ids{});
  EXPECT_EQ(run.state_hash(), hash);
}

TEST(InspectTurn, ReadsMeasuresAsTheStepBeganAsTheAgentDoes) {
  Simulation run(Scenario::from_text(cat_and_mice));
  EXPECT_NEAR(run.inspect_turn(2).value_or(Inspection{}).lets.at(0).value.number(), 10, 1e-9);
  run.step();
  EXPECT_NEAR(run.read(1, "seen_x").at(0), 10, 1e-9);
}

}  // namespace
}  // namespace covey::test
