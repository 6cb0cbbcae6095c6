#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>
#include <thread>

#include "covey/run_writer.h"
#include "host/read_file.h"
#include "io/checkpoint.h"
#include "io/ordered_writer.h"
#include "io/quote.h"
#include "science/scratch_folder.h"

namespace covey::detail {
namespace {

std::string content_of(const std::string& path) { return read_file(path, std::numeric_limits<std::size_t>::max()); }

using Writing = ScratchFolder;

TEST(CsvText, NeverStartsAFormula) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text(" @SUM(A1)"), "' @SUM(A1)");
  EXPECT_EQ(csv_text("-2+3"), "'-2+3");
  EXPECT_EQ(csv_text("+e"), "'+e");
  EXPECT_EQ(csv_text("\t=1\r\n"), R"(\x09=1\x0d\n)");
  EXPECT_EQ(csv_text("a;=1"), R"("a;=1")");
  EXPECT_EQ(csv_text(R"(a",=1)"), R"("a"",=1")");
}

TEST(CsvText, LeavesNumbersAndWordsAlone) {
  for (const char* text : {"", "-1.5", "+2", "-1e-07", "löwe", "a-b"}) EXPECT_EQ(csv_text(text), text);
}

TEST_F(Writing, KeepsTheOrderWhicheverPieceIsMadeFirst) {
  OutputFile file(path("out"));
  OrderedWriter writer(file, 4);
  std::string expected;
  for (int piece = 0; piece < 200; ++piece) {
    expected += std::to_string(piece) + ' ';
    writer.add([piece](std::string& scratch) -> std::string_view {
      if (piece % 10 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      return scratch = std::to_string(piece) + ' ';
    });
  }
  writer.wait();
  EXPECT_EQ(content_of(file.path()), expected);
}

TEST_F(Writing, WritesNothingAfterAFailure) {
  OutputFile file(path("out"));
  OrderedWriter writer(file, 4);
  const auto fail_then_go_on = [&] {
    writer.add([](std::string&) -> std::string_view { throw std::length_error("too long"); });
    for (int piece = 0; piece < 100; ++piece) writer.add([](std::string&) { return "later"; });
    writer.wait();
  };
  EXPECT_THROW(fail_then_go_on(), std::length_error);
  EXPECT_EQ(content_of(file.path()), "");
}

TEST_F(Writing, TracksHoldTheLongestNumbersAndStepsWithoutAgents) {
  const Scenario scenario = Scenario::from_text(R"(
    world.shape = "plane"
    at = [{ step = 1, remove = { where = "true" } }, { step = 2, add = { species = "a" } }]
    [species.a]
    count = 1
    start.position = [-2.2250738585072014e-308, -1.2345678901234567e+100]
    start.heading = [1, 0]
  )");
  Simulation simulation(scenario);
  write_run(simulation, 3, {.tracks = {path("tracks.csv")}});
  const std::string rest = ",a,-2.2250738585072014e-308,-1.2345678901234567e+100,0,0,\n";
  EXPECT_EQ(content_of(path("tracks.csv")),
            "step,time,id,species,x,y,vx,vy,state\n0,0,0" + rest + "1,1,0" + rest + "3,3,1" + rest);
}

TEST(Checkpoint, IsRefusedIfCutOrChangedAnywhere) {
  const std::string bytes = checkpoint_bytes({.simulation = "world", .last_step = 9, .variables = {"energy"}});
  const Checkpoint read = parse_checkpoint(bytes, "c");
  EXPECT_EQ(read.simulation, "world");
  EXPECT_EQ(read.last_step, 9);
  EXPECT_EQ(read.variables, std::vector<std::string>{"energy"});
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_THROW(parse_checkpoint(bytes.substr(0, at), "c"), InputError) << at;
    std::string changed = bytes;
    changed[at] ^= 1;
    EXPECT_THROW(parse_checkpoint(changed, "c"), InputError) << at;
  }
}

}  // namespace
}  // namespace covey::detail
