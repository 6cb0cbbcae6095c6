#include "trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "formula/generated_once.h"

namespace covey {

std::ostream& operator<<(std::ostream& out, const Vec& vector) {
  return out << fmt::format("({}, {}, {})", vector.x, vector.y, vector.z);
}

namespace test {
namespace {

NewAgent new_agent(const Scenario& scenario, const Placed& placed) {
  NewAgent agent{.species = placed.species.empty() ? 0 : scenario.species_index(placed.species),
                 .position = placed.at,
                 .velocity = placed.velocity,
                 .size = placed.size,
                 .variables = placed.vars};
  if (!placed.state.empty()) {
    const auto& states = scenario.species()[agent.species].states;
    agent.state = static_cast<int>(std::ranges::find(states, placed.state, &StateInfo::name) - states.begin());
  }
  return agent;
}

std::vector<Vec> column_of(const Simulation& run, int species, std::string_view field) {
  const Numbers numbers = run.read(species, field);
  std::vector<Vec> column(run.count(species));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::size_t width = numbers.size() / column.size();
    column[i / width][static_cast<int>(i % width)] = numbers[i];
  }
  return column;
}

Lines take_described(Simulation& run) {
  Lines lines;
  for (const Event& event : run.take_events()) lines.push_back(describe(event, run.scenario()));
  return lines;
}

}  // namespace

Trial::Trial(const Scenario& scenario, const std::optional<std::vector<Placed>>& agents) {
  Options options{.threads = 1};
  if (agents) {
    options.start.emplace();
    for (const Placed& placed : *agents) options.start->push_back(new_agent(scenario, placed));
  }
  for (const std::string& simd : simd_names()) {
    options.simd = simd;
    runs_.emplace_back(scenario, options).record_events(EventKinds::all());
  }
}

Trial& Trial::step(std::int64_t steps) {
  // The widest instruction sets then run generated code, and the others interpret.
  const detail::GeneratedOnce::Eager generating;
  runs_.front().step(steps);
  events_ = take_described(runs_.front());
  for (Simulation& other : std::span(runs_).subspan(1)) {
    other.step(steps);
    EXPECT_EQ(other.state_hash(), run().state_hash()) << other.simd() << " at step " << other.steps_done();
    EXPECT_EQ(take_described(other), events_) << other.simd();
  }
  return *this;
}

int Trial::species_of(Id id) const {
  for (int species = 0; species < std::ssize(run().scenario().species()); ++species) {
    if (std::ranges::binary_search(run().ids(species), id)) return species;
  }
  return -1;
}

bool Trial::alive(Id id) const { return species_of(id) >= 0; }

Vec Trial::vector(Id id, std::string_view field) const {
  const int species = species_of(id);
  if (species < 0) throw std::out_of_range(fmt::format("agent {} is not alive", id));
  const Ids ids = run().ids(species);
  return column_of(run(), species, field)[std::ranges::find(ids, id) - ids.begin()];
}

std::string Trial::state(Id id) const {
  const auto state = static_cast<std::size_t>(number(id, "state"));
  return run().scenario().species()[species_of(id)].states.at(state).name;
}

Value Trial::measure(std::string_view name) const {
  for (const NamedValue& measure : run().measures()) {
    if (measure.name == name) return measure.value;
  }
  throw std::out_of_range(fmt::format("there is no measure {}", name));
}

std::string describe(const Event& event, const Scenario& scenario) {
  std::string line = fmt::format("{} {}", event.id, name_of(event.kind));
  if (event.other != nobody) return fmt::format("{} {}", line, event.other);
  if (event.kind == Event::Kind::state) {
    const auto& states = scenario.species()[event.species].states;
    return fmt::format("{} {}>{}", line, states.at(event.from).name, states.at(event.to).name);
  }
  return event.text.empty() ? line : line + " " + event.text;
}

std::string world(std::string_view shape, std::string_view size, std::string_view edges) {
  std::string lines = fmt::format("world.shape = '{}'\nworld.size = {}\n", shape, size);
  return edges.empty() ? lines : lines + fmt::format("world.edges = '{}'\n", edges);
}

const std::vector<std::string>& every_world() {
  static const auto worlds = [] {
    std::vector<std::string> all{world("plane"), world("space"), world("rectangle", "100", "wrap"),
                                 world("box", "100", "wrap")};
    for (const char* shape : {"rectangle", "circle", "box", "sphere"}) {
      for (const char* edges : {"reflect", "escape"}) all.push_back(world(shape, "100", edges));
    }
    return all;
  }();
  return worlds;
}

Vec inside(const std::string& world_line, Vec offset) {
  const bool solid = contains(world_line, "box") || contains(world_line, "sphere") || contains(world_line, "space");
  return Vec{50, 50, solid ? 50.0 : 0.0} + offset;
}

std::vector<Vec> Probe::ask(std::string_view formula, std::string_view zero) const {
  Trial trial(fmt::format("{}\nvars.answer = '{}'\nwhen = [{{ set = {{ answer = '{}' }} }}]\n", text, zero, formula),
              agents);
  trial.step();
  return column_of(trial.run(), trial.run().scenario().species_index("a"), "answer");
}

Numbers Probe::numbers(std::string_view formula) const {
  Numbers answers;
  for (const Vec answer : ask(formula, "0")) answers.push_back(answer.x);
  return answers;
}

Ids Probe::agents_of(std::string_view formula) const {
  Ids answers;
  for (const Vec answer : ask(formula, "nobody")) answers.push_back(static_cast<Id>(answer.x));
  return answers;
}

::testing::AssertionResult near(Vec actual, Vec expected, double tolerance) {
  if (length(actual - expected) <= tolerance) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << actual << " is not " << expected;
}

::testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "'" << part << "' is not in: " << text.substr(0, 600);
}

double mean_of(const Numbers& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double deviation_of(const Numbers& values) {
  const double mean = mean_of(values);
  Numbers squares;
  for (const double value : values) squares.push_back((value - mean) * (value - mean));
  return std::sqrt(mean_of(squares));
}

double degrees_between(Vec a, Vec b) { return std::atan2(length(cross(a, b)), dot(a, b)) * 180 / pi; }

Vec bearing(double degrees) { return {std::cos(degrees * pi / 180), std::sin(degrees * pi / 180)}; }

std::string refusal_of(const std::string& text) {
  return message_of<InputError>([&] { const Simulation run(Scenario::from_text(text)); });
}

std::string failure_of(const std::string& text) {
  Simulation run(Scenario::from_text(text));
  return message_of<RunError>([&] { run.step(40); });
}

}  // namespace test
}  // namespace covey
