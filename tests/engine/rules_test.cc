#include <fmt/format.h>

#include "trial.h"

namespace covey::test {
namespace {

/// Species `a`, with the variables `x` and `y`, three states of which two are in a group, and the given rules.
std::string mind(std::string_view rules, int count = 1) {
  return fmt::format(R"({}[species.a]
    count = {}
    vars = {{ x = 1, y = 2 }}
    states = {{ calm = {{}}, wary = {{ group = 'upset' }}, wild = {{ group = 'upset', speed = 7 }} }}
    when = [{}])",
                     plane, count, rules);
}

TEST(Rules, OneSetIsSimultaneous) {
  Trial trial(mind("{ set = { x = 'y', y = 'x' } }"));
  EXPECT_EQ(trial.step().number(0, "x"), 2);
  EXPECT_EQ(trial.number(0, "y"), 1);
}

TEST(Rules, RunOnceEachSeeingWhatThoseAboveLeft) {
  Trial trial(mind("{ if = 'x == 10', set.y = 0 }, { set.x = '10 * x' }, { if = 'x == 10', set.y = 'y + x' }"));
  EXPECT_EQ(trial.step().number(0, "y"), 12);
}

TEST(Rules, ALetSeesVariablesAsTheyAreWhereItIsUsed) {
  Trial trial(mind("{ set.x = 'twice' }, { set.y = 'twice' }") + "\nlet.twice = '2 * x'\nmove.speed = 'twice + y'");
  EXPECT_EQ(trial.step().number(0, "y"), 4);
  EXPECT_EQ(trial.speed(0), 8);
}

TEST(Rules, ActInTheOrderSetGotoRaiseSendSaySpawnDie) {
  Trial trial(mind(R"({ die = true, spawn = { vars.y = 'x' }, say = 'x is {x}', send = { event = 'Bye', to = 'all' }, )"
                   R"(raise = 'Oh', goto = 'wild', set.x = 5 })"));
  EXPECT_EQ(trial.step().events(),
            (Lines{"0 state calm>wild", "0 raised Oh", "0 sent Bye", "0 said x is 5", "0 died", "1 born"}));
  EXPECT_EQ(trial.number(1, "y"), 5);
}

TEST(Rules, EventsComeByIdThenRule) {
  Trial trial(mind("{ say = 'one' }, { if = 'id != 1', say = 'two' }", 3));
  EXPECT_EQ(trial.step().events(), (Lines{"0 said one", "0 said two", "1 said one", "2 said one", "2 said two"}));
}

TEST(Rules, SayFillsInFormulas) {
  Trial trial(mind("{ say = '{id}: {x / 4} {pi:.2f} {[x, y]:.1f} {{x}}' }"));
  EXPECT_EQ(trial.step().events(), Lines{"0 said 0: 0.25 3.14 (1.0, 2.0) {x}"});
}

TEST(Rules, NaNInAConditionOrVariableStopsTheRunAndIsNamed) {
  for (const char* rule : {"{ if = 'sqrt(2.5 - id - step) > 0', set.x = 0 }", "{ set.x = 'sqrt(2.5 - id - step)' }",
                           "{ if = 'not (y > 0 and 0 > sqrt(2.5 - id - step))', set.x = 0 }"}) {
    const std::string message = failure_of(mind(rule, 3));
    EXPECT_TRUE(contains(message, "step 2"));
    EXPECT_TRUE(contains(message, "a 2") || contains(message, "agent 2")) << message;
    EXPECT_TRUE(contains(message, "when"));
  }
  EXPECT_TRUE(
      contains(failure_of(mind("{ set.x = 'count(s)' }", 2) + "\nsense.s.where = 'sqrt(-1 - distance) > 0'"), "NaN"));
}

TEST(Rules, WhatIsNotReachedCannotFail) {
  Trial trial(mind(R"({ in = 'wild', if = 'sqrt(-x) > 0', set.y = 0 }, { if = 'x < 0', set.y = 'sqrt(-x)' },
                      { if = 'x < 0 and sqrt(-x) > 0', set.y = 0 }, { if = 'x > 0 or sqrt(-x) > 0', set.y = 3 },
                      { if = '(sqrt(-x) if x < 0 else 1) > 0', set.y = 'y + (1 if x > 0 else sqrt(-x))' })"));
  EXPECT_EQ(trial.step().number(0, "y"), 4);
}

TEST(States, TheFirstGotoWinsAndLaterRulesWithOneAreSkipped) {
  Trial trial(mind("{ goto = 'wary' }, { goto = 'wild', set.x = 9 }, { in = 'calm', set.y = 9 }"));
  EXPECT_EQ(trial.step().state(0), "wary");
  EXPECT_EQ(trial.number(0, "x"), 1);
  EXPECT_EQ(trial.number(0, "y"), 9);
}

TEST(States, RulesSeeTheStateThatTheTurnBeganIn) {
  Trial trial(mind("{ in = 'calm', goto = 'wary' }, { in = 'wary', goto = 'wild' }, { set.x = 'in_state(calm) + 0' }"));
  EXPECT_EQ(trial.step().state(0), "wary");
  EXPECT_EQ(trial.number(0, "x"), 1);
  EXPECT_EQ(trial.step().state(0), "wild");
  EXPECT_EQ(trial.speed(0), 7) << "the move follows the new state";
}

TEST(States, AGroupHoldsItsStatesAndStandsForTheFirst) {
  Trial trial(mind("{ in = 'upset', set.x = 5 }, { in = ['calm', 'wild'], set.y = 5 }, { goto = 'upset' }"),
              {{.state = "calm"}, {.state = "wary"}, {.state = "wild"}});
  EXPECT_EQ(trial.step().numbers("x"), (Numbers{1, 5, 5}));
  EXPECT_EQ(trial.numbers("y"), (Numbers{5, 2, 5}));
  EXPECT_EQ(trial.events(), (Lines{"0 state calm>wary", "2 state wild>wary"}));
}

TEST(States, InStateAsksAboutOthersToo) {
  const Probe probe{plane + "[species.a]\nstates = { calm = {}, wild = { group = 'upset' } }\nsense.s = {}",
                    {{.at{0, 0}}, {.at{1, 0}, .state = "wild"}, {.at{3, 0}, .state = "wild"}}};
  EXPECT_EQ(probe.numbers("sum(s, in_state(other, upset))"), (Numbers{2, 1, 1}));
  EXPECT_EQ(probe.numbers("in_state(nearest(s), calm) + 2 * in_state(nobody, calm)"), (Numbers{0, 1, 0}));
}

TEST(States, GoingToThePresentOneDoesNotRestartItsClock) {
  Trial trial(mind("{ set.x = 'state_time' }, { if = 'step >= 2', goto = 'wary' }"));
  EXPECT_EQ(trial.step(2).number(0, "x"), 1);
  EXPECT_EQ(trial.step(2).number(0, "x"), 1);
  EXPECT_EQ(trial.step(3).number(0, "x"), 4);
  EXPECT_EQ(trial.events(), Lines{});
}

TEST(States, AMoveInANewStateSeesItsClockAtZero) {
  Trial trial(mind("{ if = 'step == 3', goto = 'wary' }") + "\nmove.speed = '10 * in_state(wary) + state_time'");
  EXPECT_EQ(trial.step(3).speed(0), 2);
  EXPECT_EQ(trial.step().speed(0), 10);
}

TEST(States, TwoThatTradeByChanceHoldHalfEach) {
  Trial trial(mind(
      "{ in = 'calm', if = 'chance(0.5)', goto = 'wary' }, { in = 'wary', if = 'chance(0.5)', goto = 'calm' }", 4000));
  EXPECT_NEAR(mean_of(trial.step(5).numbers("state")), 0.5, 0.03);
}

TEST(States, ClocksDoNotGatherRounding) {
  for (const char* clock : {"state_time", "age", "time"}) {
    Trial trial("run.dt = 0.1\n" + mind(fmt::format("{{ if = '{} >= 1', goto = 'wary' }}", clock)));
    EXPECT_EQ(trial.step(10).state(0), "calm") << clock;
    EXPECT_EQ(trial.step().state(0), "wary") << clock;
  }
  Trial later("run.dt = 0.1\n" + mind("{ if = 'step == 33', goto = 'wary' }, "
                                      "{ in = 'wary', if = 'state_time >= 1', goto = 'wild' }"));
  EXPECT_EQ(later.step(43).state(0), "wary");
  EXPECT_EQ(later.step().state(0), "wild");
}

TEST(Raise, IsHeardOnlyByTheAgentsOwnRulesFurtherDown) {
  Trial trial(
      mind("{ event = 'Oh', set.x = 9 }, { if = 'id == 0 and step == 0', raise = ['Ah', 'Oh'] }, "
           "{ event = 'Oh', set.y = 'y + 1' }",
           2));
  EXPECT_EQ(trial.step(2).numbers("x"), (Numbers{1, 1}));
  EXPECT_EQ(trial.numbers("y"), (Numbers{3, 2}));
}

/// In the first step those for whom `senders` holds send their id plus 100.
std::string calling(const std::string& line, std::string_view senders, std::string_view to,
                    std::string_view more = "") {
  return fmt::format(R"({}[species.a]
    vars = {{ heard = 0, word = 0, caller = 'nobody' }}
    sense.close = {{ radius = 2, of = 'all', self = true }}
    [[species.a.when]]
    if = 'step == 0 and ({})'
    send = {{ event = 'Call', to = '{}', value = 'id + 100' }}
    {}
    [[species.a.when]]
    event = 'Call'
    set = {{ heard = 'heard + 1', word = 'event.value', caller = 'event.sender' }}
    [species.b]
    like = 'a')",
                     line, senders, to, more);
}

TEST(Send, ReachesAllASpeciesASenseOrOneAgentInTheNextStepOnly) {
  const auto hearers = [](std::string_view to) {
    Trial trial(calling(plane, "id == 0", to),
                {{{0, 0}}, {{1, 0}}, {{9, 0}}, {.at{2, 0}, .species = "b"}, {.at{9, 9}, .species = "b"}});
    EXPECT_EQ(trial.step().numbers("heard"), Numbers(3, 0));
    trial.step(3);
    Numbers heard;
    for (Id id = 0; id < 5; ++id) heard.push_back(trial.number(id, "heard"));
    return heard;
  };
  EXPECT_EQ(hearers("all"), (Numbers{0, 1, 1, 1, 1}));
  EXPECT_EQ(hearers("a"), (Numbers{0, 1, 1, 0, 0}));
  EXPECT_EQ(hearers("b"), (Numbers{0, 0, 0, 1, 1}));
  EXPECT_EQ(hearers("close"), (Numbers{0, 1, 0, 1, 0}));
  EXPECT_EQ(hearers("best(close, distance)"), (Numbers{0, 0, 0, 1, 0}));
  EXPECT_EQ(hearers("self"), (Numbers{1, 0, 0, 0, 0}));
  EXPECT_EQ(hearers("nobody"), Numbers(5, 0));
}

TEST(Send, WaitsForTheNextStepEvenForALaterTurn) {
  Trial trial(calling("run.turns = ['a', 'b']\n" + plane, "id == 0", "b"), {{}, {.species = "b"}});
  EXPECT_EQ(trial.step().number(1, "heard"), 0);
  EXPECT_EQ(trial.step().number(1, "heard"), 1);
}

TEST(Send, HearersAreFixedOnSending) {
  Trial trial(calling(plane, "id == 0", "close"), {{{0, 0}}, {{1, 0}, Vec{50, 0}}, {{9, 0}, Vec{-8, 0}}});
  EXPECT_EQ(trial.step(2).numbers("heard"), (Numbers{0, 1, 0}));
  Trial parent(calling(plane, "id == 0", "all", "spawn = {}"), {{}, {}});
  EXPECT_EQ(parent.step(2).numbers("heard"), (Numbers{0, 1, 0}));
}

TEST(Send, ARuleFiresOnceForTheSenderThatStoodNearestToWhereTheHearerIsNow) {
  for (const std::string& line : every_world()) {
    Trial trial(calling(line, "id < 2", "all"), {{inside(line, {-10, 0}), Vec{19, 0}},
                                                 {inside(line, {10, 0}), Vec{-19, 0}},
                                                 {inside(line, {-5, 0}), Vec{12, 0}},
                                                 {inside(line)}});
    EXPECT_EQ(trial.step(2).numbers("heard"), Numbers(4, 1)) << line;
    EXPECT_EQ(trial.numbers("caller"), (Numbers{1, 0, 1, 0})) << line;
    EXPECT_EQ(trial.numbers("word"), (Numbers{101, 100, 101, 100})) << line;
  }
}

TEST(Send, IsHeardThoughTheSenderHasDied) {
  Trial trial(calling(plane, "id == 0", "all", "die = true"), {{}, {}});
  EXPECT_EQ(trial.step(2).number(1, "word"), 100);
}

TEST(Send, CarriesVectorsAndAgents) {
  Trial trial(plane + R"(
    [species.a]
    vars = { place = [0, 0], friend = 'nobody' }
    when = [{ send = [{ event = 'Here', to = 'a', value = 'position' }, { event = 'Me', to = 'a', value = 'self' }] },
            { event = 'Here', set.place = 'event.value' }, { event = 'Me', set.friend = 'event.value' }])",
              {{{1, 2}, Vec{5, 0}}, {{3, 4}}});
  EXPECT_EQ(trial.step(2).vector(1, "place"), (Vec{1, 2}));
  EXPECT_EQ(trial.numbers("friend"), (Numbers{1, 0}));
}

TEST(SetSize, LaterRulesSeeItAtOnceAndOthersInTheNextTurn) {
  Trial trial(plane + R"toml(
    [species.a]
    start.size = 1
    vars = { own = 0, seen = 0 }
    sense.s = {}
    when = [{ if = "id == 0", set.size = "size * 3" }, { set = { own = "size", seen = "sum(s, other.size)" } }]
  )toml",
              {{{0, 0}}, {{5, 0}}});
  EXPECT_EQ(trial.step().numbers("size"), (Numbers{3, 1}));
  EXPECT_EQ(trial.numbers("own"), (Numbers{3, 1}));
  EXPECT_EQ(trial.numbers("seen"), (Numbers{1, 1}));
  EXPECT_EQ(trial.step().numbers("seen"), (Numbers{1, 3}));
  EXPECT_EQ(Simulation::restore(trial.run().save()).read(0, "size"), (Numbers{9, 1}));
}

TEST(SetSize, AMealCanGrowTheEaterAndShrinkThePrey) {
  Trial trial(plane + R"toml(
    species.a.eat = { of = "b", radius = 2, kill = false, set.size = "size + other.size / 4", set_other.size = "other.size * 0.75" }
    species.b.start.size = 16
  )toml",
              {{{0, 0}}, {.at = {1, 0}, .species = "b"}});
  EXPECT_EQ(trial.step(2).number(0, "size"), 4 + 3);
  EXPECT_EQ(trial.number(1, "size"), 9);
}

TEST(SetSize, MustBeANumberThatIsNotNegative) {
  const std::string one = "[species.a]\ncount = 1\n";
  EXPECT_TRUE(contains(failure_of(one + "when.set.size = '1 - step'"),
                       "set.size is -1 for a 0. It must be finite, and zero or more."));
  EXPECT_TRUE(contains(refusal_of(one + "when.set.size = [1, 1]"), "a vector, where a number is needed"));
  EXPECT_TRUE(contains(refusal_of(one + "when.spawn.vars.size = 1"), "Write 'size' beside 'vars', not in it."));
}

TEST(States, ALimitOrASenseIsCheckedOnlyWhereItIsUsed) {
  for (const std::string keys : {"states.young = { speed = 9, max_speed = '20 - step' }",
                                 "states.young = { heading = [1, 0], max_turn_degrees = '20 - age' }",
                                 "sense.s.radius = '20 - step'\nstates.young.heading = 'unit(cohesion(s))'",
                                 "sense.s.nearest = '20 - age'\nstates.young.speed = 'count(s)'",
                                 "eat = { in = 'young', radius = '20 - time', kill = false }\nstates.young = {}"}) {
    const auto growing_up_at = [&](int step) {
      return "[species.a]\ncount = 3\n" + keys + "\nstates.old = {}\nwhen = [{ if = 'step == " + std::to_string(step) +
             "', goto = 'old' }]";
    };
    EXPECT_EQ(Trial(growing_up_at(10)).step(40).run().steps_done(), 40) << keys;
    EXPECT_TRUE(contains(failure_of(growing_up_at(30)), "It must be zero or more")) << keys;
  }
}

}  // namespace
}  // namespace covey::test
