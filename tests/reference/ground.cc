#include "ground.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace covey::test {
namespace {

std::string name_of(int species) { return species == Ground::patch ? "patch" : fmt::format("k{}", species); }

}  // namespace

Ground::Ground(Grammar& grammar, Theme theme)
    : g_(grammar), theme_(theme), has_grid_(is_used() && g_.percent(theme == Theme::ground ? 85 : 70)) {}

void Ground::choose_grid(int dimensions, Crowd crowd, bool obstacles) {
  dimensions_ = dimensions, obstacles_ = obstacles;
  side_ = std::array{1.0, 1.0, 1.0, 2.0, 0.5, 0.7}[g_.between(0, 5)];
  const bool flat = dimensions == 2;
  // Some have more cells than a tile holds, and some so few that a cell is its own neighbour.
  const int most = g_.percent(10) ? (flat ? 36 : 11) : flat ? 12 : 5;
  for (int axis = 0; axis < dimensions; ++axis)
    counts_[axis] = crowd == Crowd::large ? g_.between(0, 9) + (flat ? 125 : 22) : g_.between(obstacles ? 4 : 1, most);
  room_ = counts_[0] * counts_[1] * counts_[2] * (obstacles ? 2 : 3) / 3;
  const int percent = std::array{10, 30, 50, 80, 100}[g_.between(0, 4)];
  agents_ = std::clamp(room_ * percent / 100, 1, crowd == Crowd::large ? 12'000 : 100);
}

double Ground::shortest_side() const {
  return side_ * *std::min_element(counts_.begin(), counts_.begin() + dimensions_);
}

std::string Ground::world_size() const {
  std::vector<double> sizes(counts_.begin(), counts_.begin() + dimensions_);
  for (double& size : sizes) size *= side_;
  return fmt::format("[{:g}]", fmt::join(sizes, ", "));
}

std::vector<int> Ground::roles() const {
  std::vector<int> all;
  for (int species = 0; species <= patch; ++species) {
    if (species < species_ || (species == patch && has_grid_)) all.push_back(species);
  }
  return all;
}

void Ground::choose_cast(int species) {
  species_ = species;
  if (!is_used()) return;
  floods_ = has_grid_ && g_.percent(20);
  for (const int each : roles()) {
    Role& role = cast_[each];
    role.in_random_order = (theme_ == Theme::random_order && each != patch) || g_.percent(20);
    role.one_per_cell = has_grid_ && each != patch && g_.percent(55);
    role.scatters = role.one_per_cell && g_.percent(75);
    for (const char* pass : {"p", "q"}) {
      const bool in_turns = g_.percent(20), in_setup = g_.percent(8);
      if (in_turns) role.in_turns.emplace_back(pass);
      if (in_setup) role.in_setup.emplace_back(pass);
      if (in_turns || in_setup) role.passes.emplace_back(pass);
    }
  }
}

/// The parts in any order, as lists of those that may act together.
std::vector<std::string> Ground::grouped(std::vector<Part> parts) {
  for (int left = static_cast<int>(parts.size()); left > 1; --left)
    std::swap(parts[left - 1], parts[g_.between(0, left - 1)]);
  std::vector<std::string> turns;
  std::vector<int> members;
  for (const Part& part : parts) {
    const bool joins = !members.empty() && std::ranges::count(members, part.species) == 0 &&
                       cast_[members[0]].in_random_order == cast_[part.species].in_random_order && g_.percent(70);
    if (!joins) turns.emplace_back("[]"), members.clear();
    members.push_back(part.species);
    turns.back().insert(1, "'" + part.name + "', ");
  }
  return turns;
}

std::string Ground::turns() {
  std::vector<Part> in_turns, in_setup;
  bool usual_will_do = true;
  for (const int species : roles()) {
    const Role& role = cast_[species];
    in_turns.push_back({species, name_of(species)});
    for (const std::string& pass : role.in_turns) in_turns.push_back({species, name_of(species) + "." + pass});
    for (const std::string& pass : role.in_setup) in_setup.push_back({species, name_of(species) + "." + pass});
    usual_will_do &= role.in_turns.empty() && (species == patch || role.in_random_order == cast_[0].in_random_order);
  }
  std::string text = "run.setup = [";
  if (floods_) text += "{ turn = 'patch.flood', until = 'settled' }, ";
  for (const std::string& turn : grouped(in_setup)) {
    text += "{ turn = " + turn +
            g_.one_of({"", ", until = 'chance(0.6)'", ", until = 'settled or chance(0.5 + m0 / 9)', at_most = 99"}) +
            " }, ";
  }
  if (usual_will_do && g_.percent(40)) return text + "]";
  return fmt::format("{}]\nrun.turns = [{}]", text, fmt::join(grouped(in_turns), ", "));
}

std::string Ground::species_keys(int species, int count) {
  const Role& role = cast_[species];
  // Drawing positions again and again finds free cells only while there are many.
  if (role.one_per_cell) count = std::clamp((role.scatters ? room_ : room_ / 2) - taken_, 0, count), taken_ += count;
  return fmt::format("count = {}\n{}{}", count, role.in_random_order ? "order = 'random'\n" : "",
                     role.one_per_cell ? "one_per_cell = true" : "");
}

std::string Ground::start_position(int species) {
  if (cast_[species].one_per_cell) return cast_[species].scatters ? "" : "position = 'anywhere()'";
  Grammar::Patterns places{"anywhere()", "anywhere()", "cell(anywhere()).position"};
  // The corners of cells, which are exact.
  if (side_ != 0.7 && !obstacles_) {
    std::vector<std::string> parts;
    for (int axis = 0; axis < dimensions_; ++axis) parts.push_back(fmt::format("integer(0, {})", counts_[axis]));
    places.push_back(fmt::format("{} * [{}]", side_, fmt::join(parts, ", ")));
  }
  return "position = '" + g_.one_of(places) + "'";
}

std::string Ground::patch_keys(const std::string& further_variables) {
  std::string text = fmt::format("grid = {}\n{}", side_, cast_[patch].in_random_order ? "order = 'random'\n" : "");
  text += "<?60 start.state = '<any_state> if chance(0.5) else <any_state>'>\n";
  text += "vars = { n0 = '" + g_.one_of({"uniform(-2, 2)", "integer(0, 2)", "1"}) +
          "', n1 = '<n> + index % 3', v0 = 'limit(position - center, 2)', a0 = 'nobody', b0 = 'index % 2 == 1', "
          "bites = 0, far = '0 if index == 0 else 99'" +
          further_variables + " }\n";
  text += "states = { s0 = {}, s1.group = 'g', s2.group = 'g' }\n";
  return text + "sense.beside = { cells = 1, pattern = '<pattern>' }";
}

void Ground::define_world_names() {
  if (is_used()) g_.extend("n", {"tanh(world_size.y / 9)"});
  if (!has_grid_) return;
  g_.define("pattern", {"square", "diamond", "cross"});
  g_.define("cells", {"0", "1", "1", "2", "<0~3>", "'index % 3'", "'min(abs(n0), 2)'"});
  g_.define("place", {"center", "center + <const_v>", "0 * center", "world_size"});
  g_.extend("measure", {"mean(patch, <!agent <n>>)", "count(patch, <!agent <b>>)", "count(patch, free(self))",
                        "mean(<species>, here.n0)", "cell(<place>).n1", "cell(<place>).a0.n0", "smooth(n0, <place>)"});
}

void Ground::define_start_names(int species) {
  if (is_used()) g_.extend("n", {"(index % 4)"});
  if (has_grid_ && species != patch) g_.extend("n", {"here.n0", "here.n1", "smooth(n0, position)", "min(here.far, 9)"});
}

void Ground::define_rule_names(int species) {
  if (!is_used()) return;
  g_.extend("n", {}, {"(<a>.index % 4)", "tanh(mean(<species>, n0))"});
  g_.extend("b", {"blocked"}, {"<a>.blocked"});
  g_.define("goto", {"<any_state>", "<any_state> if <b> else <any_state>"});
  g_.define("goal",
            {"<a>", "position + limit(<v>, 3)", "one_of(<sense>)", "position + <0:2> * world_size - <const_v>"});
  g_.define("recipient", {"<a>", "<sense>", "<sense>", "self"});
  if (!has_grid_) return;
  g_.define("spot", {"position", "position + limit(<v>, 2)", "<a>"});
  for (int weight = 0; weight < 2; ++weight) {
    g_.extend("n", {"smooth(n0, position)"}, {"smooth(n1, <spot>)", "cell(<spot>).n0"});
    g_.extend("v", {"limit(gradient(n0, position), 3)"}, {"limit(gradient(n1, <spot>), 3)", "smooth(v0, <spot>)"});
    g_.extend("b", {}, {"free(<spot>)"});
  }
  g_.extend("a", {"cell(position + <const_v>)", "free_cell()"}, {"cell(<spot>)", "<a>.here"});
  if (species == patch) {
    for (int weight = 0; weight < 3; ++weight) g_.extend("n", {"diffuse(n0, <0~1>)", "diffuse(n1, abs(tanh(n0)))"});
    g_.extend("v", {"diffuse(v0, <0~1>)", "diffuse(v0, 1)"});
    return;
  }
  g_.extend("a", {"here"});
  g_.extend("goal", {"free_cell()", "free_cell()", "cell(position + <const_v>)"});
  g_.extend("recipient", {"here", "here"});
}

std::string Ground::patch_rules() {
  const std::string header = "[[species.patch.when]]\n";
  std::string text = "<?50 " + header + "set = { n0 = 'diffuse(n0, <0~1>)'<?40 , v0 = 'diffuse(v0, 0.5)'> }>\n";
  return floods_ ? text + header + "turn = 'flood'\nset.far = 'min(far, lowest(beside, other.far + 1))'" : text;
}

std::string Ground::rule_keys(int species) {
  if (!is_used()) return "";
  const std::string gift = "{ to = '<recipient>', vars = { n1 = 'tanh(<n>)'<?30 , v0 = 'limit(<v>, 1)'> } }";
  return (species == patch ? "" : "<?35 jump = '<goal>'>\n") +
         ("<?35 add = " + g_.one_of({gift, gift, "[" + gift + ", { to = '<recipient>', vars.bites = 1 }]"}) + ">");
}

Grammar::Patterns Ground::planned_changes(const std::string& point) {
  Grammar::Patterns changes;
  if (!has_grid_) return changes;
  changes.emplace_back("change = { species = 'patch', where = 'index % 3 == 0', state = 's1', vars.n0 = 'n1 + 1' }");
  // It may put two in a cell.
  if (!obstacles_) changes.push_back("change = { where = 'id % 9 == 1', position = " + point + " }");
  std::string everyone = "0";
  for (int species = 0; species < species_; ++species) everyone += " + count(" + name_of(species) + ")";
  for (int species = 0; species < species_; ++species) {
    if (cast_[species].scatters) {
      changes.push_back(
          fmt::format("add = {{ species = 'k{}', count = '<1:3> * ({} + 3 <= {})' }}", species, everyone, room_));
    } else if (!cast_[species].one_per_cell && !obstacles_) {
      changes.push_back(fmt::format("add = {{ species = 'k{}', count = <1:4>, position = {} }}", species, point));
    }
  }
  return changes;
}

Grammar::Patterns Ground::birthplaces(int species) const {
  Grammar::Patterns places{"position = 'free_cell().position'"};
  // A cell's centre may be in an obstacle.
  if (species != patch || !obstacles_) places.emplace_back("");
  if (!obstacles_) places.insert(places.end(), 2, "position = 'cell(position + <const_v> * uniform(-1, 1)).position'");
  return places;
}

}  // namespace covey::test
