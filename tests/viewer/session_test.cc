#include "server/session.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "server/commands.h"
#include "server/reports.h"

namespace covey::server {
namespace {

const std::string walkers = R"toml(
[parameters]
walkers = 2
pace = 1
[world]
shape = "rectangle"
size = 100
[species.walker]
count = "walkers"
start = { position = "[10, 10 + 10 * id]", heading = [1, 0] }
move.speed = "pace"
)toml";

Session session_of(const std::string& text) { return Session({.scenario = Scenario::from_text(text)}); }

void take_steps(Session& session, int steps) {
  for (int step = 0; step < steps; ++step) session.step();
}

void expect_replay_ends_alike(Session& session) {
  const Simulation& lived = session.simulation();
  Simulation replayed(Scenario::from_text(session.stirred_scenario()));
  replayed.step(replayed.planned_steps());
  if (replayed.steps_done() > lived.steps_done()) {
    session.release();
    session.step();
  }
  EXPECT_EQ(replayed.steps_done(), lived.steps_done());
  EXPECT_EQ(replayed.state_hash(), lived.state_hash());
}

void stir_at_random(Session& session, std::mt19937& random) {
  const auto below = [&](std::size_t end) { return random() % end; };
  const Geometry& geometry = session.simulation().geometry();
  const auto place = [&] {
    const auto along = [&](int axis) { return geometry.size[axis] * static_cast<double>(below(997)) / 997; };
    return fmt::format("[{}, {}, {}]", along(0), along(1), along(2));
  };
  const std::vector<NamedValue> parameters = session.parameters();
  const NamedValue& parameter = parameters[below(parameters.size())];
  const std::size_t id = below(std::max<std::size_t>(session.simulation().count(), 1));
  std::vector commands{
      fmt::format(R"({{"do": "add", "species": {}, "positions": [{}, {}]}})", below(session.scene().species.size()),
                  place(), place()),
      fmt::format(R"({{"do": "remove", "ids": [{}, {}]}})", id, id + 1),
      fmt::format(R"({{"do": "drag", "id": {}, "position": {}}})", id, place()),
      fmt::format(R"({{"do": "steer", "id": {}, "position": {}}})", id, place()),
      fmt::format(R"({{"do": "set", "name": "{}", "value": {}}})", parameter.name, 1.01 * parameter.value.number()),
      std::string(R"({"do": "release"})")};
  for (const SpeciesInfo& species : session.scene().species) {
    if (!species.is_grid || species.variables.empty()) continue;
    commands.push_back(fmt::format(R"({{"do": "paint", "name": "{}", "value": 1, "positions": [{}], "reach": 2}})",
                                   species.variables[below(species.variables.size())].name, place()));
  }
  try {
    run_command(session, commands[below(commands.size())]);
  } catch (const InputError&) {
    // Such as a drop on a rock. It must leave no trace in the saved scenario.
  }
}

TEST(Stirring, EveryBundledScenarioReplaysToTheSameHash) {
  for (const std::string& name : Scenario::bundled()) {
    SCOPED_TRACE(name);
    Session session({.scenario = Scenario::load(name), .options = {.seed = 77, .threads = 1}});
    std::mt19937 random(5);
    for (int round = 0; round < 30; ++round) {
      stir_at_random(session, random);
      take_steps(session, round % 2);
    }
    ASSERT_FALSE(session.status().failed) << session.status().ended;
    expect_replay_ends_alike(session);

    Simulation untouched(Scenario::load(name), {.seed = 77, .threads = 1});
    untouched.step(session.simulation().steps_done());
    EXPECT_NE(untouched.state_hash(), session.simulation().state_hash());
  }
}

TEST(Stirring, ComesBeforeTheScenariosOwnEntriesForThatStep) {
  Session session = session_of(walkers + R"toml(
[[at]]
step = 3
add = { species = "walker", position = [1, 1] }
set = { pace = 2 }
)toml");
  take_steps(session, 3);
  session.add(0, std::array{Vec{50, 50}});
  session.set_parameter("pace", 3.0);
  take_steps(session, 2);
  EXPECT_EQ(session.simulation().count(), 4);
  expect_replay_ends_alike(session);
}

TEST(Stirring, AChangeAtThePresentStepIsSavedToo) {
  Session session = session_of(walkers);
  take_steps(session, 2);
  session.remove(std::array<Id, 1>{0});
  expect_replay_ends_alike(session);
  EXPECT_EQ(session.simulation().steps_done(), 3);
}

/// The run ends at step 2, when an entry of its own removes the last walker.
const std::string ending_walkers = walkers + R"toml(
[run]
until = "count(walker) == 0"
[[at]]
step = 2
remove = {}
)toml";

TEST(Stirring, ARunThatItsOwnEntryEndedIsSavedWithThatEntry) {
  Session session = session_of(ending_walkers);
  take_steps(session, 3);
  EXPECT_EQ(session.simulation().count(), 0);
  expect_replay_ends_alike(session);
}

TEST(Stirring, AfterTheEndComesAfterTheScenariosOwnEntries) {
  Session session = session_of(ending_walkers);
  take_steps(session, 3);
  session.add(0, std::array{Vec{50, 50}});
  take_steps(session, 2);
  EXPECT_EQ(session.simulation().steps_done(), 4);
  expect_replay_ends_alike(session);
}

TEST(Stirring, AHoldInAStepThatWasRefusedIsNotSaved) {
  Session session = session_of(walkers + "[run]\nuntil = \"pace == 1\"\n");
  session.hold(0, {30, 30}, false);
  session.step();
  session.release();
  session.set_parameter("pace", 2.0);
  session.step();
  EXPECT_EQ(session.simulation().positions(0)[0], (Vec{32, 30}));
  expect_replay_ends_alike(session);
}

TEST(Stirring, ASeedTooLargeForTomlIsNamedInTheFirstLine) {
  Session session = session_of(walkers + "move.heading = \"random_direction()\"\n");
  constexpr std::uint64_t seed = std::uint64_t{1} << 63U;
  session.reset(seed - 1, false);
  take_steps(session, 2);
  expect_replay_ends_alike(session);
  session.reset(seed, false);
  EXPECT_NE(session.stirred_scenario().find("Run with --seed 9223372036854775808,"), std::string::npos);
}

TEST(Stirring, AFailedRunIsSavedAsFarAsItsFaultWithNoHash) {
  Session session = session_of(walkers + "move.heading = \"[1, 0] / (2 - step)\"\n");
  take_steps(session, 3);
  const std::string saved = session.stirred_scenario();
  EXPECT_NE(saved.find("there is no state hash"), std::string::npos);
  Simulation replayed(Scenario::from_text(saved));
  EXPECT_THROW(replayed.step(replayed.planned_steps()), RunError);
}

TEST(Stirring, AHoldEndsUnlessItIsRenewed) {
  Session session = session_of(walkers);
  const Clock::time_point before = Clock::now();
  session.hold(1, {70, 80}, false);
  session.check_hold(before + Session::hold_lease);
  EXPECT_EQ(session.held().size(), 1);
  session.check_hold(Clock::now() + 2 * Session::hold_lease);
  EXPECT_EQ(session.held().size(), 0);
}

TEST(Stirring, TheLongestJournalStillLoadsAndALongerOneIsRefused) {
  Session session = session_of(walkers);
  session.hold(0, {1.0 / 3, 2.0 / 3}, false);
  const std::size_t entry =
      std::string(
          "[[at]]\nstep = 10000\nchange = { where = 'id == 0', position = [, ] }\nhold = { where = 'id == 0' }\n\n")
          .size() +
      36;
  take_steps(session, static_cast<int>(Journal::most_bytes / entry) - 1);
  EXPECT_NO_THROW(Scenario::from_text(session.stirred_scenario()));
  take_steps(session, 2000);
  EXPECT_THROW(session.stirred_scenario(), RunError);
}

TEST(Stirring, AHeldAgentStaysWhereItIsPutUntilReleased) {
  Session session = session_of(walkers);
  session.hold(1, {70, 80}, false);
  take_steps(session, 5);
  EXPECT_EQ(session.simulation().positions(0), (std::vector<Vec>{{15, 10}, {70, 80}}));
  session.release();
  session.step();
  EXPECT_EQ(session.simulation().positions(0)[1], (Vec{71, 80}));
}

TEST(Stirring, ASteeredAgentGoesAFifthOfTheWayAndFacesThePointer) {
  Session session = session_of(walkers);
  session.hold(0, {10, 60}, true);
  session.step();
  EXPECT_EQ(session.simulation().positions(0)[0], (Vec{10, 20}));
  EXPECT_EQ(session.simulation().velocities(0)[0], (Vec{0, 1}));
}

TEST(Session, WatchingChangesNothing) {
  Session session({.scenario = Scenario::load("pond")});
  for (int step = 0; step < 30; ++step) {
    status_report(session, step % 2);
    session.step();
  }
  Simulation alone(Scenario::load("pond"));
  alone.step(30);
  EXPECT_EQ(session.simulation().state_hash(), alone.state_hash());
}

TEST(Session, ASliderActsAtOnceOrSaysThatItNeedsARestart) {
  Session session = session_of(walkers);
  session.set_parameter("pace", 4.0);
  session.step();
  EXPECT_EQ(session.simulation().positions(0)[0].x, 14);
  EXPECT_FALSE(session.status().restart_due);

  session.set_parameter("walkers", 5.0);
  EXPECT_TRUE(session.status().restart_due);
  session.reset({}, false);
  session.step();
  EXPECT_EQ(session.simulation().count(), 5);
  EXPECT_EQ(session.simulation().positions(0)[0].x, 14);
  session.reset({}, true);
  EXPECT_EQ(session.simulation().count(), 2);
}

TEST(Session, ARefusedEditLeavesTheOldModelRunning) {
  Session session = session_of(walkers);
  take_steps(session, 2);
  EXPECT_THROW(session.edit(walkers + "move.heading = \"nowhere\"\n"), InputError);
  session.step();
  EXPECT_EQ(session.simulation().positions(0)[0].x, 13);
}

TEST(Session, AnEditKeepsTheCommandLinesSettingsWhileTheyApply) {
  Session session({.scenario = Scenario::from_text(walkers, "w", {{"walkers", "3"}})});
  session.edit(walkers + "# more\n");
  EXPECT_EQ(session.simulation().count(), 3);
  session.edit("[species.stone]\ncount = 7\n");
  EXPECT_EQ(session.simulation().count(), 7);
}

TEST(Session, ASeedInTheTextBeatsThePagesAndIfChangedTheCommandLines) {
  const auto seeded = [](int seed) { return fmt::format("{}[run]\nseed = {}\n", walkers, seed); };
  Session session({.scenario = Scenario::from_text(seeded(5)), .options = {.seed = 42}});
  session.edit(seeded(5) + "# more\n");
  EXPECT_EQ(session.simulation().seed(), 42);
  session.edit(seeded(6));
  EXPECT_EQ(session.simulation().seed(), 6);
  session.reset(77, false);
  session.edit(seeded(6));
  EXPECT_EQ(session.simulation().seed(), 6);
  session.reset(77, false);
  session.edit(walkers);
  EXPECT_EQ(session.simulation().seed(), 77);
}

TEST(Session, AMeasureThatFailsAtTheStartEndsTheRunAtItsLine) {
  Session session = session_of(walkers);
  session.edit(
      "[measures]\ncrowd = \"mean(a, count(s))\"\n[species.a]\ncount = 2\nvars.r = -1\nsense.s.radius = \"r\"\n");
  EXPECT_TRUE(session.status().failed);
  EXPECT_EQ(session.status().fault.value_or(InputError("")).location().line, 6);
}

TEST(Session, AFailedRunSaysWhyAndCanBeReset) {
  Session session = session_of(walkers + "move.heading = \"[1, 0] / (2 - step)\"\n");
  take_steps(session, 5);
  EXPECT_TRUE(session.status().failed);
  EXPECT_FALSE(session.status().playing);
  EXPECT_NE(session.status().ended.find("move.heading"), std::string::npos);
  session.reset({}, false);
  EXPECT_TRUE(session.status().playing);
  EXPECT_EQ(session.status().ended, "");
}

TEST(Commands, MalformedOnesAreRefusedAndChangeNothing) {
  Session session = session_of(walkers);
  const std::int64_t serial = session.status().serial;
  for (const std::string& command : std::vector<std::string>{
           "", "[]", "{}", R"({"do": 1})", R"({"do": "fly"})", R"({"do": "rate", "rate": -1})",
           R"({"do": "reset", "seed": "-1"})", R"({"do": "reset", "seed": "1.5"})",
           R"({"do": "set", "name": "x", "value": 1})", R"({"do": "set", "name": "pace", "value": [1, 2]})",
           R"({"do": "set", "name": "pace", "value": 1e999})", R"({"do": "add", "species": 1, "positions": [[1, 1]]})",
           R"({"do": "add", "species": 0, "positions": [[1]]})",
           R"({"do": "add", "species": 0, "positions": [[500, 1]]})", R"({"do": "remove", "ids": [0.5]})",
           R"({"do": "open", "name": "scenarios/pond.toml"})", std::string(100'000, '[')}) {
    EXPECT_THROW(run_command(session, command), InputError) << command.substr(0, 80);
  }
  EXPECT_EQ(session.status().serial, serial);
}

TEST(Reports, AFloodOfEventsIsSaidToBeUncounted) {
  Session session = session_of("[species.crier]\ncount = 4001\nwhen = [{ say = \"oh\" }]\n");
  session.step();
  const auto tallies = nlohmann::json::parse(status_report(session, nobody)).at("readings").at("events");
  EXPECT_EQ(tallies.at("said").dump(), R"({"count":4000,"incomplete":true})");
  EXPECT_EQ(tallies.at("born").dump(), R"({"count":0,"incomplete":false})");
}

TEST(Reports, AnInspectionNamesTheNeighboursAndTheVectors) {
  const Session session = session_of(walkers + "sense.near = { radius = 12 }\nlet.pull = \"cohesion(near)\"\n");
  const auto inspection = nlohmann::json::parse(status_report(session, 0)).at("inspection");
  EXPECT_EQ(inspection.at("senses").dump(),
            R"([{"count":1,"kind":"","link":"","name":"near","neighbours":[1],"radius":12.0,"viewDegrees":360.0,)"
            R"("wallCount":0,"walls":[]}])");
  EXPECT_EQ(inspection.at("lets").dump(), R"([{"name":"pull","value":[0.0,10.0]}])");
}

TEST(Session, KeepsAListThatWasSetUntilItsLengthChanges) {
  Session session = session_of(R"toml(
    parameters = { n = 2, gain = "[i for i in range(n)]" }
    species.ant = { count = 1, vars.total = 0, when.set.total = "total + sum(gain)" }
  )toml");
  const auto gain = [&] { return session.simulation().list_parameters().at(0).numbers; };
  run_command(session, R"({"do": "set", "name": "n", "value": 3})");
  session.reset({}, false);
  run_command(session, R"({"do": "set-list", "name": "gain", "numbers": [7, 8, 9]})");
  EXPECT_THROW(run_command(session, R"({"do": "set-list", "name": "gain", "numbers": [7]})"), InputError);
  EXPECT_THROW(run_command(session, R"({"do": "set", "name": "gain", "value": 7})"), InputError);
  session.step();
  expect_replay_ends_alike(session);
  session.reset({}, false);
  EXPECT_EQ(gain(), (std::vector<double>{7, 8, 9}));
  run_command(session, R"({"do": "set", "name": "n", "value": 4})");
  session.reset({}, false);
  EXPECT_EQ(gain(), (std::vector<double>{0, 1, 2, 3}));
}

}  // namespace
}  // namespace covey::server
