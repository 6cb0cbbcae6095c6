#include <fmt/format.h>

#include "trial.h"

namespace covey::test {
namespace {

/// Four in a row, a unit apart, whose species' table is open at the end.
std::string row_with(std::string_view links, std::string_view rest) {
  return fmt::format("{}\n[species.a]\ncount = 4\nstart.position = \"[id, 0]\"\nvars.got = 0\nsense.all = {{}}\n{}",
                     links, rest);
}

Scenario loading(std::string_view links, const std::string& file, std::string_view rest = "") {
  return Scenario::from_text(row_with(links, rest), "scenario", {}, MapSource::in_memory({{"edges.csv", file}}));
}

TEST(Links, LandAtTheEndOfTheTurnAndMerge) {
  Trial trial(row_with(R"t(links.tie = { between = "a", vars = { by = -1, far = 0, usual = 7 } })t",
                       R"t(sense.close = { radius = 1 }
sense.tied = { link = "tie" }
when = [{ link = { by = "tie", to = "close", vars = { by = "id + step", far = "10 * other.id + distance" } } }, { set.got = "sum(tied, link.far)" }])t"));
  EXPECT_EQ(trial.step().numbers("got"), Numbers(4, 0));
  EXPECT_EQ(trial.step().numbers("got"), Numbers({11, 32, 52, 31}));
  const Links links = trial.run().links(0);
  EXPECT_EQ(links.ends, Ids({0, 1, 1, 2, 2, 3}));
  EXPECT_EQ(links.values, std::vector({Numbers{0, 1, 2}, Numbers{11, 21, 31}, Numbers{7, 7, 7}}))
      << "the lowest id's, of the first step";
}

TEST(Links, RemovalsComeFirst) {
  Trial trial(row_with(R"t(links.tie = { between = "a", vars.made = 0 })t", R"t(when = [
  { if = "id == 0", link = { by = "tie", to = "nearest(all)", vars.made = "step" } },
  { if = "id == 1 and step == 2", unlink = { by = "tie", to = "all" } }])t"));
  EXPECT_EQ(trial.step(5).run().links(0).values[0], Numbers({2}));
}

TEST(Links, HaveADirectionOnlyIfDeclared) {
  Trial trial(loading(R"t(links.tie = { between = "a", directed = true, load = "edges.csv" })t", "0,1\n0,2\n2,0\n3,0\n",
                      R"t(sense.out = { link = "tie" }
sense.back = { link = "tie", direction = "in" }
when = { set.got = "100 * sum(out, other.id + 1) + 10 * sum(back, other.id + 1) + count(all, linked(tie, other))" })t"));
  EXPECT_EQ(trial.step().numbers("got"), Numbers({572, 10, 111, 101}));
}

TEST(Links, GoWithTheDeadInEitherOrder) {
  for (const std::string order : {"together", "random"}) {
    Trial trial(loading("measures.ties = \"count(tie)\"\nlinks.tie = { between = \"a\", load = \"edges.csv\" }",
                        "0,1\n1,2\n2,3\n", "order = \"" + order + R"t("
sense.tied = { link = "tie" }
when = [{ if = "id == 1", die = true }, { set.got = "count(tied)" }])t"));
    EXPECT_EQ(trial.measure("ties").number(), 3);
    EXPECT_EQ(trial.step(2).numbers("got"), Numbers({0, 1, 1}));
    EXPECT_EQ(trial.measure("ties").number(), 1);
  }
}

TEST(Links, JoinTwoSpeciesWhicheverAsks) {
  Trial trial(R"t(links.owns = { between = ["b", "a"], directed = true }
species.a = { count = 2, sense.anyone = { of = "all" }, when = { link = { by = "owns", to = "anyone" } } }
species.b = { count = 1 })t");
  EXPECT_EQ(trial.step().run().links(0).ends, Ids({2, 0, 2, 1}));
}

TEST(Links, HostsChangeThemAndSavesKeepThem) {
  Simulation run(Scenario::from_text(row_with(R"t(links.tie = { between = "a", vars.weight = 1 })t", "")));
  const std::string unlinked = run.state_hash();
  run.link(0, {{3, 0, 0, 3, 1, 2, 1, 3, 2, 2}, {{5, 6, 7, 8, 9}}});
  run.unlink(0, Ids{3, 1});
  EXPECT_NE(run.state_hash(), unlinked);
  EXPECT_TRUE(contains(message_of<InputError>([&] { run.link(0, {{0, 1, 0, 4}}); }), "there is no a with the id 4"));
  run = Simulation::restore(run.save());
  EXPECT_EQ(run.links(0).ends, Ids({0, 3, 1, 2}));
  EXPECT_EQ(run.links(0).values[0], Numbers({5, 7}));
  run.remove(Ids{2});
  EXPECT_EQ(run.link_count(0), 1U);
}

TEST(Links, AnEdgeListGivesValuesAndItsFaultsHaveLines) {
  const std::string_view links = R"t(links.tie = { between = "a", load = "edges.csv", vars.weight = 4 })t";
  const Scenario scenario = loading(links, "source,target,weight\n1,0,2\n2,2,1\n2,3,\n");
  EXPECT_EQ(Simulation(scenario).links(0).values[0], Numbers({2, 4}));
  EXPECT_TRUE(contains(scenario.warnings().at(0), "edges.csv:3"));
  EXPECT_EQ(Simulation(Scenario::from_text(scenario.text_with_overrides())).state_hash(),
            Simulation(scenario).state_hash());
  const std::string message = message_of<InputError>([&] { Simulation(loading(links, "0,1\n\n1,4\n")).count(); });
  EXPECT_TRUE(contains(message, "edges.csv:3"));
  EXPECT_TRUE(contains(message, "there is no a with the id 4"));
}

TEST(Links, SlipsAreRefused) {
  const std::string_view links = "links.tie = { between = \"a\", vars.weight = 1 }\nspecies.b = {}";
  for (const auto& [rest, message] : std::vector<std::pair<std::string, std::string>>{
           {"sense.s = { link = \"tei\" }", "'tie'"},
           {"sense.s = { link = \"tie\", direction = \"in\" }", "has no direction"},
           {"sense.s = { link = \"tie\", voronoi = true }", "keep either"},
           {"when = { set.got = \"sum(all, link.weight)\" }", "a sense that has the key 'link'"},
           {"sense.s = { link = \"tie\", where = \"link.wieght\" }", "'weight'"},
           {"sense.s = { of = \"b\" }\nwhen = { link = { by = \"tie\", to = \"s\" } }", "this is never one"}})
    EXPECT_TRUE(contains(refusal_of(row_with(links, rest)), message)) << rest;
  EXPECT_TRUE(
      contains(failure_of(row_with(
                   links, R"t(when = { link = { by = "tie", to = "all", vars.weight = "1 / (other.id - 2)" } })t")),
               "link.vars.weight is not a number (NaN) for a 0"));
}

}  // namespace
}  // namespace covey::test
