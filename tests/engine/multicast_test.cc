#include <fmt/format.h>

#include <algorithm>

#include "engine/bit_runs.h"
#include "trial.h"

// Messages to senses that hold many agents.
namespace covey::test {
namespace {

/// Both species call their neighbours in the first step alone, each in a turn of its own, and then go on moving.
std::string callers(int count, std::string_view sense) {
  return world("rectangle", "100", "wrap") + fmt::format(R"toml(
    run.turns = ["a", "b"]
    [species.a]
    count = {}
    vars = {{ caller = -1, value = 0, other_caller = -1 }}
    sense.s = {{ of = "all", {} }}
    move.speed = "7 * step"
    when = [
      {{ event = "Call", set = {{ caller = "event.sender.id", value = "event.value" }} }},
      {{ event = "Other", set.other_caller = "event.value" }},
      {{ if = "step == 0 and id % 3 == 0", send = {{ event = "Call", to = "s", value = "2 * id" }} }},
      {{ if = "step == 0 and id % 3 == 1", send = {{ event = "Other", to = "s", value = "id" }} }},
    ]
    [species.b]
    like = "a")toml",
                                                         count, sense);
}

std::vector<Vec> positions_of_both(const Simulation& run) {
  std::vector<Vec> all = run.positions(0);
  std::ranges::copy(run.positions(1), std::back_inserter(all));
  return all;
}

TEST(Multicast, IsHeardFromTheSenderThatStoodNearestToWhereTheHearerIsNow) {
  // With a radius of 13, some have few hearers and some many.
  for (const double radius : {13, 30, 200}) {
    Simulation run(Scenario::from_text(callers(150, fmt::format("radius = {}, where = 'other.id % 5 != 0'", radius))));
    const Vec period = run.geometry().period();
    const std::vector<Vec> then = positions_of_both(run);
    run.step(1);
    for (Id id = 0; id < 150; id += 2) run.write(0, "position", Ids{id}, Numbers{then[id].y, then[id].x});
    const std::vector<Vec> now = positions_of_both(run);
    const auto nearest_sender = [&](Id hearer, Id first) {
      std::pair nearest(infinity, -1.0);
      for (Id sender = first; sender < 300 && hearer % 5 != 0; sender += 3) {
        if (sender == hearer || length(offset_between(then[sender], then[hearer], period)) > radius) continue;
        nearest = std::min(nearest, {length(offset_between(now[hearer], then[sender], period)), sender});
      }
      return nearest.second;
    };
    Simulation restored = Simulation::restore(run.save());
    Simulation copy = run;
    for (Simulation* each : {&run, &restored, &copy}) {
      each->step(1);
      for (const int species : {0, 1}) {
        const Numbers callers = each->read(species, "caller");
        const Numbers values = each->read(species, "value");
        const Numbers others = each->read(species, "other_caller");
        for (Id place = 0; place < 150; ++place) {
          const Id id = 150 * species + place;
          ASSERT_EQ(callers[place], nearest_sender(id, 0)) << id << " at radius " << radius;
          ASSERT_EQ(values[place], std::max(2 * callers[place], 0.0));
          ASSERT_EQ(others[place], nearest_sender(id, 1));
        }
      }
    }
  }
}

TEST(Multicast, IsNotHeardByItsSenderNorByTheNewborn) {
  Trial trial(R"toml(
    [species.a]
    count = 100
    vars.heard = 0
    sense.s = { self = true }
    when = [
      { event = "E", set.heard = "heard + 1" },
      { if = "step == 0 and id == 7", send = { event = "E", to = "s" }, spawn = {} },
      { if = "step == 0 and id == 8", die = true },
    ])toml");
  Numbers expected(100, 1);
  expected[7] = expected.back() = 0;
  EXPECT_EQ(trial.step(3).numbers("heard"), expected);
}

TEST(Multicast, ToEveryoneTakesRoomThatFollowsTheSenders) {
  const auto bytes_for_each = [](int count) {
    Simulation run(Scenario::from_text(callers(count, "self = false")));
    run.step(1);
    return run.save().size() / run.count();
  };
  // One message for each hearer would take 88 bytes for each of the 1,333 senders.
  EXPECT_LT(bytes_for_each(1000), 400);
}

TEST(Multicast, ThatReachesPastItsRosterIsRefusedAsDamage) {
  Simulation run(Scenario::from_text(callers(50, "self = false")));
  run.step(1);
  std::string bytes = run.save();
  // The last run's first word, words and bits stand before the length of the tag `mail`.
  bytes[bytes.rfind("mail") - 3 * sizeof(std::int64_t)] = 100;
  EXPECT_TRUE(contains(message_of<InputError>([&] { Simulation::restore(bytes); }), "a number is out of range"));
}

TEST(BitRuns, GiveBackTheirNumbersInAnyOrderAndJoinEqualWords) {
  std::vector<std::size_t> numbers = {900, 3, 901, 64};
  for (std::size_t even = 1024; even < 1024 + 64 * 50; even += 2) numbers.push_back(even);
  numbers.push_back(1025);
  detail::BitRuns set;
  for (const std::size_t number : numbers) set.add(static_cast<std::uint32_t>(number));
  std::vector<std::size_t> found;
  set.for_each([&](std::size_t number) { found.push_back(number); });
  EXPECT_EQ(found, numbers);
  EXPECT_EQ(set.runs.size(), 4 + 1 + 1);
}

TEST(Multicast, APassAfterTheMoveHearsTheSenderNearestToWhereTheHearerIsNow) {
  // All send from 10 * id. In the next step each has gone on by 18, so it stands nearest to the second ahead.
  Trial trial(plane + R"t(run.turns = ["a", "a.talk"]
[species.a]
count = 20
start = { position = "[10 * id - 18, 0]", velocity = [18, 0] }
vars.heard = -1
sense.crowd = {}
when = [{ turn = "talk", send = { event = "Hi", to = "crowd" } }, { turn = "talk", event = "Hi", set.heard = "event.sender.id" }])t");
  EXPECT_EQ(trial.step(2).number(5, "heard"), 7);
}

}  // namespace
}  // namespace covey::test
