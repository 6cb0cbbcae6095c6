#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "covey/neighbour_index.h"
#include "trial.h"

namespace covey::test {
namespace {

const std::string editable = world("rectangle", "40", "wrap") + R"(
  parameters = { vision = 3, reach = 'vision / 2' }
  [species.a]
  count = 200
  start.speed = 1
  vars = { mood = 'uniform(0, 1)', spot = [0, 0], friend = 'nobody', heard = 0 }
  states = { calm = {}, wild = { speed = 2 } }
  sense.s.radius = 'reach + vision'
  let.crowd = 'count(s)'
  move.heading = 'wander(mood) + alignment(s)'
  when = [{ set.friend = 'nearest(s)' }, { event = 'Poke', set.heard = 'event.value + exists(event.sender)' }]
  [species.b])";

Simulation editable_run(std::string_view entry = "") {
  Simulation run(
      Scenario::from_text(entry.empty() ? editable : fmt::format("at = [{{ step = 3, {} }}]\n{}", entry, editable)));
  run.step(3);
  return run;
}

void expect_same_as_entry(std::string_view entry, const std::function<void(Simulation&)>& edit) {
  Simulation planned = editable_run(entry);
  Simulation edited = editable_run();
  Simulation untouched = edited;
  edit(edited);
  for (Simulation* run : {&planned, &edited, &untouched}) run->step(5);
  EXPECT_EQ(edited.state_hash(), planned.state_hash()) << entry;
  EXPECT_NE(edited.state_hash(), untouched.state_hash()) << entry;
}

TEST(Edits, GiveTheSameBitsAsAnAtEntry) {
  expect_same_as_entry("set.vision = 5", [](Simulation& run) { run.set_parameter("vision", 5); });
  expect_same_as_entry("add = { species = 'a', count = 2 }", [](Simulation& run) {
    EXPECT_EQ(run.add(std::vector<NewAgent>(2)), (Ids{200, 201}));
  });
  expect_same_as_entry(
      "add = { species = 'a', position = [41, 2], velocity = [0.3, 0.7], size = 2, state = 'wild', vars.mood = 3 }",
      [](Simulation& run) {
        run.add(std::vector<NewAgent>{
            {.position = Vec{41, 2}, .velocity = Vec{0.3, 0.7}, .size = 2, .state = 1, .variables = {{"mood", 3}}}});
      });
  expect_same_as_entry("remove.where = 'id == 7 or id == 9'", [](Simulation& run) { run.remove(Ids{9, 7, 7, 5000}); });
  const std::vector<std::tuple<std::string, std::string, Numbers>> writes{{"position = [-1, 2]", "position", {-1, 2}},
                                                                          {"heading = [0.3, 2]", "heading", {0.3, 2}},
                                                                          {"velocity = [0.3, 2]", "velocity", {0.3, 2}},
                                                                          {"speed = 4", "speed", {4}},
                                                                          {"size = 4", "size", {4}},
                                                                          {"state = 'wild'", "state", {1}},
                                                                          {"vars.mood = 4", "mood", {4}},
                                                                          {"vars.spot = [1, 2]", "spot", {1, 2}}};
  for (const auto& write : writes) {
    expect_same_as_entry(fmt::format("change = {{ species = 'a', where = 'id == 7', {} }}", std::get<0>(write)),
                         [&](Simulation& run) { run.write(0, std::get<1>(write), Ids{7}, std::get<2>(write)); });
  }
}

TEST(Edits, ThatAreRefusedChangeNothing) {
  const std::vector<std::function<void(Simulation&)>> edits{
      [](Simulation& run) { run.set_parameter("vison", 1); },
      [](Simulation& run) { run.set_parameter("vision", -1); },
      [](Simulation& run) { run.set_parameter("vision", NAN); },
      [](Simulation& run) {
        run.set_parameter("vision", Vec{1, 2});
      },
      [](Simulation& run) {
        run.add(std::vector<NewAgent>{{}, {.species = 2}});
      },
      [](Simulation& run) {
        run.add(std::vector<NewAgent>{{}, {.position = Vec{NAN, 0}}});
      },
      [](Simulation& run) {
        run.add(std::vector<NewAgent>{{}, {.velocity = Vec{infinity, 0}}});
      },
      [](Simulation& run) {
        run.add(std::vector<NewAgent>{{}, {.size = -1}});
      },
      [](Simulation& run) {
        run.add(std::vector<NewAgent>{{}, {.state = 2}});
      },
      [](Simulation& run) {
        run.add(std::vector<NewAgent>{{}, {.variables = {{"mod", 1}}}});
      },
      [](Simulation& run) { run.add(std::vector<NewAgent>{{.id = 3}}); },
      [](Simulation& run) {
        run.write(0, "mood", Ids{1, 2}, Numbers{1, NAN});
      },
      [](Simulation& run) {
        run.write(0, "mood", Ids{1, 2}, Numbers{1});
      },
      [](Simulation& run) {
        run.write(0, "mood", Ids{1, 999}, Numbers{1, 1});
      },
      [](Simulation& run) {
        run.write(0, "state", Ids{1, 2}, Numbers{1, 0.5});
      },
      [](Simulation& run) { run.write(0, "id", Ids{1}, Numbers{5}); },
      [](Simulation& run) { run.write(0, "friend", Ids{1}, Numbers{5}); },
      [](Simulation& run) { run.write(-1, "mood", Ids{1}, Numbers{5}); },
      [](Simulation& run) { run.send("Pok"); },
      [](Simulation& run) { run.read(2, "speed"); },
      [](Simulation& run) { run.read(0, "speed", std::span<double>()); }};
  Simulation untouched = editable_run();
  const Simulation before = untouched;
  untouched.add(std::vector<NewAgent>(1));
  untouched.step(2);
  for (std::size_t i = 0; i < edits.size(); ++i) {
    Simulation run = before;
    EXPECT_THROW(edits[i](run), InputError) << "edit " << i;
    run.add(std::vector<NewAgent>(1));
    run.step(2);
    EXPECT_EQ(run.state_hash(), untouched.state_hash()) << "edit " << i;
  }
}

TEST(Edits, AnEventFromOutsideIsHeardInTheNextStep) {
  Simulation run = editable_run();
  const Ids chosen{4, 9};
  run.send("Poke", 5, chosen);
  run.step();
  Numbers expected(200);
  expected[4] = expected[9] = 5;
  EXPECT_EQ(run.read(0, "heard"), expected);
  run.send("Poke", 2);
  run = Simulation::restore(run.save());
  run.step();
  EXPECT_EQ(run.read(0, "heard"), Numbers(200, 2));
}

TEST(Start, AGivenOneKeepsItsIdsAndBirthsFollowTheHighest) {
  const Scenario scenario = Scenario::from_text(editable);
  Simulation run(scenario, {.start = {{{.id = 5'000'000'000}, {.species = 1, .id = 7}, {.id = 3}}}});
  EXPECT_EQ(run.ids(0), (Ids{3, 5'000'000'000}));
  EXPECT_EQ(run.add(std::vector<NewAgent>(1)), Ids{5'000'000'001});
  EXPECT_EQ(run.step(3), 3);
  for (const NewAgent& second : {NewAgent{.id = 3}, NewAgent{}, NewAgent{.id = -4}}) {
    try {
      const Simulation refused(scenario, {.start = {{{.id = 3}, second}}});
      ADD_FAILURE();
    } catch (const AgentError& error) {
      EXPECT_EQ(error.index(), 1U);
      EXPECT_EQ(error.field(), "id");
    }
  }
}

TEST(Reading, AnyOrderListsTheSameAgents) {
  const Simulation run = editable_run();
  const Numbers ids = run.read(0, "id", Order::any);
  const Numbers places = run.read(0, "position", Order::any);
  const std::vector<Vec> by_id = run.positions(0);
  for (std::size_t i = 0; i < 200; ++i) {
    EXPECT_EQ((Vec{places[2 * i], places[2 * i + 1]}), by_id.at(static_cast<std::size_t>(ids[i])));
  }
  EXPECT_EQ(run.field_type("friend"), Type::agent);
  EXPECT_FALSE(run.inspect(200));
}

TEST(Reading, GoesOnAfterAFailureButSteppingDoesNot) {
  Simulation run(Scenario::from_text(plane + "[species.a]\ncount = 50\nmove.speed = '1 / (2 - step)'"));
  EXPECT_THROW(run.step(5), RunError);
  EXPECT_EQ(run.positions(0).size(), 50U);
  EXPECT_THROW(run.step(), RunError);
}

TEST(Saving, ACutRunIsRefused) {
  const std::string bytes = editable_run().save();
  for (std::size_t at = 0; at < bytes.size(); at += 1 + at / 8) {
    EXPECT_THROW(Simulation::restore(bytes.substr(0, at)), InputError) << "cut at " << at;
  }
}

TEST(NeighbourIndex, FindsWhatAllPairsFinds) {
  std::mt19937_64 random(5);
  for (int round = 0; round < 60; ++round) {
    // Whole numbers, so that ties and exact radii abound.
    const auto point = [&] {
      const auto cell = [&] { return static_cast<double>(random() % 12); };
      return Vec{cell(), cell(), round % 2 == 0 ? 0 : cell()};
    };
    const Vec period = round % 3 == 0 ? Vec{} : round % 3 == 1 ? Vec{12, 12, 12} : Vec{0, 13, 0};
    std::vector<Vec> points(random() % 300);
    std::ranges::generate(points, point);
    const NeighbourIndex index(points, period);
    const Vec place = point();
    const auto radius = static_cast<double>(random() % 14);
    const auto distance = [&](std::size_t i) { return length(offset_between(place, points[i], period)); };
    const auto indices = [&](const std::vector<NeighbourIndex::Neighbour>& neighbours) {
      std::vector<std::size_t> found;
      for (const auto& neighbour : neighbours) {
        EXPECT_EQ(neighbour.distance, distance(neighbour.index));
        EXPECT_EQ(neighbour.offset, offset_between(place, points[neighbour.index], period));
        found.push_back(neighbour.index);
      }
      return found;
    };
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (distance(i) <= radius) expected.push_back(i);
    }
    EXPECT_EQ(indices(index.within(place, radius)), expected);
    std::ranges::stable_sort(expected, {}, distance);
    expected.resize(std::min<std::size_t>(expected.size(), 7));
    EXPECT_EQ(indices(index.nearest(place, 7, radius)), expected);
  }
}

TEST(Simulation, AReferenceToItsGeometryFollowsTheWorld) {
  const Scenario scenario = Scenario::from_text(
      "parameters.side = 100\nworld.size = 'side'\nat = [{ step = 1, set.side = 30 }]\n[species.a]");
  Simulation run(scenario);
  const Geometry& kept = run.geometry();
  run.set_parameter("side", 50.0);
  ASSERT_EQ(&kept, &run.geometry());
  EXPECT_EQ(kept.size.x, 50);
  run.step(2);
  EXPECT_EQ(kept.size.x, 30);
  run = Simulation(scenario);
  ASSERT_EQ(&kept, &run.geometry());
  EXPECT_EQ(kept.size.x, 100);
}

}  // namespace
}  // namespace covey::test
