#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <random>

#include "engine/interval.h"
#include "formula/graph.h"
#include "trial.h"

// Senses with `nearest` and a filter that few pass, so that the sieve is used.
namespace covey::test {
namespace {

struct SiftedPair {
  Vec heading, offset;
  double own_rank = 0, rank = 0;
  Id other = 0;

  bool in_view(double degrees) const { return degrees_between(heading, offset) <= degrees / 2; }
};

struct SiftedSense {
  std::string keys;
  std::function<bool(const SiftedPair&)> passes;
};

const std::vector<SiftedSense> sifted_senses = {
    {"view_degrees = 20", [](const SiftedPair& pair) { return pair.in_view(20); }},
    {"where = 'other.id % 97 == 5'", [](const SiftedPair& pair) { return pair.other % 97 == 5; }},
    {"where = 'other.rank < 0'", [](const SiftedPair&) { return false; }},
    {"where = 'other.rank > rank + 0.7'", [](const SiftedPair& pair) { return pair.rank > pair.own_rank + 0.7; }},
    {"where = 'distance > 45 or rank > 0.9'",
     [](const SiftedPair& pair) { return length(pair.offset) > 45 || pair.own_rank > 0.9; }},
    {"radius = 40, where = 'offset.x < -30 and abs(offset.y) < 9'",
     [](const SiftedPair& pair) {
       return length(pair.offset) <= 40 && pair.offset.x < -30 && std::abs(pair.offset.y) < 9;
     }},
    {"view_degrees = 70, where = 'other.rank < 0.2 and other.rank < rank'",
     [](const SiftedPair& pair) { return pair.in_view(70) && pair.rank < 0.2 && pair.rank < pair.own_rank; }},
};

/// For each agent, the sum of one more than the ids of the 3 nearest that pass.
Numbers sums_by_brute_force(const Simulation& run, const SiftedSense& sense) {
  const std::vector<Vec> positions = run.positions(0);
  const std::vector<Vec> headings = run.velocities(0);
  const Numbers ranks = run.read(0, "rank");
  const Vec period = run.geometry().period();
  Numbers sums;
  for (Id own = 0; own < std::ssize(positions); ++own) {
    std::vector<std::pair<double, Id>> passed;
    for (Id other = 0; other < std::ssize(positions); ++other) {
      const Vec offset = offset_between(positions[own], positions[other], period);
      if (other != own && sense.passes({headings[own], offset, ranks[own], ranks[other], other}))
        passed.emplace_back(dot(offset, offset), other);
    }
    std::ranges::sort(passed);
    sums.push_back(0);
    for (std::size_t place = 0; place < 3 && place < passed.size(); ++place)
      sums.back() += static_cast<double>(passed[place].second + 1);
  }
  return sums;
}

TEST(FilteredNearest, FindsWhatBruteForceFinds) {
  for (const std::string& line : {world("rectangle"), world("rectangle", "100", "wrap"), world("box", "100", "wrap")}) {
    for (const SiftedSense& sense : sifted_senses) {
      Trial trial(line + fmt::format(R"toml(
        [species.a]
        count = 300
        start.speed = 1
        vars = {{ rank = "uniform(0, 1)", found = 0 }}
        sense.s = {{ nearest = 3, {} }}
        when.set.found = "sum(s, other.id + 1)")toml",
                                     sense.keys));
      const Numbers expected = sums_by_brute_force(trial.run(), sense);
      EXPECT_EQ(trial.step().numbers("found"), expected) << line << sense.keys;
    }
  }
}

TEST(FilteredNearest, FollowsThoseWhoPassAsTheyChange) {
  // Agent i stands at x = i. In step s, those up to 10 s pass, and so at last all do.
  Trial trial(plane + R"toml(
    [species.a]
    count = 40
    start.position = "[id, 0]"
    vars.found = 0
    sense.s = { nearest = 1, where = "other.id < 10 * step" }
    when.set.found = "sum(s, other.id)")toml");
  for (const double expected : {0, 9, 19, 29, 38}) EXPECT_EQ(trial.step().number(39, "found"), expected);
}

TEST(FilteredNearest, StillReportsAFilterThatIsNoNumberForANearNeighbour) {
  // Only agent 99 would pass. The root is NaN for agent 3 alone, whom the others meet on their way to 99.
  const std::string scenario = plane + R"toml(
    [species.a]
    count = 100
    start.position = "[id, 0]"
    vars = { found = 0, v = "-1 if id == 3 else id" }
    when.set.found = "count(s)"
  )toml";
  for (const char* where : {"sqrt(other.v) > 9.9", "sqrt(other.v + 0 * distance) > 9.9 and other.id == 99"}) {
    EXPECT_TRUE(contains(failure_of(scenario + fmt::format("sense.s = {{ nearest = 1, where = '{}' }}", where)),
                         "not a number (NaN) for a 0"));
  }
}

TEST(IntervalBounds, HoldWhatEveryKernelGives) {
  using detail::ValueRange;
  const Numbers numbers = {-infinity, -1e300, -7, -2.5, -1, -1e-300, -0.0, 0, 1e-300, 0.3, 1, 3, 1e300, infinity};
  const Numbers truths = {0, 1};
  std::mt19937 random(1);
  for (const detail::Operation& operation : detail::operations) {
    if (!operation.has_kernel() || operation.op == detail::Op::draw) continue;
    const Numbers& choices = operation.takes == detail::ValueKind::mask ? truths : numbers;
    for (int trial = 0; trial < 2000; ++trial) {
      std::array<ValueRange, 3> bounds;
      std::array<double, 3> values{};
      for (int arg = 0; arg < operation.arity; ++arg) {
        for (auto members = 1 + random() % 3; members > 0; --members)
          bounds[arg].add(ValueRange::of(values[arg] = choices[random() % choices.size()]));
        if (random() % 16 != 0) continue;
        bounds[arg].may_be_nan = true;
        values[arg] = std::numeric_limits<double>::quiet_NaN();
      }
      std::fill(bounds.begin() + operation.arity, bounds.end(), bounds[0]);
      const ValueRange found = detail::bounds_of(operation.op, bounds[0], bounds[1], bounds[2]);
      const double value = detail::folded(operation.op, values);
      ASSERT_TRUE(std::isnan(value) ? found.may_be_nan : found.low <= value && value <= found.high)
          << operation.name << " of " << values[0] << ", " << values[1] << ", " << values[2] << " is " << value;
    }
  }
}

}  // namespace
}  // namespace covey::test
