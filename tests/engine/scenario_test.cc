#include <fmt/format.h>

#include <algorithm>

#include "trial.h"

namespace covey::test {
namespace {

TEST(Parameters, TakeEachFormAndMayReferForward) {
  const Trial trial(plane + R"(
    [parameters]
    twice = '2 * base'
    base = { value = 30, min = 0, max = 10, about = 'Past its slider' }
    wind = [1, 'twice']
    on = true
    [species.a])");
  const std::vector<NamedValue> values = trial.run().parameters();
  ASSERT_EQ(values.size(), 4U);
  EXPECT_EQ(values[0].name, "twice");
  EXPECT_EQ(values[0].value, Value(60));
  EXPECT_EQ(values[2].value, Value(Vec{1, 60}));
  EXPECT_EQ(values[3].value, Value(Type::truth, {1}));
  const ParameterInfo& base = trial.run().scenario().parameters()[1];
  EXPECT_EQ(base.max, 10);
  EXPECT_EQ(base.about, "Past its slider");
}

TEST(Parameters, MayStandWhereverANumberMay) {
  const Trial trial(R"(
    parameters.n = 4
    world = { shape = 'rectangle', size = ['n', '2 * n'] }
    run = { steps = '3 * n', dt = '1 / n', seed = 'n + 1' }
    [species.a]
    count = 'n'
    sense.s = { nearest = 'n - 2', view_degrees = '90 * n' })");
  EXPECT_EQ(trial.run().geometry().size, (Vec{4, 8}));
  EXPECT_EQ(trial.run().planned_steps(), 12);
  EXPECT_EQ(trial.run().dt(), 0.25);
  EXPECT_EQ(trial.run().seed(), 5U);
  EXPECT_EQ(trial.run().inspect(0).value_or(Inspection{}).senses.at(0).neighbours.size(), 2U);
}

TEST(Overrides, SetAParameterOrAnyDottedKey) {
  const Scenario pond = Scenario::load("pond", {{"frogs", "2 + 1"},
                                                {"world.shape", "rectangle"},
                                                {"world.size", "[30, 20]"},
                                                {"species.bug.count", "4 * frogs"},
                                                {"species.bug.start.size", "2"}});
  const Trial trial(pond);
  EXPECT_EQ(trial.run().count(1), 12U);
  EXPECT_EQ(trial.run().geometry().shape, Shape::rectangle);
  EXPECT_EQ(trial.run().geometry().size, (Vec{30, 20}));
  EXPECT_EQ(trial.number(5, "size"), 2);
  EXPECT_EQ(pond.parameters()[0].max, 10);
  EXPECT_EQ(Trial(pond.text_with_overrides()).step(20).run().state_hash(), Trial(pond).step(20).run().state_hash());
  EXPECT_TRUE(contains(message_of<InputError>([&] { pond.with({{"frog_vison", "3"}}); }), "'frog_vision'"));
  EXPECT_TRUE(contains(message_of<InputError>([&] { pond.with({{"world.shap", "box"}}); }), "'shape'"));
}

TEST(Overrides, WrittenOutGiveTheSameRunOfEveryBundledScenario) {
  for (const std::string& name : Scenario::bundled()) {
    const Scenario scenario = Scenario::load(name, {{"run.seed", "5"}});
    EXPECT_EQ(Trial(scenario.text_with_overrides()).step(3).run().state_hash(),
              Trial(scenario).step(3).run().state_hash())
        << name;
  }
}

TEST(Like, MergesTablesAndReplacesLists) {
  Trial trial(plane + R"(
    [species.child]
    like = 'parent'
    vars.b = 20
    move = { velocity = [9, 0] }
    when = [{ say = 'child' }]
    [species.parent]
    like = 'root'
    vars = { a = 1, b = 2 }
    move = { heading = [0, 1], speed = 1, max_speed = 4 }
    when = [{ say = 'parent' }]
    [species.root]
    count = 1
    start.size = 3)");
  EXPECT_EQ(trial.step().events(), (Lines{"0 said child", "1 said parent"}));
  EXPECT_EQ(trial.number(0, "a") + trial.number(0, "b") + trial.number(0, "size"), 24);
  EXPECT_EQ(trial.velocity(0), (Vec{4, 0}));
  EXPECT_EQ(trial.velocity(1), (Vec{0, 1}));
}

TEST(Like, ASenseWithoutOfLooksAtTheNewSpecies) {
  const Probe probe{plane + "[species.b]\nsense.s = {}\n[species.a]\nlike = 'b'",
                    {{.species = "b"}, {.species = "a"}, {.species = "a"}, {.species = "a"}}};
  EXPECT_EQ(probe.numbers("count(s)"), Numbers(3, 2));
}

TEST(Until, IsTestedBeforeEachStep) {
  Simulation run(Scenario::from_text(plane + "run.until = 'mean(a, position.x) >= 3'\n[species.a]\ncount = 1\n"
                                             "start = { position = [0, 0], heading = [1, 0], speed = 1 }"));
  EXPECT_EQ(run.step(100), 3);
  EXPECT_EQ(run.step(), 0);
  EXPECT_EQ(run.agent_steps(), 3);
  EXPECT_EQ(Simulation(Scenario::from_text(plane + "run.until = 'true'\n[species.a]")).step(), 0);
}

TEST(Measures, AgentsReadThemAsAtTheStartOfTheStep) {
  Trial trial(plane + R"(
    run.turns = ['a', 'b']
    measures = { doubled = '2 * reach', reach = 'mean(a, position.x)' }
    [species.a]
    [species.b]
    vars.seen = 0
    when = [{ set.seen = 'doubled' }])",
              {{{5, 0}, Vec{1, 0}}, {.species = "b"}});
  EXPECT_EQ(trial.step(2).number(1, "seen"), 12);
  EXPECT_EQ(trial.measure("doubled").number(), 14);
  EXPECT_EQ(trial.run().measures()[0].name, "doubled");
}

/// The speed of an agent that follows the parameter `pace`, in each of six steps of half a unit of time.
Numbers paces(std::string_view entries) {
  Trial trial(
      fmt::format("{}run.dt = 0.5\nparameters = {{ knob = 0, pace = '2 * knob' }}\nat = [{}]\n[species.a]\ncount = "
                  "1\nmove.speed = 'pace'",
                  plane, entries));
  Numbers speeds;
  while (speeds.size() < 6) speeds.push_back(trial.step().speed(0));
  return speeds;
}

TEST(At, ActsBeforeItsStepAndRepeats) {
  EXPECT_EQ(paces("{ step = 0, set.knob = 1 }"), Numbers(6, 2));
  EXPECT_EQ(paces("{ step = 2, set.knob = 1 }"), (Numbers{0, 0, 2, 2, 2, 2}));
  EXPECT_EQ(paces("{ time = 2, set.knob = 1 }"), (Numbers{0, 0, 0, 0, 2, 2}));
  EXPECT_EQ(paces("{ time = 1.2, set.knob = 1 }"), (Numbers{0, 0, 0, 2, 2, 2}));
  EXPECT_EQ(paces("{ step = 1, every = 2, set.knob = 'knob + 1' }"), (Numbers{0, 2, 2, 4, 4, 6}));
  EXPECT_EQ(paces("{ time = 0, every = 1.5, set.knob = 'knob + 1' }"), (Numbers{2, 2, 2, 4, 4, 4}));
  EXPECT_EQ(paces("{ step = 1, set.knob = 1 }, { step = 1, set.knob = '10 * pace' }")[1], 40);
  EXPECT_EQ(paces("{ step = 1, set.pace = 5 }, { step = 2, set.knob = 1 }"), (Numbers{0, 5, 5, 5, 5, 5}));
}

TEST(At, ATimeIsNotMissedByRounding) {
  Trial trial(plane + "run.dt = 0.1\nat = [{ time = 0.3, every = 0.3, add.species = 'a' }]\n[species.a]");
  for (std::size_t step = 0; step < 100; ++step) ASSERT_EQ(trial.step().run().count(), step / 3) << step;
}

TEST(At, AddsRemovesAndChangesAgents) {
  Trial trial(plane + R"(
    at = [{ step = 1, add = { species = 'a', count = 2, position = [7, 7], speed = 1, heading = [0, 1], vars.x = 5 } },
          { step = 2, remove = { species = 'a', where = 'id % 2 == 0' } },
          { step = 3, change = { where = 'x == 5', velocity = [3, 0], vars.x = 'x + id' } },
          { step = 4, remove = { species = 'a' } }]
    [species.a]
    count = 2
    start.size = 3
    vars.x = 1)");
  EXPECT_EQ(trial.step(2).events(), (Lines{"2 born", "3 born"}));
  EXPECT_EQ(trial.position(3), (Vec{7, 8}));
  EXPECT_EQ(trial.number(3, "size"), 3);
  EXPECT_EQ(trial.step().events(), (Lines{"0 died", "2 died"}));
  EXPECT_EQ(trial.step().numbers("x"), (Numbers{1, 8}));
  EXPECT_EQ(trial.position(3), (Vec{10, 9}));
  EXPECT_EQ(trial.step().run().count(), 0U);
}

TEST(At, AFormulaFollowsTheParameterThatChangesAndKeepsTheOthers) {
  Trial trial(plane + R"toml(
    parameters = { a = 0, b = 9 }
    at = [{ step = 1, set.a = 4 }, { step = 2, set.b = 25 }]
    [species.one]
    count = 1
    vars.x = 0
    when.set.x = '100 * sqrt(a) + 10 * sqrt(b) + cos(a - 4 * min(a, 1)) + abs(step)')toml");
  for (const double x : {31, 232, 253, 254}) EXPECT_EQ(trial.step().numbers("x"), Numbers{x});
}

TEST(At, AChangedRadiusTakesEffectAtOnce) {
  Trial trial(plane + R"(
    parameters.vision = 1
    at = [{ step = 1, set.vision = 50 }]
    [species.a]
    sense.s.radius = 'vision'
    move.speed = 'count(s)')",
              {{{0, 0}}, {{40, 0}}});
  EXPECT_EQ(trial.step().speed(0), 0);
  EXPECT_EQ(trial.step().speed(0), 1);
}

TEST(Scenario, DescribesItsStatesInFileOrderWithTheirColours) {
  const Scenario scenario = Scenario::from_text(plane + R"(
    [species.a]
    color = '#112233'
    states.zebra = {}
    states.ant = { group = 'small' }
    states.mite = { group = 'small', color = '#000001' }
    states.small = { color = '#445566', group = 'alive' }
    when = [{ in = 'zebra', event = 'Shrink', goto = 'small' }, { send = { event = 'Grow', to = 'all' } }])");
  const std::vector<StateInfo>& states = scenario.species()[0].states;
  ASSERT_EQ(states.size(), 3U);
  EXPECT_EQ(states[0].color + states[1].color + states[2].color, "#112233#445566#000001");
  EXPECT_EQ(states[1].groups, (Lines{"small", "alive"}));
  EXPECT_TRUE(contains(scenario.diagram(0), "Shrink"));
  ASSERT_EQ(scenario.warnings().size(), 3U);
  for (const char* slip : {"'mite'", "'Shrink'", "'Grow'"}) {
    EXPECT_TRUE(std::ranges::any_of(scenario.warnings(), [&](const std::string& text) -> bool {
      return contains(text, slip);
    })) << slip;
  }
}

TEST(Scenario, ReadsTheSameAsPeopleSaveIt) {
  const std::string clean(Scenario::bundled_text("event-flock"));
  std::string windows;
  std::string wide = "\xFF\xFE";
  for (const char c : clean) windows += c == '\n' ? std::string("\r\n") : std::string(1, c);
  for (const char c : windows) wide += std::string{c, '\0'};
  const auto hash_of = [](const std::string& text) { return Trial(text).step(3).run().state_hash(); };
  for (const std::string& text : {windows, "\xEF\xBB\xBF" + clean, wide, "# caf\xE9\n" + clean}) {
    EXPECT_EQ(hash_of(text), hash_of(clean));
  }
}

}  // namespace
}  // namespace covey::test
