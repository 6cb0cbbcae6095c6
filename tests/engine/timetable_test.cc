#include <fmt/format.h>

#include "trial.h"

// The order in which `[[at]]` entries come due, where there are many or their moments move.
namespace covey::test {
namespace {

/// `log` is a parameter to which each entry appends its own digits.
const std::string with_log =
    "[parameters]\nlog = 0\nwhen = 100\ntick = 1\n[run]\ndt = 'tick'\n[species.a]\ncount = 1\n";

std::string noting(std::string_view moment, int digit) {
  return fmt::format("[[at]]\n{}\nset.log = '10 * log + {}'\n", moment, digit);
}

double log_of(const Simulation& run) { return run.parameters()[0].value.number(); }

TEST(Timetable, RunsManyEntriesAtTheirMomentsInTheOrderOfTheText) {
  constexpr int entries = 200, modulus = 1'000'003;
  const auto first_of = [](int entry) { return entry * 37 % 90; };
  const auto every_of = [](int entry) { return entry % 3 == 0 ? 0 : 1 + entry % 29; };
  std::string text = with_log;
  for (int entry = 0; entry < entries; ++entry) {
    // A step takes 0.1.
    const double unit = entry % 2 == 0 ? 1 : 0.1;
    text += fmt::format("[[at]]\n{} = {}\nset.log = '(31 * log + {}) % {}'\n", entry % 2 == 0 ? "step" : "time",
                        first_of(entry) * unit, entry, modulus);
    if (every_of(entry) > 0) text += fmt::format("every = {}\n", every_of(entry) * unit);
  }
  Simulation run(Scenario::from_text(text), {.parameters = {{"tick", 0.1}}});
  int expected = 0;
  for (int step = 0; step < 120; ++step) {
    for (int entry = 0; entry < entries; ++entry) {
      const int since = step - first_of(entry);
      if (since == 0 || (since > 0 && every_of(entry) > 0 && since % every_of(entry) == 0))
        expected = (31 * expected + entry) % modulus;
    }
    if (step == 50) run = Simulation::restore(run.save());
    run.step(1);
    ASSERT_EQ(log_of(run), expected) << "step " << step;
  }
}

TEST(Timetable, MovesOnlyTheEntriesBelowIntoThePresentStep) {
  Simulation run(Scenario::from_text(with_log + noting("step = 'when'", 1) + "[[at]]\nstep = 3\nset.when = 3\n" +
                                     noting("step = 'when'", 2) + noting("step = 'when + 1'", 3)));
  run.step(4);
  EXPECT_EQ(log_of(run), 2);
  run.step(200);
  EXPECT_EQ(log_of(run), 23);
}

TEST(Timetable, RunsASpentEntryAgainWhenItsMomentMovesAhead) {
  Simulation run(Scenario::from_text(with_log + noting("step = 'when'", 1) + noting("step = 0\nevery = 'when'", 2)));
  run.step(101);
  EXPECT_EQ(log_of(run), 212);
  run.set_parameter("when", 103);
  run.step(2);
  EXPECT_EQ(log_of(run), 212);
  run.step(1);
  EXPECT_EQ(log_of(run), 21212);
}

TEST(Timetable, FollowsTheTimeWhenDtChanges) {
  // The times are 0, 1, 2, 2.25, 2.5, 2.75, 3.
  Simulation run(Scenario::from_text(with_log + "[[at]]\nstep = 2\nset.tick = 0.25\n" +
                                     noting("time = 0.5\nevery = 1", 1) + noting("time = 2.6", 2)));
  for (const double expected : {0, 1, 11, 11, 111, 1112, 1112}) {
    run.step(1);
    EXPECT_EQ(log_of(run), expected) << "after " << run.steps_done();
  }
}

}  // namespace
}  // namespace covey::test
