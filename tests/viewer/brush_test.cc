#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "server/commands.h"
#include "server/frame_share.h"
#include "server/reports.h"

// What a person can do to cells.
namespace covey::server {
namespace {

Scenario meadow(const std::string& world, const std::string& side) {
  return Scenario::from_text(fmt::format(R"toml(
world = {{ {}, edges = "wrap" }}
[species.patch]
grid = {}
vars = {{ scent = 0, wet = false, flow = "0 * center" }}
states = {{ bare = {{}}, grown = {{}} }}
when = [{{ set.scent = "diffuse(scent, 0.3) + wet + flow.y" }}, {{ in = "grown", if = "state_time > 2", goto = "bare" }}]
[species.ant]
count = 10
move = {{ heading = "wander(0.2) + gradient(scent, position)", speed = 0.1 }}
)toml",
                                         world, side));
}

std::string paint(const std::string& name, const std::string& value, const std::string& place, std::size_t reach) {
  return fmt::format(R"({{"do": "paint", "name": "{}", "value": {}, "positions": [{}], "reach": {}}})", name, value,
                     place, reach);
}

TEST(Brush, PaintsARoundPatchAndStopsAtTheEdge) {
  Session session({.scenario = meadow("size = [6, 4]", "1")});
  run_command(session, paint("scent", "7", "[0.9, 0.1]", 2));
  run_command(session, paint("scent", "2", "[5.5, 3.5], [6.5, 3.5], [-1, 0]", 0));
  const std::vector<double> painted = {7, 7, 7, 0, 0, 0,  //
                                       7, 7, 7, 0, 0, 0,  //
                                       7, 7, 0, 0, 0, 0,  //
                                       0, 0, 0, 0, 0, 2};
  EXPECT_EQ(session.simulation().read(0, "scent"), painted);
}

TEST(Brush, IsReplayedToTheBit) {
  std::mt19937 random(5);
  for (const auto& [world, side, flow] : {std::tuple("size = [3, 2.1]", "0.1", "[0.1, -0.7]"),
                                          std::tuple("shape = 'box', size = 2.1", "0.3", "[0.1, -0.7, 3]")}) {
    Session session({.scenario = meadow(world, side)});
    for (int round = 0; round < 60; ++round) {
      const auto along = [&] { return static_cast<double>(random() % 2100) / 1000; };
      const std::string place = fmt::format("[{}, {}, {}]", along(), along(), along());
      const std::array commands{paint("scent", fmt::format("{}", along() / 3), place, random() % 7),
                                paint("wet", random() % 2 == 0 ? "true" : "false", place, random() % 7),
                                paint("flow", flow, place, random() % 7), paint("state", "1", place, random() % 7)};
      run_command(session, commands[random() % commands.size()]);
      if (round % 3 == 2) session.step();
    }
    Simulation replayed(Scenario::from_text(session.stirred_scenario()));
    Simulation unstirred(meadow(world, side));
    replayed.step(replayed.planned_steps());
    unstirred.step(20);
    EXPECT_EQ(replayed.steps_done(), 20);
    EXPECT_EQ(replayed.state_hash(), session.simulation().state_hash());
    EXPECT_NE(replayed.state_hash(), unstirred.state_hash());
  }
}

TEST(Brush, RefusesWhatCellsCannotTakeAndChangesNothing) {
  Session session({.scenario = meadow("size = 10", "1")});
  const std::string before = session.stirred_scenario();
  const Id cell = session.simulation().grid()->first_id;
  for (const std::string& command :
       {paint("position", "[1, 1]", "[5, 5]", 1), paint("smell", "1", "[5, 5]", 1),
        paint("scent", "[1, 1]", "[5, 5]", 1), paint("wet", "2", "[5, 5]", 1), paint("state", "2", "[5, 5]", 1),
        paint("state", "0.5", "[5, 5]", 1), paint("scent", "1", "[5, 5]", 201),
        fmt::format(R"({{"do": "remove", "ids": [{}]}})", cell),
        std::string(R"({"do": "add", "species": 0, "positions": [[5, 5]]})")}) {
    EXPECT_THROW(run_command(session, command), InputError) << command;
  }
  session.hold(cell, {1, 1}, false);
  EXPECT_TRUE(session.held().empty());
  EXPECT_EQ(session.stirred_scenario(), before);

  Session without({.scenario = Scenario::from_text("species.bird.count = 1")});
  EXPECT_THROW(run_command(without, paint("scent", "1", "[5, 5]", 1)), InputError);
}

TEST(Cell, IsInspectedWithItsStateAndVariables) {
  Session session({.scenario = meadow("size = 10", "1")});
  run_command(session, paint("scent", "4", "[2.5, 1.5]", 0));
  run_command(session, paint("state", "1", "[2.5, 1.5]", 0));
  const auto report = nlohmann::json::parse(status_report(session, session.simulation().grid()->first_id + 12));
  EXPECT_EQ(report["inspection"]["state"], 1);
  EXPECT_EQ(report["inspection"]["variables"][0]["value"], 4);
}

TEST(FailingLook, CostsThePageOnlyTheLook) {
  SessionThread session(Session({.scenario = Scenario::from_text(R"toml(
species.patch = { grid = 10, vars.n = 2, look = { by = "quantile(patch, n, step + 2)" } }
)toml")}),
                        [] {});
  const std::string frame = *FrameShare(session).frame({}, {});
  EXPECT_NE(frame.find("\"lookFault\""), std::string::npos);
  EXPECT_NE(frame.find("\"by\":\"n\""), std::string::npos);
}

}  // namespace
}  // namespace covey::server
