// A user's program of release 0.1.0. It uses every public name of the library.
#include <covey/error.h>
#include <covey/event.h>
#include <covey/geometry.h>
#include <covey/measure.h>
#include <covey/neighbour_index.h>
#include <covey/scenario.h>
#include <covey/simulation.h>
#include <covey/value.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <numbers>
#include <utility>

namespace {

using namespace covey;
using Numbers = std::vector<double>;
using Ids = std::vector<Id>;
using Points = std::vector<Vec>;

constexpr std::string_view text = R"toml(title = "Ants"
about = "Two of them"
parameters = { pace = { value = 2, min = 1, max = 5, about = "Speed" }, ants = 2 }
world = { size = 50, edges = "wrap", obstacles = [{ ball = { center = [40, 40], radius = 3 }, opaque = true }] }
run = { steps = 6, dt = 0.5, seed = 4, until = "east > 30" }
measures.east = "mean(ant, position.x)"
[species.ant]
count = "ants"
color = "#102030"
start = { position = "[10, 10 + 3 * id]", heading = [1, 0] }
vars.load = 0
sense.near = { radius = 4, view_degrees = 270 }
let.crowd = "count(near)"
move.speed = "pace"
states = { idle = {}, busy = { group = "awake", color = "#ff0000" } }
when = [{ in = "idle", event = "Work", set.load = "event.value", goto = "busy" }]
)toml";

void require(bool holds, int line = __builtin_LINE()) {
  if (holds) return;
  std::cerr << "Line " << line << " does not hold.\n";
  std::exit(1);
}

bool close(double a, double b) { return std::abs(a - b) < 1e-12; }

template <class Thrown, class Action>
Thrown thrown_by(const Action& action) {
  try {
    action();
  } catch (const Thrown& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

void vectors_and_values() {
  Vec a{.x = 3, .y = 4, .z = 0};
  a[2] = std::as_const(a)[2];
  require(a + a == 2 * a && a - a == Vec{} && -a == a * -1 && a / 2 == Vec{1.5, 2});
  require(dot(a, a) == 25 && length(a) == 5 && unit(a) == Vec{0.6, 0.8} && cross(a, {1, 0}) == Vec{0, 0, -4});
  require(offset_between({1, 1}, {9, 1}, {10, 10}) == Vec{-2, 0});
  require(Value().type == Type::number && Value(2.0).number() == 2 && Value(a).vector == a);
  require(Value(a).type == Type::vector && Value(Type::truth, {1}) != Value(Type::agent, {1}) && nobody == -1);

  for (const Shape shape : {Shape::rectangle, Shape::circle, Shape::plane, Shape::box, Shape::sphere, Shape::space}) {
    const Geometry geometry{.shape = shape, .edges = Edges::escape, .size = {8, 8}, .obstacles = {}};
    require(geometry.dimensions() == (shape == Shape::box || shape == Shape::sphere || shape == Shape::space ? 3 : 2));
    require(geometry.center() == (geometry.bounded() ? Vec{4, 4} : Vec{}) && geometry.period() == Vec{});
  }
  require(Geometry{}.edges == Edges::reflect);
  for (const auto kind : {Obstacle::Kind::box, Obstacle::Kind::polygon, Obstacle::Kind::wall}) {
    require(Obstacle{.kind = kind, .points = {}, .radius = 0, .opaque = false} != Obstacle{});
  }
}

void scenarios() {
  const Scenario scenario = Scenario::from_text(text, "ants.toml", {Override{.key = "pace", .value = "4"}});
  const auto& [key, value] = scenario.overrides().at(0);
  require(scenario.name() == "ants.toml" && scenario.text() == text && key == "pace" && value == "4");
  require(scenario.title() == "Ants" && scenario.about() == "Two of them" && scenario.until() == "east > 30");
  require(scenario.dimensions() == 2 && scenario.species_index("ant") == 0 && scenario.warnings().size() == 1);
  require(Simulation(Scenario::from_text(scenario.with({{"ants", "3"}}).text_with_overrides())).count() == 3);
  require(scenario.diagram(0).find("busy") != std::string::npos);
  require(std::ranges::count(Scenario::bundled(), "pond") == 1);
  require(Scenario::load("pond").text() == Scenario::bundled_text("pond"));
  require(Scenario::load("pond", {{"frogs", "2"}}).overrides().size() == 1);
  require(Scenario::steering_rules().find("cohesion(s)") != std::string_view::npos);

  const ParameterInfo& pace = scenario.parameters().at(0);
  require(pace.name == "pace" && pace.type == Type::number && pace.about == "Speed" && pace.min == 1 && pace.max == 5);
  require(!pace.needs_restart && scenario.parameters().at(1).needs_restart);
  const FieldInfo& east = scenario.measures().at(0);
  const SpeciesInfo& ant = scenario.species().at(0);
  const StateInfo& busy = ant.states.at(1);
  const Transition& arrow = ant.transitions.at(0);
  require(east.name == "east" && east.type == Type::number && ant.variables.at(0).name == "load");
  require(ant.name == "ant" && ant.color == "#102030" && ant.placement == "[10, 10 + 3 * id]");
  require(busy.name == "busy" && busy.groups.at(0) == "awake" && busy.color == "#ff0000");
  require(arrow.from == "idle" && arrow.to == "busy" && arrow.label == "Work");
}

void running() {
  require(simd_names().back() == "scalar" && available_threads() >= 1 && !version().empty());
  Simulation run(Scenario::from_text(text), Options{.seed = 7, .threads = 1, .simd = "scalar", .start = {}});
  require(run.seed() == 7 && run.threads() == 1 && run.simd() == "scalar" && run.planned_steps() == 6);
  run.record_events(EventKinds{.bits = 0}.with(Event::Kind::state));
  run.set_parameter("pace", 4.0);
  const Ids second{1};
  run.send("Work", 5.0, second, Vec{1, 1});
  require(run.step() == 1 && run.step(2) == 2 && run.steps_done() == 3 && run.agent_steps() == 6);
  require(run.time() == 1.5 && run.dt() == 0.5 && run.scenario().title() == "Ants");
  const NamedValue east = run.measures().at(0);
  require(east.name == "east" && east.value == Value(16.0) && run.parameters().at(0).value.number() == 4);
  require(run.geometry() ==
          Geometry{Shape::rectangle, Edges::wrap, {50, 50}, {{Obstacle::Kind::ball, {{40, 40}}, 3, true}}});
  require(run.is_free({1, 1}) && !run.is_free({40, 41}));

  const Event event = run.take_events().at(0);
  require(event.kind == Event::Kind::state && event.step == 1 && event.time == 0.5 && event.id == 1);
  require(event.species == 0 && event.position == Vec{10, 13} && event.other == nobody && event.other_species == -1);
  require(event.from == 0 && event.to == 1 && event.text.empty() && !event.narrated);
  std::string kinds;
  using enum Event::Kind;
  for (const Event::Kind kind : {ate, missed, born, died, escaped, state, said, raised, sent}) {
    if (EventKinds::all().has(kind)) kinds += std::string(name_of(kind)) + " ";
  }
  require(kinds == "ate missed born died escaped state said raised sent ");

  std::array<double, 2> speeds{};
  run.read(0, "speed", speeds, Order::any);
  require(speeds[1] == 4 && run.read(0, "load", Order::by_id) == Numbers{0, 5} && run.read(0, "state")[1] == 1);
  require(run.field_type("heading") == Type::vector && run.ids(0) == Ids{0, 1} && run.count(0) == run.count());
  require(run.positions(0) == Points{{16, 10}, {16, 13}} && run.velocities(0) == Points{{4, 0}, {4, 0}});

  const Inspection seen = run.inspect(1).value();
  const Inspection::Sense& near = seen.senses.at(0);
  require(seen.species == 0 && seen.position == Vec{16, 13} && seen.heading == Vec{1, 0} && seen.speed == 4);
  require(seen.size == 0 && seen.state == 1 && seen.variables.at(0).value == 5.0 && seen.lets.at(0).value == 1.0);
  require(near.name == "near" && near.radius == 4 && near.view_degrees == 270 && near.neighbours == Ids{0});
  const Trait trait = run.traits(0).at(0);
  const Setting& setting = trait.setting;
  require(setting.key == "move.speed" && setting.formula == "pace" && trait.least == 4 && trait.most == 4);

  const NewAgent newcomer{.species = 0,
                          .id = {},
                          .position = Vec{1, 2},
                          .velocity = Vec{0, 1},
                          .size = 2,
                          .state = 1,
                          .variables = {{"load", 8.0}}};
  require(run.add(std::array{newcomer}) == Ids{2});
  run.write(0, "load", second, Numbers{9});
  run.remove(Ids{0});
  run.send("Work");
  require(run.read(0, "load") == Numbers{9, 8});

  Simulation copy(run);
  Simulation moved(std::move(copy));
  copy = Simulation::restore(run.save(), {.threads = 2});
  require(copy.state_hash() == run.state_hash() && moved.state_hash() == Simulation::restore(run.save()).state_hash());
  require(Simulation(run.scenario(), {.start = {{NewAgent{.id = 40}}}}).ids(0) == Ids{40});
}

void errors() {
  const auto refusal = thrown_by<InputError>([] { Scenario::from_text("[species.a]\ncount = 'many'", "bad.toml"); });
  const Location& at = refusal.location();
  require(at.file == "bad.toml" && at.line == 2 && at.column == 10 && at.length == 4 &&
          at.line_text == "count = 'many'");
  require(std::string(refusal.what()).find(refusal.cause()) != std::string::npos);
  require(InputError("why").cause() == InputError(Location{.file = "f"}, "why").cause() &&
          AgentError(3, "why").index() == 3);
  Simulation run(Scenario::from_text("[species.a]\ncount = 1\nmove.speed = 'sqrt(id - 1)'"));
  require(thrown_by<AgentError>([&] { run.add(std::array{NewAgent{}, NewAgent{.species = 9}}); }).index() == 1);
  const Error failure = thrown_by<RunError>([&] { run.step(); });
  require(std::string(static_cast<const std::runtime_error&>(failure).what()).find("step 1") != std::string::npos);
}

void measures() {
  const Points square{{4, 5}, {5, 6}, {6, 5}, {5, 4}};
  const Points round{{0, 2}, {2, 0}, {0, -2}, {-2, 0}};
  const Vec period{100, 100};
  require(polarization(round) == 0 && mean_speed(round) == 2 && centroid(square) == Vec{5, 5});
  require(close(centroid(square, period).x, 5) && milling(square, round) == 1 &&
          close(milling(square, round, period), 1));
  require(close(nearest_distance(square), std::numbers::sqrt2) &&
          close(nearest_distance(square, period), std::numbers::sqrt2));
  require(extent(square) == 1 && close(extent(square, period), 1));
  require(group_sizes(square, 1).size() == 4 && group_sizes(square, 2, period).at(0) == 4);

  PairCurves pairs(2, 3, 1, period);
  pairs.add(square, round);
  pairs.add(square);
  const PairCurves::Bin bin = pairs.bins().at(0);
  require(bin.distance == 1.5 && bin.pairs == 12 && bin.distribution > 1 && close(bin.correlation, -1.0 / 3));
  require(!(pairs.correlation_length() > 3));
  DisplacementCurve moves(1, period);
  moves.add(Ids{0}, Points{{99, 0}});
  moves.add(Ids{0}, Points{{2, 4}});
  const DisplacementCurve::Lag lag = moves.lags().at(0);
  require(lag.samples == 1 && lag.mean_square == 25);

  const NeighbourIndex::Neighbour found = NeighbourIndex(square, period).nearest({99, 5}, 1).at(0);
  require(found.index == 0 && found.offset == Vec{5, 0} && found.distance == 5);
  require(NeighbourIndex(square).within({5, 5}, 1).size() == 4 && NeighbourIndex(square).nearest({0, 0}, 2, 1).empty());
}

}  // namespace

int main() {
  vectors_and_values();
  scenarios();
  running();
  errors();
  measures();
  std::cout << "Every name works.\n";
}
