#include "trial.h"

// Parameters that are given to a run, with no compiling, and what is said of them for their controls.
namespace covey::test {
namespace {

TEST(RunParameters, GiveTheBitsOfAnOverrideForEveryParameterOfEveryBundledScenario) {
  int tried = 0;
  for (const std::string& name : Scenario::bundled()) {
    // A few agents keep it quick.
    const Scenario whole = Scenario::load(name);
    std::vector<Override> few;
    for (const SpeciesInfo& species : whole.species()) {
      if (!species.is_grid) few.push_back({"species." + species.name + ".count", "20"});
    }
    const Scenario scenario = whole.with(few);
    for (const auto& [parameter, value] : Simulation(scenario).parameters()) {
      if (value.type != Type::number) continue;
      const std::vector<Override> overrides = {{parameter, std::to_string(value.number() * 1.125)}};
      const auto parameters = scenario.as_parameters(overrides);
      if (!parameters) {
        // It sets the length of a list.
        EXPECT_TRUE(std::ranges::find(scenario.parameters(), parameter, &ParameterInfo::name)->needs_restart) << name;
        continue;
      }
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

std::string with_parameters(const std::string& lines) { return "[parameters]\n" + lines + "\n[species.a]\n"; }

TEST(Controls, AreDescribedWithTheirFormulasWorkedOut) {
  const Scenario scenario = Scenario::from_text(with_parameters(R"toml(
    n = { value = 4, max = 10, step = 2 }
    view = { value = 90, choices = [90, "45 * n", 360] }
    wind = { value = [0, 0], choices = [[0, 0], [1, "n"]] }
    plain = 3
    on = { value = true, choices = [false, true] }
    share = { value = 0.5, min = 0.25, step = "1 / n" })toml"));
  const std::vector<ParameterInfo>& all = scenario.parameters();
  EXPECT_EQ(std::tuple(all[0].min, all[0].max, all[0].step), std::tuple(std::nullopt, 10.0, 2.0));
  EXPECT_EQ(all[1].choices, (std::vector<Value>{90, 180, 360}));
  EXPECT_EQ(all[2].choices, (std::vector<Value>{Vec{0, 0}, Vec{1, 4}}));
  EXPECT_TRUE(!all[3].step && all[3].choices.empty());
  EXPECT_EQ(all[4].choices, (std::vector<Value>{{Type::truth, {0}}, {Type::truth, {1}}}));
  EXPECT_EQ(std::tuple(all[5].min, all[5].max, all[5].step), std::tuple(0.25, std::nullopt, 0.25));
}

TEST(Controls, LimitNoValue) {
  const std::string text = with_parameters("n = { value = 4, step = 2 }\nm = { value = 1, choices = [1, 2] }");
  Simulation run(Scenario::from_text(text, "scenario", {{"n", "3.5"}}));
  run.set_parameter("m", 7);
  EXPECT_EQ(run.parameters()[0].value, Value(3.5));
  EXPECT_EQ(run.parameters()[1].value, Value(7));
}

TEST(Controls, ThatCannotWorkAreRefusedAtTheirLine) {
  std::string many;
  for (int choice = 0; choice <= 1000; ++choice) many += std::to_string(choice) + ",";
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"value = 1, step = 0", "more than zero"},
           {"value = 1, step = -1", "more than zero"},
           {"value = 1, step = inf", "step is inf"},
           {"value = true, step = 1", "'step' is for a number's slider"},
           {"value = [1, 2], step = 1", "'step' is for a number's slider"},
           {"value = 1, choices = []", "a list of the values"},
           {"value = 1, choices = 3", "a list of the values"},
           {"value = 1, choices = '1, 2'", "a list of the values"},
           {"value = 1, choices = [1, inf]", "choices.1 is inf"},
           {"value = 1, choices = [1, 'fast']", "'fast'"},
           {"value = 1, choices = [1, [2, 3]]", "but the parameter 'n' is a number"},
           {"value = [1, 2], choices = [1, 2]", "but the parameter 'n' is a vector"},
           {"value = 1, choices = [1, 2], max = 2", "'max' is for a slider"},
           {"value = 1, choices = [" + many + "]", "the limit of 1000"}}) {
    const std::string message = refusal_of(with_parameters("n = { " + keys + " }"));
    EXPECT_TRUE(contains(message, cause));
    EXPECT_TRUE(contains(message, "scenario:2:"));
  }
}

TEST(ASubject, IsAnyTextAndYieldsItsNameToAParameter) {
  const std::string text = "subject = 'Fish & <ships>'\n[species.a]";
  EXPECT_EQ(Scenario::from_text(text).subject(), "Fish & <ships>");
  EXPECT_EQ(Scenario::from_text(text).with({{"subject", "Birds"}}).subject(), "Birds");
  const Scenario hidden = Scenario::from_text(with_parameters("subject = 1"), "scenario", {{"subject", "2"}});
  EXPECT_EQ(hidden.subject(), "");
  EXPECT_EQ(Simulation(hidden).parameters()[0].value, Value(2));
  EXPECT_TRUE(contains(refusal_of("subject = 3\n[species.a]"), "'subject' must be text"));
}

}  // namespace
}  // namespace covey::test
