#include <fmt/format.h>

#include <set>

#include "trial.h"

// Lists, comprehensions and generators.
namespace covey::test {
namespace {

/// Three in a row, 1 and 2 apart, each with the list [id, 10 + id, 20 + id].
const Probe in_a_row{plane + R"t([species.a]
vars.w = "[10 * i + id for i in range(3)]"
vars.grid2 = [[1, 2, 3], [4, 5, 6]]
sense.all = {}
)t",
                     {{.at{0, 0}}, {.at{1, 0}}, {.at{3, 0}}}};

std::string with_rule(std::string_view formula) {
  return fmt::format(
      "species.a = {{ count = 3, vars = {{ w = [5, 6, 7], got = 0 }}, sense.s = {{}}, when = {{ set.got = \"{}\" }} }}",
      formula);
}

TEST(Lists, AreIndexedAsInPython) {
  EXPECT_EQ(in_a_row.numbers("w[id]"), Numbers({0, 11, 22}));
  EXPECT_EQ(in_a_row.numbers("w[-1 - id]"), Numbers({20, 11, 2}));
  EXPECT_EQ(in_a_row.numbers("grid2[id % 2][-1]"), Numbers({3, 6, 3}));
  EXPECT_EQ(in_a_row.numbers("[7, speed, 9][id] + position[0]"), Numbers({7, 1, 12}));
  EXPECT_EQ(in_a_row.numbers("(w if id else grid2[1])[1]"), Numbers({5, 11, 12}));
  EXPECT_EQ(in_a_row.number("len(grid2) + 10 * len(grid2[0])"), 32);
  EXPECT_EQ(in_a_row.vector("[position, [8, 9], heading][1]"), (Vec{8, 9}));
  EXPECT_EQ(in_a_row.vector("2 * [i + 1 for i in range(2)]"), (Vec{2, 4}));
  EXPECT_EQ(in_a_row.vector("sum(all, [distance + i for i in range(2)]) + mean(range(2) for b in all)"), (Vec{4, 7}));
}

TEST(Lists, GeneratorsCombineTheirPasses) {
  EXPECT_EQ(in_a_row.number("sum(i * i for i in range(101))"), 100 * 101 * 201 / 6);
  EXPECT_EQ(in_a_row.number("sum(i for i in range(10, 0, -3) if i != 7)"), 10 + 4 + 1);
  EXPECT_EQ(in_a_row.numbers("mean(w)"), Numbers({10, 11, 12}));
  EXPECT_EQ(in_a_row.number("sum(max(row) - min(v for v in row if v > 1) for row in grid2)"), 1 + 2);
  EXPECT_EQ(in_a_row.vector("sum([i, 1] for i in range(4))"), (Vec{6, 4}));
  EXPECT_EQ(in_a_row.numbers("any(v == 11 for v in w) + 2 * all(v > 0 for v in w)"), Numbers({0, 3, 2}));
  EXPECT_EQ(in_a_row.number("argmin(abs(i - 4.5) for i in range(2, 9))"), 4)
      << "the first of a tie, as the range counts";
  EXPECT_EQ(in_a_row.number("argmax([3, 9, 9, 1])"), 1);
  EXPECT_EQ(in_a_row.number("min(v for v in w if v > 99)"), infinity);
  EXPECT_EQ(in_a_row.number("max(i for i in range(0))"), -infinity);
}

TEST(Lists, LoopsAndSensesNest) {
  EXPECT_EQ(in_a_row.numbers("sum(b.w[1] * distance for b in all)"), Numbers({11 + 36, 10 + 24, 30 + 22}));
  EXPECT_EQ(in_a_row.numbers("sum(count(all, distance <= r) for r in range(4))"), Numbers({4, 5, 3}));
  EXPECT_EQ(in_a_row.numbers("sum(all, sum(other.w[i] - w[i] for i in range(3)))"), Numbers({9, 0, -9}));
  EXPECT_EQ(in_a_row.numbers("sum(sum(length(offset_between(b, c)) for c in all) for b in all)"), Numbers({4, 6, 2}));
  // A search for each pass of a loop that runs for each pair.
  EXPECT_EQ(in_a_row.numbers("sum(sum(b.id * count(all, distance <= r) for r in range(4)) for b in all)"),
            Numbers({12, 10, 3}));
  EXPECT_EQ(in_a_row.agents_of("argmax(distance for b in all)"), Ids({2, 2, 0}));
  EXPECT_EQ(in_a_row.agents_of("argmin(0 for b in all if b.id > 1)"), Ids({2, 2, nobody}));
  EXPECT_EQ(in_a_row.numbers("sum(all, [grid2[0], grid2[1]][other.id % 2][id] + [other.id, 7, 8][id])"),
            Numbers({8, 18, 25}));
}

TEST(Lists, AnAggregateOverASpeciesMayUseALoopsVariable) {
  const Trial trial(R"t(measures = { kinds = "[count(a, id % 3 == k) for k in range(3)]", usual = "mean(a, w)" }
species.a = { count = 10, vars.w = "[id, 2 * id, 1]" })t");
  Lines names;
  Numbers values;
  for (const auto& [name, value] : trial.run().measures()) {
    names.push_back(name);
    values.push_back(value.number());
  }
  EXPECT_EQ(names, Lines({"kinds_0", "kinds_1", "kinds_2", "usual_0", "usual_1", "usual_2"}));
  EXPECT_EQ(values, Numbers({4, 3, 3, 4.5, 9, 1}));
}

TEST(Lists, EachPassDrawsAnewButALetOnce) {
  const Trial trial(R"t([species.a]
count = 40
let.u = "uniform(0, 1)"
vars = { w = "[[uniform(0, 1) for i in range(10)] for j in range(10)]", same = "[u for i in range(3)]" })t");
  const Numbers draws = trial.numbers("w");
  EXPECT_EQ(std::set(draws.begin(), draws.end()).size(), 4000U);
  EXPECT_NEAR(mean_of(draws), 0.5, 4 / std::sqrt(12.0 * 4000));
  EXPECT_EQ(trial.numbers("same_0"), trial.numbers("same_2"));
}

TEST(Lists, KeepTheirValuesThroughBirthsCollectionsCopiesAndSaves) {
  Simulation run(Scenario::from_text(R"t([species.a]
count = 20
vars = { past = "[0 for i in range(200)]", friends = "[self, nobody, nobody]" }
when = [{ set.past = "[step + 1 if i == 0 else past[i - 1] for i in range(200)]" }, { if = "id < 2 and step == 5", spawn.inherit = true }])t"));
  run.step(20);
  const Simulation copy = run;
  Simulation restored = Simulation::restore(run.save());
  run.step(20);
  restored.step(20);
  EXPECT_EQ(restored.state_hash(), run.state_hash());
  const Numbers past = run.read(0, "past");
  ASSERT_EQ(past.size(), 22U * 200);
  for (std::size_t at = 0; at < past.size(); ++at)
    ASSERT_EQ(past[at], std::max(40 - static_cast<double>(at % 200), 0.0));
  EXPECT_EQ(copy.read(0, "past_3"), Numbers(22, 17));
  EXPECT_EQ(restored.inspect(21)->list_variables[1].numbers, Numbers({1, nobody, nobody}));
}

TEST(Lists, HostsSetThemWholeOrByItem) {
  Simulation run(Scenario::from_text(R"t(parameters.table = [1, 2, 3]
at = [{ step = 2, set.table = "[2 * v for v in table]" }]
species.a = { count = 2, vars = { w = [0, 0, 0], got = 0 }, when = { set.got = "sum(table[i] * w[i] for i in range(3))" } })t"));
  run.write(0, "w", Numbers{1, 0, 0, 0, 1, 0});
  run.write(0, "w_2", Ids{1}, Numbers{10});
  run.step();
  EXPECT_EQ(run.read(0, "got"), Numbers({1, 32}));
  run.set_list_parameter("table", Numbers{7, 8, 9});
  run = Simulation::restore(run.save());
  run.step(2);
  EXPECT_EQ(run.read(0, "got"), Numbers({14, 196}));
  EXPECT_EQ(run.list_parameters()[0].numbers, Numbers({14, 16, 18}));
  EXPECT_TRUE(
      contains(message_of<InputError>([&] { run.set_list_parameter("table", Numbers{1}); }), "takes 3 numbers, not 1"));
  EXPECT_TRUE(contains(message_of<InputError>([&] {
                         run.write(0, "w_1", Numbers{0, std::nan("")});
                       }),
                       "a 1: 'w_1' must be a number"));
}

TEST(Lists, AParameterThatSetsALengthNeedsAFreshRun) {
  const Scenario scenario = Scenario::from_text("parameters.n = 3\nspecies.a = { count = 1, vars.w = \"range(n)\" }");
  EXPECT_TRUE(scenario.parameters()[0].needs_restart);
  EXPECT_FALSE(scenario.as_parameters({{"n", "4"}}));
  Simulation run(scenario, {.parameters = {{"n", 4}}});
  EXPECT_EQ(Simulation::restore(run.save()).read(0, "w"), Numbers({0, 1, 2, 3}));
  EXPECT_TRUE(contains(message_of<InputError>([&] { run.set_parameter("n", 5); }), "Start again"));
}

TEST(Lists, CodeDoesNotGrowWithALength) {
  const Scenario scenario = Scenario::from_text(R"t(parameters.n = 10
species.a = { count = 1, vars.w = "[normal(0, 1) for i in range(n)]", when = { set.w = "[w[i - 1] + sum(w) for i in range(n)]" } })t");
  EXPECT_EQ(std::ranges::count(scenario.explain(), '\n'),
            std::ranges::count(scenario.with({{"n", "1000"}}).explain(), '\n'));
}

TEST(Lists, ABadIndexNamesTheStepTheAgentAndTheKey) {
  const auto names = [](std::string_view formula, std::string_view rest) {
    return contains(failure_of(with_rule(formula)), fmt::format("species.a.when.set.got has the index {}", rest));
  };
  EXPECT_TRUE(
      contains(failure_of(with_rule("w[id + step]")),
               "in step 2, species.a.when.set.got has the index 3 for a 2. It must be a whole number from -3 to 2."));
  EXPECT_TRUE(names("w[id / 2]", "0.5 for a 1"));
  EXPECT_TRUE(names("w[-4]", "-4 for a 0"));
  EXPECT_TRUE(names("sum(s, other.w[2 * other.id])", "4 for a 0"));
  EXPECT_TRUE(names("sum(w[i - 9] if i > 6 else 0 for i in range(13))", "3 for a 0"))
      << "and none of those that go unused";
  EXPECT_TRUE(contains(failure_of(with_rule("(w[9] if id > 5 else 0) / 0")), "is not a number"))
      << "the index is not to blame";
  EXPECT_EQ(Trial(with_rule("w[id + 1] if id < 2 else 0")).step().numbers("got"), Numbers({6, 7, 0}));
}

TEST(Lists, ABadIndexStopsAMeasureWhereAnotherNanDoesNot) {
  const std::string species = "species.a = { count = 3, vars.w = [5, 6, 7] }\n";
  EXPECT_TRUE(std::isnan(Trial(species + "measures.m = \"mean(a, 0 * w[id] / 0)\"").measure("m").number()));
  EXPECT_TRUE(contains(message_of<Error>([&] {
                         Simulation(Scenario::from_text(species + "measures.m = \"mean(a, w[id + 1])\"")).measures();
                       }),
                       "measures.m has the index 3 for a 2"));
}

TEST(Lists, SlipsAndSizesPastTheLimitsAreRefused) {
  for (const auto& [formula, message] : std::vector<std::pair<std::string, std::string>>{
           {"len(range(10001))", "10001 numbers, more than the limit of 10000"},
           {"len([[position for i in range(100)] for j in range(51)])", "10200 numbers"},
           {"len([[[[[1]]]]])", "nested deeper than the limit of 4"},
           {"sum(sum(1 for i in range(1001)) for j in range(1000))", "more than the limit of 1000000"},
           {"sum(1 for i in range(1e15))", "more than the limit of 1000000"},
           {"sum(1 for i in range(id))", "must be known when the scenario loads"},
           {"sum(1 for i in range(2.5))", "whole numbers"},
           {"len([v for v in w if v > 0])", "cannot leave items out"},
           {"len([b.id for b in s])", "a sense has not"},
           {"sum(b.id for b in a)", "is a species"},
           {"sum(mean(a, v) for v in w)", "differs from agent to agent"},
           {"w", "this is a list"},
           {"(w + w)[0]", "Work on the items"},
           {"w[0:2]", "no slices"},
           {"abs(v for v in w)", "take a generator"},
           {"count(1 for b in s)", "takes no generator"},
           {"len([1, position, 2])", "Give all items the same type"}})
    EXPECT_TRUE(contains(refusal_of(with_rule(formula)), message)) << formula;
  EXPECT_TRUE(contains(refusal_of("species.a = { vars.w = [1, 2, 3], when = { set.w = \"range(4)\" } }"),
                       "this is a list of 4 numbers, but the variable 'w' is a list of 3 numbers"));
  EXPECT_TRUE(contains(refusal_of("species.a = { vars.w = [1, 2, 3], when = { set.w_1 = 0 } }"), "replaced whole"));
  EXPECT_TRUE(contains(refusal_of("species.a = { vars = { w = [1, 2, 3], w_1 = 0 } }"), "is an item of the list 'w'"));
}

TEST(Lists, AScenarioMayStillUseTheNewWordsAsNames) {
  Trial trial(R"t(functions."range(x)" = "2 * x"
species.a = { count = 1, vars = { for = 3, in = 4, link = 5, got = 0 }, when = { set.got = "range(for) + in + link" } })t");
  EXPECT_EQ(trial.step().numbers("got"), Numbers({15}));
}

}  // namespace
}  // namespace covey::test
