#include <fmt/format.h>

#include "trial.h"

namespace covey::test {
namespace {

TEST(Clock, UntilMeetsEveryDecimalMultipleOfDt) {
  for (int hundredths = 1; hundredths < 130; hundredths += 3) {
    for (const int steps : {3, 7, 29}) {
      const std::string limit = fmt::format("{}e-2", hundredths * steps);
      for (const std::string clock : {"time", "highest(a, age)", "highest(a, state_time)"}) {
        const auto taken = [&](std::string_view sign) {
          return Simulation(
                     Scenario::from_text(fmt::format("run = {{ dt = {}e-2, until = '{} {} {}' }}\nspecies.a.count = 1",
                                                     hundredths, clock, sign, limit)))
              .step(100);
        };
        if (clock != "time" && hundredths % 4 != 2) continue;
        EXPECT_EQ(taken(">="), steps) << clock << " " << limit;
        EXPECT_EQ(taken(">"), steps + 1) << clock << " " << limit;
      }
    }
  }
}

TEST(Clock, KeepsAFractionThatIsNoDecimal) {
  EXPECT_EQ(Trial("run.dt = '1 / 49'\n[species.a]").step(49).run().time(), 1);
  EXPECT_NEAR(Trial("run.dt = 'pi'\n[species.a]").step(1000).run().time(), 1000 * pi, 1e-12);
  EXPECT_DOUBLE_EQ(Trial("run.dt = 1e-200\n[species.a]").step(3).run().time(), 3e-200);
}

const std::string ageing = R"toml(
  parameters.tick = 1
  run.dt = "tick"
  measures = { oldest = "highest(a, age)", youngest = "lowest(a, age)", longest = "highest(a, state_time)" }
  [species.a]
  count = 1
  states = { young = {}, old = {} }
  when = [{ if = "step == 60", goto = "old" }]
)toml";

TEST(Clock, AgeAndStateTimeGoOnWhenDtChanges) {
  Trial trial("at = [{ step = 100, set.tick = 0.5, add.species = 'a' }]" + ageing);
  trial.step(110);
  EXPECT_EQ(trial.run().time(), 105);
  EXPECT_EQ(trial.measure("oldest"), 105.0);
  EXPECT_EQ(trial.measure("longest"), 45.0);
  EXPECT_EQ(trial.measure("youngest"), 5.0);
}

TEST(Clock, GoesOnThroughAHostsChangesAndASave) {
  Simulation run(Scenario::from_text(ageing));
  run.set_parameter("tick", 0.1);
  run.step();
  run.set_parameter("tick", 0.2);
  EXPECT_DOUBLE_EQ(run.measures()[0].value.number(), 0.1);
  Simulation restored = Simulation::restore(run.save());
  restored.step();
  EXPECT_EQ(restored.time(), 0.3);
  EXPECT_DOUBLE_EQ(restored.measures()[0].value.number(), 0.3);
}

TEST(Clock, AgeFollowsADtThatChangesInEveryStep) {
  Trial trial("run.dt = '1 + step'\nmeasures.oldest = 'highest(a, age)'\nspecies.a.count = 1");
  EXPECT_EQ(trial.step(10).run().time(), 55);
  EXPECT_NEAR(trial.measure("oldest").number(), 55, 1e-12);
}

}  // namespace
}  // namespace covey::test
