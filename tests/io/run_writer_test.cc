#include "covey/run_writer.h"

#include <iterator>

#include "covey/output_claim.h"
#include "covey/run_tables.h"
#include "science/scratch_folder.h"

namespace covey {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class RunWriters : public ScratchFolder {
 protected:
  /// One ant, which is at x = 2 n after n steps.
  static Simulation ant(const std::vector<Override>& overrides = {}) {
    return Simulation(Scenario::from_text(R"toml(
      world.shape = "plane"
      measures.east = "mean(ant, position.x)"
      [species.ant]
      count = 1
      start = { position = [0, 5], heading = [1, 0], speed = 2 }
      when = [{ if = "position.x == 2", say = "here" }])toml",
                                          "ant", overrides));
  }

  std::string text_of(const std::string& name) const {
    std::ifstream file(path(name));
    return {std::istreambuf_iterator<char>(file), {}};
  }
};

TEST_F(RunWriters, WriteEveryKthStepTheLastAndAllEvents) {
  Simulation run = ant();
  const RunOutputs outputs{{path("t")}, {path("m")}, {path("e")}, 2, {"speed"}};
  EXPECT_EQ(write_run(run, 3, outputs).ending, Ending::steps);
  EXPECT_EQ(
      text_of("t"),
      "step,time,id,species,x,y,vx,vy,state,speed\n0,0,0,ant,0,5,2,0,,2\n2,2,0,ant,4,5,2,0,,2\n3,3,0,ant,6,5,2,0,,2\n");
  EXPECT_EQ(text_of("m"), "step,time,ant,east\n0,0,1,0\n2,2,1,4\n3,3,1,6\n");
  EXPECT_THAT(text_of("e"), testing::StartsWith(R"({"step":2,"time":2,"event":"said","id":0,)"));
}

TEST_F(RunWriters, KeepTheStepsBeforeAFailure) {
  Simulation run = ant({{"species.ant.move.speed", "sqrt(4 - 5 * step)"}});
  EXPECT_THROW(write_run(run, 3, {.measures = {path("m")}}), RunError);
  EXPECT_EQ(text_of("m"), "step,time,ant,east\n0,0,1,0\n1,1,1,2\n");
}

TEST_F(RunWriters, CarryAFileOnFromItsMark) {
  Simulation run = ant();
  RunWriter writer(run, {.measures = {path("m")}});
  Simulation restored = Simulation::restore(run.save());
  const std::uint64_t kept = writer.sync()[1].size;
  step_to(run, 5, {.after_step = [&] { writer.record(run); }});
  writer.close();
  write_run(restored, 1, {.measures = {path("m"), kept, true}});
  EXPECT_EQ(text_of("m"), "step,time,ant,east\n0,0,1,0\n1,1,1,2\n");
}

TEST_F(RunWriters, RefuseBeforeTouchingAnyFile) {
  const std::string old = file("old", "t");
  const auto refusal = [](const RunOutputs& outputs) { return refusal_of([&] { RunWriter(ant(), outputs); }); };
  EXPECT_THAT(refusal({.tracks = {old}, .measures = {old}}), HasSubstr("would both write"));
  EXPECT_THAT(refusal({.tracks = {old}, .events = {path("no/e")}}), HasSubstr("there is no folder"));
  EXPECT_THAT(refusal({.tracks = {old}, .every = 0}), HasSubstr("1 or more"));
  EXPECT_THAT(refusal({.tracks = {old}, .variables = {"sped"}}), HasSubstr("Did you mean 'speed'?"));
  EXPECT_EQ(text_of("t"), "old");
}

TEST_F(RunWriters, AClaimKeepsOthersFromAFileWhileItLives) {
  const std::vector<NamedPath> tracks = {{"the tracks", path("t")}};
  const auto refusal = [&](const std::vector<NamedPath>& inputs) {
    return refusal_of([&] { const OutputClaim claim(tracks, inputs); });
  };
  {
    const OutputClaim claim(tracks);
    EXPECT_THAT(refusal({}), HasSubstr("another run"));
  }
  EXPECT_EQ(refusal({}), "(it was accepted)");
  EXPECT_THAT(refusal({{"the start", path("./t")}}), HasSubstr("would overwrite the start"));
}

TEST_F(RunWriters, TheSameRowsCanBeKeptInMemoryUntilTheRunEnds) {
  Simulation run = ant({{"run.until", "east >= 4"}});
  const TracksTable table(run.scenario(), {});
  TrackRows rows;
  EXPECT_EQ(step_to(run, 9, {.after_step = [&] { table.append(run, rows); }}).ending, Ending::until);
  EXPECT_THAT(rows.numbers, ElementsAre(2, 5, 2, 0, 4, 5, 2, 0));
  EXPECT_THAT(measures_row(run), ElementsAre(2, 2, 1, 4));
}

}  // namespace
}  // namespace covey
