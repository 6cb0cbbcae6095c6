#include "covey/experiment.h"

#include <cmath>
#include <map>
#include <set>

#include "covey/sweep_file.h"
#include "science/scratch_folder.h"

namespace covey {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

/// After n steps both ants are at x = n * pace.
Scenario walking_ants(const std::vector<Override>& overrides = {}) {
  return Scenario::from_text(R"toml(
    parameters = { pace = 1, goal = 1000 }
    world.shape = "plane"
    run = { steps = 10, until = "mean(ant, position.x) >= goal" }
    measures = { east = "mean(ant, position.x)", way = "[pace, 1 / goal]" }
    [species.ant]
    count = 2
    start = { position = "[0, uniform(0, 1)]", heading = [1, 0] }
    move.speed = "pace")toml",
                             "ants", overrides);
}

TEST(Experiments, GiveCountsMeasuresStepsAndTheHashOfTheSameRunAlone) {
  const Experiment experiment(walking_ants(), {{{{"pace", "2"}}, 7}, {{{"pace", "3"}, {"goal", "8"}}, 9}});
  EXPECT_THAT(experiment.value_names(), ElementsAre("ant", "east", "way_x", "way_y"));
  const std::vector<RunResult> results = experiment.run_all();
  EXPECT_THAT(results[0].values, ElementsAre(2, 20, 2, 0.001));
  EXPECT_EQ(std::pair(results[0].ending, results[0].steps), std::pair(Ending::steps, std::int64_t{10}));
  EXPECT_THAT(results[1].values, ElementsAre(2, 9, 3, 0.125));
  EXPECT_EQ(std::pair(results[1].ending, results[1].steps), std::pair(Ending::until, std::int64_t{3}));

  Simulation alone(walking_ants({{"pace", "2"}}), {.seed = 7});
  alone.step(10);
  EXPECT_EQ(results[0].state_hash, alone.state_hash());
  EXPECT_EQ(Experiment(walking_ants(), std::vector<PlannedRun>(1), {.hashes = false}).run_one(0).state_hash, "");
}

TEST(Experiments, AverageOverTheLastStepsOrAllOfAShorterRun) {
  const Experiment experiment(walking_ants(), {{{{"goal", "1000"}}}, {{{"goal", "2"}}}},
                              {.steps = 6, .average_last = 4});
  const std::size_t east = experiment.value_index("east");
  EXPECT_EQ(experiment.run_one(0).values[east], (3 + 4 + 5 + 6) / 4.0);
  EXPECT_EQ(experiment.run_one(1).values[east], (1 + 2) / 2.0);
}

TEST(Experiments, RecordAFailureAndGoOn) {
  const Experiment experiment(walking_ants(), {{{{"species.ant.move.speed", "sqrt(2 - step)"}}}, {}});
  const std::vector<RunResult> results = experiment.run_all();
  EXPECT_EQ(std::pair(results[0].ending, results[0].steps), std::pair(Ending::failed, std::int64_t{3}));
  EXPECT_THAT(results[0].error, HasSubstr("in step 4"));
  EXPECT_THAT(results[0].values, ElementsAre(IsNan(), IsNan(), IsNan(), IsNan()));
  EXPECT_EQ(results[1].values[1], 10);
}

TEST(Experiments, RefuseWhatNoRunCanDo) {
  EXPECT_THAT(refusal_of([] { Experiment(walking_ants(), {{{{"pase", "2"}}}}); }), HasSubstr("Did you mean 'pace'?"));
  EXPECT_THAT(refusal_of([] { Experiment(walking_ants(), {}); }), HasSubstr("1 or more runs"));
  const Experiment one(walking_ants(), std::vector<PlannedRun>(1));
  EXPECT_THAT(refusal_of([&] { one.run_one(1); }), HasSubstr("runs 0 to 0, not 1"));
  EXPECT_THAT(refusal_of([&] { one.value_index("eats"); }), HasSubstr("east"));
  EXPECT_THAT(refusal_of([&] { one.run_all({.threads = -1}); }), HasSubstr("from 0 to 4096"));
}

TEST(Experiments, DropTheRunUnderWayWhenStopped) {
  const Experiment experiment(walking_ants(), replicate({{}}, 3, 1));
  // It is asked before each run and each of its ten steps.
  int asked = 0;
  std::vector<std::int64_t> done;
  experiment.run_each(
      std::vector<std::int64_t>{2, 0, 1}, [&](std::int64_t run, const RunResult&) { done.push_back(run); },
      {.threads = 1}, [&] { return ++asked > 15; });
  EXPECT_THAT(done, ElementsAre(2));
  asked = 0;
  const RunResult cut = experiment.run_one(0, {}, [&] { return ++asked > 4; });
  EXPECT_EQ(std::pair(cut.ending, cut.steps), std::pair(Ending::interrupted, std::int64_t{4}));
}

TEST(Experiments, OfListedPointsAreTheSweepOfThoseValuesOnAnyThreads) {
  const Sweep sweep(walking_ants(), {.vary = {"pace=1:3:2"}, .replicates = 3, .seed = 5});
  const Experiment listed(walking_ants(), replicate({{{"pace", "1"}}, {{"pace", "3"}}}, 3, 5));
  const std::vector<RunResult> swept = sweep.experiment().run_all({.threads = 1});
  std::set<std::string> hashes;
  for (std::size_t run = 0; const RunResult& result : listed.run_all({.threads = 4})) {
    EXPECT_EQ(result.values[1], run < 3 ? 10 : 30);
    EXPECT_EQ(result.state_hash, swept[run++].state_hash);
    hashes.insert(result.state_hash);
  }
  EXPECT_EQ(hashes.size(), 6U);
}

TEST(Experiments, StartFromARecording) {
  const auto table = PositionTable::from_arrays(3, 2, std::vector<double>{10, 0, 20, 0, 60, 0});
  const Experiment experiment(walking_ants(), std::vector<PlannedRun>(1),
                              {.steps = 5, .start = std::make_shared<RecordedStart>(table, walking_ants())});
  EXPECT_THAT(experiment.run_one(0).values, ElementsAre(3, 35, 1, 0.001));
}

TEST(Sweeps, VaryTheLastKeyFastest) {
  const Sweep sweep(walking_ants(), {.vary = {"pace=1,2", "goal=4:8:2"}, .replicates = 2});
  EXPECT_EQ(sweep.experiment().size(), 2 * 3 * 2);
  EXPECT_THAT(sweep.key_values(1), ElementsAre("4", "6", "8"));
  EXPECT_THAT(sweep.key_indices(11), ElementsAre(1, 2));
  EXPECT_EQ(sweep.csv_header(), "run,replicate,seed,pace,goal,steps,stopped,ant,east,way_x,way_y\n");
  EXPECT_EQ(sweep.csv_row(11, sweep.experiment().run_one(11)),
            "11,1," + std::to_string(sweep.experiment().planned(11).seed) + ",2,8,4,until,2,8,2,0.125\n");
}

using SweepFiles = ScratchFolder;

TEST_F(SweepFiles, GiveBackTheNumbersThatWereAddedAndListTheRest) {
  const Sweep sweep(walking_ants(), {.vary = {"pace=1:6:1"}});
  const Shard odd{1, 2};
  SweepFile first(sweep, path("t.csv"), odd);
  EXPECT_THAT(first.missing(), ElementsAre(1, 3, 5));
  first.add(5, {.ending = Ending::until, .steps = 7, .values = {2, 0.1, -HUGE_VAL, NAN}});
  first.add(1, {.ending = Ending::failed, .steps = 3, .values = {NAN, NAN, NAN, NAN}, .error = "why"});
  const RunResult any = sweep.experiment().run_one(0);
  EXPECT_THAT(refusal_of([&] { first.add(1, any); }), HasSubstr("has a row already"));
  EXPECT_THAT(refusal_of([&] { first.add(0, any); }), HasSubstr("another shard"));
  EXPECT_THAT(refusal_of([&] { first.add(3, {}); }), HasSubstr("not that of a finished run"));
  EXPECT_THAT(refusal_of([&] { SweepFile(sweep, path("t.csv"), odd); }), HasSubstr("is writing to this file"));
  first.close();

  const SweepFile again(sweep, path("t.csv"), odd);
  EXPECT_THAT(again.missing(), ElementsAre(3));
  std::map<std::int64_t, RunResult> stored;
  again.read([&](std::int64_t run, const RunResult& result) { stored[run] = result; });
  ASSERT_EQ(stored.size(), 2U);
  EXPECT_EQ(std::pair(stored[1].ending, stored[1].steps), std::pair(Ending::failed, std::int64_t{3}));
  EXPECT_EQ(std::pair(stored[5].ending, stored[5].steps), std::pair(Ending::until, std::int64_t{7}));
  EXPECT_THAT(stored[5].values, ElementsAre(2, 0.1, -HUGE_VAL, IsNan()));
  EXPECT_THAT(refusal_of([&] { SweepFile(sweep, path("u.csv"), {1, 0}); }), HasSubstr("no shard 1 of 0"));
}

TEST(Experiment, HasRoomForEachRunsListsAndFindsThemByName) {
  const Scenario scenario = Scenario::from_text(R"toml(
    parameters = { rows = 1, columns = 1 }
    measures.table = "[[10 * i + j for j in range(columns)] for i in range(rows)]"
    species.ant.count = 1
  )toml");
  const Experiment experiment(scenario, replicate({{{"rows", "2"}}, {{"columns", "2"}}}, 1, 1), {.steps = 0});
  EXPECT_THAT(experiment.value_names(), ElementsAre("ant", "table_0_0", "table_0_1", "table_1_0"));
  EXPECT_THAT(experiment.value_indices("table"), ElementsAre(1, 2, 3));
  EXPECT_THAT(experiment.value_indices("table_1_0"), ElementsAre(3));
  EXPECT_THAT(refusal_of([&] { experiment.value_index("table"); }), HasSubstr("table_0_0"));
  EXPECT_THAT(experiment.run_one(0).values, ElementsAre(1, 0, IsNan(), 10));
  EXPECT_THAT(experiment.run_one(1).values, ElementsAre(1, 0, 1, IsNan()));
}

}  // namespace
}  // namespace covey
