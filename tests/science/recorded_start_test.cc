#include "covey/recorded_start.h"

#include "science/scratch_folder.h"

namespace covey::detail {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

class RecordedStarts : public ScratchFolder {
 protected:
  Simulation start(const std::string& bytes, const StartOptions& options = {}) const {
    return RecordedStart(file(bytes), scenario_, options).start(scenario_, {.threads = 1});
  }
  std::string refusal(const std::string& bytes, const StartOptions& options = {}) const {
    return refusal_of([&] { start(bytes, options); });
  }

  Scenario scenario_ = Scenario::from_text(R"(
    world = { shape = "rectangle", size = 100 }
    [species.bird]
    count = 50
    start = { heading = [0, 1], speed = 7, size = 2 }
    vars = { energy = 10, t = 0, fed = false, nest = [0, 0] }
    states = { rest = {}, flee = {} }
    [species.hawk]
    count = 5)");
};

TEST_F(RecordedStarts, ReplaceTheAgentsAndLeaveTheRestToTheScenario) {
  const Simulation run = start("species,x,y\nbird,1,2\nhawk,3,4\nbird,5,6\n");
  EXPECT_THAT(run.ids(0), ElementsAre(0, 2));
  EXPECT_THAT(run.positions(1), ElementsAre(Vec{3, 4}));
  EXPECT_THAT(run.velocities(0), ElementsAre(Vec{0, 7}, Vec{0, 7}));
  EXPECT_THAT(run.read(0, "energy"), ElementsAre(10, 10));
}

TEST_F(RecordedStarts, GiveEveryFieldAsASpreadsheetSavesIt) {
  const Simulation run = start(
      "My flock\r\n\r\nID;Species;X;Y;VX;VY;Size;State;Energy;t;fed;nest_x;nest_y\r\n"
      "9;Bird;1,5;2;-2;0;0,5;flee;3,25;8;TRUE;4;5\r\n"
      "4;bird;3;4;;;;;;6;;;\r\n"
      "5;hawk;3;4;;;;;0;0;0;0;0\r\n");
  EXPECT_THAT(run.ids(0), ElementsAre(4, 9));
  EXPECT_THAT(run.positions(0), ElementsAre(Vec{3, 4}, Vec{1.5, 2}));
  EXPECT_THAT(run.velocities(0), ElementsAre(Vec{0, 7}, Vec{-2, 0}));
  EXPECT_THAT(run.read(0, "size"), ElementsAre(2, 0.5));
  EXPECT_THAT(run.read(0, "state"), ElementsAre(0, 1));
  EXPECT_THAT(run.read(0, "energy"), ElementsAre(10, 3.25));
  EXPECT_THAT(run.read(0, "t"), ElementsAre(6, 8));
  EXPECT_THAT(run.read(0, "fed"), ElementsAre(0, 1));
  EXPECT_THAT(run.read(0, "nest"), ElementsAre(0, 0, 4, 5));
}

TEST_F(RecordedStarts, TakeTheLastStepOfTracksOrTheOneAskedFor) {
  const std::string tracks =
      "step,time,id,species,x,y,vx,vy,state\n0,0,0,bird,1,1,0,0,rest\n0,0,1,bird,2,2,0,0,rest\n5,5,1,bird,3,3,1,0,"
      "flee\n";
  EXPECT_THAT(start(tracks).positions(0), ElementsAre(Vec{3, 3}));
  EXPECT_THAT(start(tracks, {.frame = 0}).positions(0), ElementsAre(Vec{1, 1}, Vec{2, 2}));
  EXPECT_THAT(refusal(tracks, {.frame = 3}), HasSubstr("no frame 3. The frames run from 0 to 5"));
}

TEST_F(RecordedStarts, TakeOnlyPositionsAndVelocitiesFromATracker) {
  scenario_ = Scenario::from_text("world = { shape = 'plane' }\nspecies.fish = {}");
  const Simulation run = start("frame,track,x,y,size\n1,6,0,0,1154\n2,6,3,0,1148\n", {.recording = {.frame_rate = 2}});
  EXPECT_THAT(run.ids(0), ElementsAre(6));
  EXPECT_THAT(run.velocities(0), ElementsAre(Vec{6, 0}));
  EXPECT_THAT(run.read(0, "size"), ElementsAre(0));
  EXPECT_THAT(refusal("species,x,y\nfish,1,2\nfish,3,4\n,4,6\n"), HasSubstr("t.csv:4:1: this row needs"));
}

TEST_F(RecordedStarts, RefuseASlipAtItsCell) {
  const std::string good = "id,species,x,y,state,size\n7,bird,1,1,,\n\n";
  EXPECT_THAT(refusal(good + "3,brid,1,1,,\n"), AllOf(HasSubstr("t.csv:4:3:"), HasSubstr("Did you mean 'bird'?")));
  EXPECT_THAT(refusal(good + "3,bird,1,1,fly,\n"), AllOf(HasSubstr("t.csv:4:12:"), HasSubstr("no state 'fly'")));
  EXPECT_THAT(refusal(good + "3,bird,500,1,,\n"), AllOf(HasSubstr("t.csv:4:8:"), HasSubstr("outside")));
  EXPECT_THAT(refusal(good + "3,bird,1,,,\n"), HasSubstr("t.csv:4:10: a position needs a number"));
  EXPECT_THAT(refusal(good + "3,bird,1,1,,nan\n"), HasSubstr("t.csv:4:13: this is not a finite number"));
  EXPECT_THAT(refusal(good + "7,bird,1,1,,\n"), HasSubstr("t.csv:4: the file already has the id 7, at line 2"));
  EXPECT_THAT(refusal(good + ",bird,1,1,,\n"), HasSubstr("t.csv:4:1: the id is missing"));
  EXPECT_THAT(refusal(good + "-1,bird,1,1,,\n"), HasSubstr("t.csv:4:1: an id must be a whole number"));
  EXPECT_THAT(refusal(good + "1.5,bird,1,1,,\n"), HasSubstr("t.csv:4:1: an id must be a whole number"));
  EXPECT_THAT(refusal("x,y\n1,1\n"), HasSubstr("one of: bird, hawk"));
  EXPECT_THAT(refusal("species,x,y,z\nbird,1,1,1\n"), HasSubstr("the world is 2D"));
  EXPECT_THAT(refusal("species,x,y,vx,vy\nbird,1,1,1,\n"), HasSubstr("a velocity needs a number"));
  EXPECT_THAT(refusal("species,x,y,nest_x\nbird,1,1,1\n"), HasSubstr("'nest' needs a number for each axis"));
}

TEST_F(RecordedStarts, PointAtTheRefusedFieldWhateverWordsItsMessageHas) {
  scenario_ = Scenario::from_text("world = { shape = 'rectangle', size = 9 }\nspecies.a.vars = { outside = 0 }");
  EXPECT_THAT(refusal("outside,x,y\n0,50,1\n"), AllOf(HasSubstr("t.csv:2:3:"), HasSubstr("is outside the world")));
  EXPECT_THAT(refusal("x,y,size\n1,1,-1\n"), HasSubstr("t.csv:2:5: 'size' must be zero or more"));
}

TEST_F(RecordedStarts, TellOfAColumnThatIsNotUsed) {
  EXPECT_THAT(RecordedStart(file("species,x,y,enrgy\nbird,1,1,5\n"), scenario_).notes(),
              Contains("The column 'enrgy' is not used. Did you mean 'energy'?"));
}

}  // namespace
}  // namespace covey::detail
