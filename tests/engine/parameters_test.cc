#include "trial.h"

// Parameters that are given to a run, with no compiling.
namespace covey::test {
namespace {

TEST(RunParameters, GiveTheBitsOfAnOverrideForEveryParameterOfEveryBundledScenario) {
  int tried = 0;
  for (const std::string& name : Scenario::bundled()) {
    // A few agents keep it quick.
    const Scenario whole = Scenario::load(name);
    std::vector<Override> few;
    for (const SpeciesInfo& species : whole.species()) few.push_back({"species." + species.name + ".count", "20"});
    const Scenario scenario = whole.with(few);
    for (const auto& [parameter, value] : Simulation(scenario).parameters()) {
      if (value.type != Type::number) continue;
      const std::vector<Override> overrides = {{parameter, std::to_string(value.number() * 1.125)}};
      const auto parameters = scenario.as_parameters(overrides);
      ASSERT_TRUE(parameters) << name << " " << parameter;
      Simulation given(scenario, {.threads = 1, .parameters = *parameters});
      Simulation compiled(scenario.with(overrides), {.threads = 1});
      given.step(3);
      compiled.step(3);
      EXPECT_EQ(given.state_hash(), compiled.state_hash()) << name << " " << parameter;
      ++tried;
    }
  }
  EXPECT_GT(tried, 50);
}

const std::string sized = R"toml(
  parameters = { n = 2, side = "10 * n", on = true, wind = [0, 0] }
  run = { seed = "n", dt = "1 / n" }
  world.size = "side"
  species.a = { count = "n", move.speed = 1 }
)toml";

TEST(RunParameters, ReachTheSeedTheWorldTheCountsAndASavedRun) {
  Simulation run(Scenario::from_text(sized), {.parameters = {{"n", 4}}});
  EXPECT_EQ(run.seed(), 4);
  EXPECT_EQ(run.count(), 4);
  EXPECT_EQ(run.dt(), 0.25);
  EXPECT_EQ(run.geometry().size, (Vec{40, 40}));
  run.step(3);
  Simulation restored = Simulation::restore(run.save());
  run.step(3);
  restored.step(3);
  EXPECT_EQ(restored.time(), 1.5);
  EXPECT_EQ(restored.state_hash(), run.state_hash());
}

TEST(RunParameters, AreRefusedAsASetIs) {
  const Scenario scenario = Scenario::from_text(sized);
  const auto refusal = [&](NamedValue parameter) {
    return message_of<InputError>([&] { Simulation(scenario, {.parameters = {parameter}}); });
  };
  EXPECT_TRUE(contains(refusal({"sid", 1}), "there is no parameter 'sid'. Did you mean 'side'?"));
  EXPECT_TRUE(contains(refusal({"wind", 1}), "the parameter 'wind' takes a vector"));
  EXPECT_TRUE(contains(refusal({"side", -1}), "world.size is -1"));
}

TEST(RunParameters, StandOnlyForPlainNumbersOfParametersThatAreNumbers) {
  const Scenario scenario = Scenario::from_text(sized);
  EXPECT_EQ(scenario.as_parameters({{"n", "3"}, {"side", "1_000.5"}}).value().back().value, Value(1000.5));
  for (const Override& change : std::vector<Override>{{"n", "side"},
                                                      {"n", "2-1"},
                                                      {"n", "true"},
                                                      {"n", ""},
                                                      {"on", "1"},
                                                      {"wind", "1"},
                                                      {"m", "1"},
                                                      {"run.steps", "1"}})
    EXPECT_FALSE(scenario.as_parameters({{"side", "5"}, change})) << change.key << "=" << change.value;
}

}  // namespace
}  // namespace covey::test
