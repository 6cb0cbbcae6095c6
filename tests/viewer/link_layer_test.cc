#include "render/link_layer.h"

#include <gtest/gtest.h>

#include <set>

#include "render/display_frame.h"

namespace covey::detail {
namespace {

using Pairs = std::set<std::pair<Id, Id>>;

Simulation nodes(const Options& options = {}) {
  const Scenario scenario = Scenario::from_text(R"toml(
    world.size = 10
    links = { secret = { between = "node", show = false }, tie = { between = "node", directed = true } }
    species.rock.count = 2
    species.node = { count = 200, start.position = "[1, 1] if id % 2 == 0 else [9, 9]" }
  )toml");
  return Simulation(scenario, options);
}

Pairs drawn_in(const DisplayFrame& frame) {
  Pairs pairs;
  for (std::size_t end = 0; end < frame.links.ends.size(); end += 2)
    pairs.emplace(frame.id(frame.links.ends[end]), frame.id(frame.links.ends[end + 1]));
  return pairs;
}

TEST(LinkLayer, HoldsTheShownLinksOfAgentsWhoseIdsLieFarApart) {
  constexpr Id far = 5'000'000'000;
  Simulation run = nodes({.start = {{{.species = 0, .id = 8}, {.species = 1, .id = far}, {.species = 1, .id = 3}}}});
  const int tie = run.scenario().link_index("tie"), secret = run.scenario().link_index("secret");
  run.link(tie, {{far, 3}});
  run.link(secret, {{3, far}});
  const DisplayFrame frame = capture_frame(run);
  EXPECT_EQ(drawn_in(frame), (Pairs{{far, 3}}));
  EXPECT_EQ(frame.links.kinds[tie].drawn, 1);
  EXPECT_EQ(frame.links.kinds[secret].drawn, 0);
}

TEST(LinkLayer, ThinsLongLinksToASampleThatLasts) {
  Simulation run = nodes();
  const int tie = run.scenario().link_index("tie");
  Links links;
  for (Id from = 2; from < 202; from += 2) {
    for (Id to = 3; to < 202; to += 2) links.ends.insert(links.ends.end(), {from, to});
  }
  run.link(tie, links);
  // Each of the 10,000 is a diagonal long, so one in eight fits the limit of 1,500.
  const DisplayFrame frame = capture_frame(run);
  EXPECT_EQ(frame.links.kinds[tie].count, 10'000);
  EXPECT_NEAR(static_cast<double>(frame.links.kinds[tie].drawn), 1250, 120);

  run.remove(std::vector<Id>{2});
  Pairs expected = drawn_in(frame);
  std::erase_if(expected, [](const auto& pair) { return pair.first == 2; });
  EXPECT_EQ(drawn_in(capture_frame(run)), expected);
}

}  // namespace
}  // namespace covey::detail
