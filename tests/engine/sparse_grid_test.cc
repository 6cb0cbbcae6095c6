#include <fmt/format.h>

#include "base/workers.h"
#include "trial.h"

// Agents on a slanting line fill so little of their bounds, along every axis, that the grid keeps only its rows.
namespace covey::test {
namespace {

TEST(SparseGrid, GivesEachAgentOnASlantingLineItsNeighbours) {
  constexpr int agents = 60'000;
  struct Line {
    std::string world, stride;
  };
  // Each stride is 1 long. The agents are out of order along the line, as 7,919 and 60,000 share no factor.
  for (const auto& [line, stride] : {Line{plane, "[0.6, 0.8]"}, Line{space, "[2, -6, 3] / 7"}}) {
    const Scenario scenario = Scenario::from_text(line + fmt::format(R"toml(
      [species.a]
      count = {0}
      start.position = "(id * 7919 % {0}) * {1}"
      vars.total = 0
      sense.s = {{ radius = 2.5 }}
      when.set.total = "sum(s, other.id * 7919 % {0})")toml",
                                                                     agents, stride));
    Numbers expected(agents);
    for (int id = 0; id < agents; ++id) {
      const int place = id * 7919 % agents;
      for (const int other : {place - 2, place - 1, place + 1, place + 2})
        expected[id] += other >= 0 && other < agents ? other : 0;
    }
    const detail::EagerSharing sharing;
    for (const int threads : {1, 3}) {
      Simulation run(scenario, {.threads = threads});
      run.step(1);
      EXPECT_TRUE(run.read(0, "total") == expected) << line << threads << " threads";
    }
  }
}

}  // namespace
}  // namespace covey::test
