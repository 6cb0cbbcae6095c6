#include "generator.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "classic.h"
#include "grammar.h"
#include "ground.h"
#include "lists.h"
#include "network.h"

namespace covey::test {
namespace {

/// The theme that a newer one stands amid.
Theme setting_of(Theme theme, std::uint64_t seed) {
  if (theme != Theme::lists && theme != Theme::neighbours) return theme;
  return std::array{Theme::flocks, Theme::ground, Theme::flocks, Theme::random_order, Theme::flocks}[seed % 5];
}

/// Lengths are chosen for agents that stand about two units apart. All species have the same variables but `rare`.
class Author {
 public:
  Author(std::uint64_t seed, Crowd crowd, Theme theme)
      : g_(seed),
        ground_(g_, setting_of(theme, seed)),
        lists_(g_, theme == Theme::lists || (theme == Theme::neighbours && seed % 2 == 0)),
        network_(g_),
        large_(crowd == Crowd::large),
        is_social_(theme == Theme::neighbours),
        is_rich_(theme == Theme::lists || is_social_) {}

  std::string scenario() {
    choose_world();
    choose_cast();
    define_arithmetic(g_, dimensions_);
    g_.define("dt", {"1", "1", "0.5", "0.1", "0.7", "2"});
    write("parameters = { p0 = <0~2>, p1 = 'p0 + reach / 4', wind = <const_v>, reach = { value = <1~5> }, tick = <dt>" +
          lists_.define_world_names(dimensions_) + " }");
    write_any(lists_.functions());
    write("functions.'blend(a, b)' = '0.25 * a + b * p0'");
    write("functions.'shake(x)' = 'x + uniform(0, 1) - uniform(0, 1)'");
    write("functions.'pull(s, rest)' = 'mean(s, tanh(distance - rest))'");
    write("functions.'rank(s, d, a)' = 'sum(s, (distance < d) * (other != a)) + tanh(a.n0)'");
    write("functions.'spread(s, d)' = 'sd(s, abs(distance - d))'");
    write_world();
    write_run();
    if (g_.percent(60)) define_chance(g_);
    write_measures();
    write_plan();
    const int before_cells = ground_.has_grid() ? g_.between(0, species_) : -1;
    for (int species = 0; species <= species_; ++species) {
      if (species == before_cells) g_.within([&] { write_cells(); }, "");
      if (species < species_) g_.within([&] { write_species(species); }, "");
    }
    write_any(network_.tables(ground_.has_grid() || large_ ? std::vector<int>() : counts_));
    return text_;
  }

 private:
  void write(const std::string& pattern, int depth = 2) { text_ += g_.expand(pattern, depth) + "\n"; }
  void write_any(const std::string& pattern, int depth = 2) {
    if (!pattern.empty()) write(pattern, depth);
  }

  /// An inline table of those keys that are not empty once expanded.
  std::string table(const Grammar::Patterns& keys, int depth = 2) {
    std::string text;
    for (const std::string& key : keys) {
      if (const std::string part = g_.expand(key, depth); !part.empty()) text += (text.empty() ? "" : ", ") + part;
    }
    return "{ " + text + " }";
  }

  void choose_world() {
    dimensions_ = is_social_ && g_.percent(50) ? 2 : g_.between(2, 3);
    const int form = g_.between(0, ground_.has_grid() ? 5 : 9);
    round_ = form >= 6 && form < 8;
    open_ = form >= 8;
    mixed_ = form < 6 && g_.percent(35);
    wraps_ = form < 3 && !mixed_;
    agents_ = large_ ? 12'000 : g_.percent(5) ? g_.between(100, 300) : g_.between(1, is_rich_ ? 24 : 40);
    layout_ = g_.one_of({"even", "even", "even", "clumps", "lattice", "huge"});
    if (is_social_ && g_.percent(20)) layout_ = "lattice";
    // Whole, so that a lattice has exact ties.
    spread_ = std::ceil(std::pow(agents_, 1.0 / dimensions_) * g_.between(large_ ? 2 : 1, 3)) + 2;
    side_ = layout_ == "huge" ? 1e6 : layout_ == "clumps" ? 20 * spread_ : spread_;
    obstacles_ = layout_ == "even" && g_.percent(is_social_ ? 75 : 50);
    if (ground_.has_grid()) {
      layout_ = "even";
      obstacles_ = g_.percent(30);
      ground_.choose_grid(dimensions_, large_ ? Crowd::large : Crowd::small, obstacles_);
      agents_ = ground_.agents(), side_ = ground_.shortest_side();
    }
    // A neighbour may be a million units off, which would swamp every other term.
    g_.define("near_distance", {side_ > 100 ? "min(distance, 20)" : "distance"});
    g_.define("near_offset", {side_ > 100 ? "limit(offset, 20)" : "offset"});
  }

  void choose_cast() {
    species_ = g_.between(1, 3);
    Grammar::Patterns names;
    for (int species = 0; species < species_; ++species) names.push_back(fmt::format("k{}", species));
    g_.define("species", names);
    g_.define("of", {"'<species>'", "'all'", species_ > 1 ? fmt::format("['k{}', 'k0']", species_ - 1) : "['k0']"});
    g_.define("any_state", {"s0", "s1", "s2", "g"});
    g_.define("radius", {"<0:5>", "<0~6>", "'reach'", "'1 + id % 4'", "'min(abs(n0) + size, 5)'"});
    if (!large_ && !ground_.has_grid()) g_.extend("radius", {"<5~40>"});
    g_.define("goto", {"<any_state>"});
    g_.define("pick", {"first"});
    if (ground_.is_used()) g_.extend("pick", {"random", "random"});
    ground_.choose_cast(species_);
    if (is_social_ && g_.percent(70)) network_.choose_kinds(species_);
  }

  /// A point within `share` of the side from the centre.
  std::string point(double share) {
    std::string text;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const double offset = side_ * share * (g_.between(-1000, 1000) + 0.37) / 1000;
      text += fmt::format("{}{}", axis == 0 ? "[" : ", ", (open_ ? 0 : side_ / 2) + offset);
    }
    return text + "]";
  }

  void write_world() {
    const bool flat = dimensions_ == 2;
    write(fmt::format("world.shape = '{}'", open_    ? (flat ? "plane" : "space")
                                            : round_ ? (flat ? "circle" : "sphere")
                                                     : (flat ? "rectangle" : "box")));
    const bool oblong = !round_ && !open_ && g_.percent(40);
    const std::string size = fmt::format(fmt::runtime(!oblong ? "{0}"
                                                      : flat  ? "[{0}, {1}]"
                                                              : "[{0}, {1}, {0}]"),
                                         side_, side_ + g_.between(1, 9));
    write("world.size = " + (ground_.has_grid() ? ground_.world_size() : size));
    if (mixed_) {
      g_.define("edge", {"'wrap'", "'wrap'", "'reflect'", "'reflect'", "'escape'"});
      write(flat ? "world.edges = [<edge>, <edge>]" : "world.edges = [<edge>, <edge>, <edge>]");
    } else if (!open_) {
      write(wraps_ ? "world.edges = 'wrap'" : "<?25 world.edges = 'escape'>");
    }
    if (!obstacles_) return;
    std::string list;
    for (int left = g_.between(1, 4); left > 0; --left) {
      const std::string at = point(0.3);
      const double reach = side_ / 9;
      Grammar::Patterns kinds{
          fmt::format("ball = {{ center = {}, radius = {} }}", at, reach),
          fmt::format("box = {{ from = {0}, to = '{0} + {1} * [1, 0.4{2}]' }}", at, reach, flat ? "" : ", 1.5")};
      if (flat) {
        kinds.push_back(fmt::format("wall = [{}, {}, {}]", at, point(0.45), point(0.45)));
        kinds.push_back(
            fmt::format("polygon = [{0}, '{0} + {1} * [1.5, 0.1]', '{0} + {1} * [0.4, 0.5]', '{0} + {1} * [0.1, 1.5]']",
                        at, reach));
      }
      list += table({g_.one_of(kinds), "<?50 opaque = true>"}) + ", ";
    }
    write("world.obstacles = [" + list + "]");
  }

  void write_run() {
    write("run.seed = <1:1000000>\nrun.dt = " + g_.one_of({"<dt>", "'tick'"}));
    write("<?20 run.until = '" +
          g_.one_of({"time >= 2.1", "time > 0.3", "step >= <2:6>", "count(k0) % 5 == 0 and step >= 2"}) + "'>");
    if (ground_.is_used()) return write(ground_.turns());
    if (species_ == 2) write("<?50 run.turns = ['k1', 'k0']>");
    if (species_ == 3) write(g_.one_of({"", "run.turns = ['k2', 'k0', 'k1']", "run.turns = [['k2', 'k0'], 'k1']"}));
  }

  void write_measures() {
    g_.contexts["agent"] = [this] { define_fields(g_), lists_.define_fields(); };
    g_.define("measure",
              {"count(<species>)", "mean(<species>, <!agent <n>>)", "sd(<species>, <!agent <n>>)",
               "sum(<species>, <!agent <b>>)", "highest(<species>, <!agent <n>>, 0)",
               "lowest(<species>, <!agent <n>>, 1)", "polarization(<species>)", "nearest_distance(<species>)",
               "groups(<species>, <1~4>)", "largest_group(<species>, <1~4>)"});
    g_.extend("measure",
              {"count(<species>, <!agent <b>>)", "(any(<species>, <!agent <b>>) + all(<species>, <!agent <b>>))",
               "median(<species>, <!agent <n>>)", "quantile(<species>, <!agent <n>>, abs(tanh(<n>)))",
               "gini(<species>, abs(<!agent <n>>))"});
    if (side_ <= 100) g_.extend("measure", {"milling(<species>)", "extent(<species>)", "length(centroid(<species>))"});
    ground_.define_world_names();
    network_.define_world_names();
    write("measures.m0 = 'tanh(<measure> / 9)'\nmeasures.m1 = '<measure>'", 1);
    write("measures.m2 = 'mean(<species>, <!agent <v>>)'", 1);
    write_any(lists_.measures(), 1);
  }

  void write_plan() {
    Grammar::Patterns actions{"set = { p0 = 'tanh(<n>)' }",
                              "set = { reach = <0~6>, wind = <const_v> }",
                              "set = { tick = <dt> }",
                              "set = { tick = <dt> }",
                              "hold = { where = 'id % <2:4> == 0' }",
                              "remove = { species = '<species>', where = 'id % <3:7> == 1' }",
                              "change = { where = 'id % 3 == 0', velocity = <const_v>, vars.n0 = 'n1 + 1' }",
                              "change = { species = '<species>', state = 's1', size = <0~1> }"};
    std::ranges::copy(ground_.planned_changes(point(0.2)), std::back_inserter(actions));
    std::ranges::copy(lists_.planned_changes(), std::back_inserter(actions));
    if (!obstacles_ && !ground_.has_grid()) {
      actions.push_back("add = { species = '<species>', count = <1:4>, position = " + point(0.2) + ", vars.n1 = 2 }");
    }
    for (int left = g_.between(-1, 3); left > 0; --left) {
      write("[[at]]\n" + g_.one_of({"step = <0:5>\n<?40 every = <1:3>>", "time = <0~3>\n<?40 every = <2~4>>"}));
      write(g_.one_of(actions), 1);
    }
  }

  std::string placement() {
    const std::string spot = dimensions_ == 2 ? "[<c>, <c>]" : "[<c>, <c>, <c>]";
    if (layout_ == "even") return "anywhere()";
    if (layout_ == "lattice") {
      const int reach = static_cast<int>(side_ / (round_ ? 3.6 : 2.1));
      g_.define("c", {fmt::format("integer({}, {})", -reach, reach)});
      return "center + " + spot;
    }
    // In a wrapped world one clump lies across the corner.
    return fmt::format("around({} if id % 3 == 0 else {} if id % 3 == 1 else {}, {})", point(0.2), point(0.2),
                       wraps_ ? "0 * center" : "center", spread_ / 2);
  }

  std::string move() {
    g_.define("pace", {"<0~3>", "'clamp(<n>, 0, 4)'", "'<0~9> * (id % 2)'"});
    if (temper_ == "friction")
      return table({g_.one_of({"acceleration = '-0.9 * velocity / dt'", "velocity = 'velocity / <3:900>'"})});
    if (temper_ == "angles")
      return "{ heading = 'rotate(heading, <0~1> * mean(<sense>, sin(angle(other.heading) - angle(heading))))' }";
    const std::vector<Grammar::Patterns> forms{{"heading = '<v>'", "<?60 speed = <pace>>"},
                                               {"heading = '<v> + heading'", "<?60 speed = <pace>>"},
                                               {"<?60 speed = <pace>>"},
                                               {"velocity = 'limit(<v>, <1~9>)'"},
                                               {"acceleration = 'limit(<v>, 2)'"}};
    Grammar::Patterns keys = forms[g_.between(0, 4)];
    keys.insert(keys.end(), {"<?30 max_turn_degrees = <5~200>>", "<?25 max_speed_change = <0~2>>",
                             "<?15 min_speed = <0~1>>", "<?25 max_speed = <1~4>>", "<?20 drift = 'limit(<v>, 1)'>"});
    return table(keys, 3);
  }

  std::string assignments() {
    const std::string lists = lists_.assignments();
    return table({"<?60 n0 = 'clamp(<n>, -9, 9)'>", "n1 = '3 * tanh(<n> / 5)'" + lists, "<?35 v0 = 'limit(<v>, 5)'>",
                  "<?25 b0 = '<b>'>", "<?35 a0 = '<a>'>", "<?15 size = 'abs(tanh(<n>))'>"},
                 g_.between(1, 3));
  }

  std::string spawn(int species) {
    const bool inherits = g_.percent(40);
    Grammar::Patterns places = ground_.has_grid() ? ground_.birthplaces(species) : Grammar::Patterns{""};
    if ((wraps_ || open_) && !obstacles_) places.emplace_back("position = 'position + limit(<v>, 2)'");
    return table(
        {inherits ? "inherit = true" : "",
         species == Ground::patch || g_.percent(inherits ? 15 : 50) ? "species = '<species>'" : "", g_.one_of(places),
         ground_.is_used() ? "<?30 count = " + g_.one_of({"2", "<0~3>", "'index % 3'"}) + ">" : "",
         "<?40 heading = '<v> + <const_v>'>", "<?40 speed = 'min(abs(<n>), 2)'>", "<?30 size = 'size / 2'>",
         "<?30 state = '<any_state>'>", "<?50 vars = { n0 = 'tanh(<n>)', a0 = 'self'" + lists_.heirlooms() + " }>"},
        1);
  }

  void write_rule(int species, const std::string& header) {
    write(header + "\n<?35 in = " + g_.one_of({"'<any_state>'", "['s0', 's2']"}) + ">");
    const std::string event = g_.one_of({"", "", "", "", "Own", "Number", "Number", "Arrow"});
    if (!event.empty()) write("event = '" + event + "'");
    if (event == "Number" || event == "Arrow") {
      for (int weight = 0; weight < 6; ++weight) g_.extend(event == "Number" ? "n" : "v", {"event.value"});
      g_.extend("a", {"event.sender", "event.sender"});
    }
    const int action = g_.between(0, 9);
    write(action < 2 ? "if = '(id + step) % <4:9> == 0 and <b>'" : "<?60 if = '<b>'>");
    write("set = " + assignments() + "\n<?35 goto = '<goto>'>\n<?25 raise = 'Own'>\n<?10 say = 'I am {id}'>");
    write(ground_.rule_keys(species), 1);
    write_any(network_.rule_keys(species), 1);
    if (action == 0 && species != Ground::patch) write("die = true");
    if (action != 1) return;
    const std::string first = spawn(species);
    write("spawn = " + (g_.percent(80) ? first : "[" + first + ", " + spawn(species) + "]"));
  }

  void write_diet(const std::string& header) {
    const bool of_cells = ground_.has_grid() && g_.percent(40);
    write(header + (of_cells ? "\nof = 'patch'\nkill = false" : "\nof = <of>\n<?70 kill = false>"));
    write(ground_.has_grid() && g_.percent(60) ? "cells = <cells>\n<?50 pattern = '<pattern>'>" : "radius = <radius>");
    if (ground_.is_used()) write("<?35 goto_other = '<!pair <goto>>'>", 1);
    write("<?25 in = '<any_state>'>\n<?40 if = '<b>'>", 1);
    write("<?25 view_degrees = <20~340>>\n<?40 where = '<!pair <b>>'>\n<?40 pick = '<pick>'>", 1);
    write("<?30 chance = <0~1>>\n<?30 goto = '<!pair <goto>>'>\n<?20 say = 'I bite {other.id}'>", 1);
    write("<?70 set = { n0 = 'clamp(<!pair <n>>, -9, 9)', a0 = 'other'" + lists_.meal_of_eater() + " }>");
    write("<?50 set_other = { bites = 'tanh(other.bites + <!pair <n>>)'" + lists_.meal_of_prey() + " }>");
  }

  /// Meals within the species, which write one variable of both the eater and its prey.
  void write_trade(const std::string& header) {
    write(header + "\nradius = <radius>\n<?90 kill = false>\n<?30 chance = <0~1>>\n<?30 pick = '<pick>'>");
    write(g_.percent(70) ? "set = { bites = 'bites - 1' }\nset_other = { bites = 'other.bites + 1' }"
                         : "set = { size = 'size / 2' }\nset_other = { size = 'tanh(other.size + 0.3)' }");
  }

  /// The keys of a sense that say whom it holds, in a world with a grid.
  Grammar::Patterns reach_on_grid(int species) {
    const bool of_cells = g_.percent(species == Ground::patch ? 65 : 45);
    const std::string of = of_cells ? "of = 'patch'" : species == Ground::patch ? "of = <of>" : "<?50 of = <of>>";
    if (g_.percent(70)) return {of, "cells = <cells>", "<?60 pattern = '<pattern>'>"};
    return {of, of_cells || species == Ground::patch ? "radius = <0~2>" : "radius = <radius>"};
  }

  /// The keys of a sense that say whom it holds, if that is by Voronoi cells, by sight or with walls.
  Grammar::Patterns special_reach(int species) {
    const std::string radius = large_ ? "radius = <radius>" : "<?35 radius = <radius>>";
    const int way = g_.between(0, 3);
    if (way == 0 || ground_.in_random_order(species)) {
      Grammar::Patterns groups{"['<species>', 'walls']", "['walls', 'k0']"};
      // A gift to walls alone is refused.
      if (!ground_.is_used()) groups.insert(groups.end(), {"'walls'", "['walls']"});
      return {"of = " + g_.one_of(groups), radius};
    }
    return {species == Ground::patch ? "of = <of>" : "<?50 of = <of>>", radius,
            way > 1 && dimensions_ == 2 ? "voronoi = true" : "visible = true"};
  }

  void write_senses(int species) {
    const int senses = g_.between(1, 3);
    Grammar::Patterns names;
    define_senses(g_);
    // Its cost is that of all triples.
    if (agents_ <= 40 && species != Ground::patch)
      g_.extend("n",
                {"mean(<sense>, rank(<sense>, distance - 0.01, other))", "mean(<sense>, spread(<sense>, distance))"});
    for (int sense = 0; sense < senses; ++sense) {
      const bool counted = g_.percent(30);
      Grammar::Patterns tests{"other.n0 > n0",
                              "distance > 1.3",
                              "other.id % 2 == 0",
                              "not other.b0",
                              "in_state(other, g)",
                              "chance(0.6)",
                              "dot(toward, other.heading) < 0.3"};
      if (ground_.has_grid()) tests.insert(tests.end(), {"free(other)", "free(other)", "other.here.n0 > 0"});
      names.push_back(fmt::format("e{}", sense));
      Grammar::Patterns keys{"<?50 of = <of>>", large_    ? "radius = <radius>"
                                                : counted ? "<?40 radius = <radius>>"
                                                          : "<?90 radius = <radius>>"};
      if (ground_.has_grid() && (large_ || species == Ground::patch || g_.percent(90))) keys = reach_on_grid(species);
      if (is_social_ && g_.percent(species == Ground::patch ? 25 : 60)) keys = special_reach(species);
      keys.insert(keys.end(), {counted ? "nearest = <1:8>" : "",
                               "<?25 view_degrees = " + g_.one_of({"<20~340>", "'101 + 50 * (id % 5)'"}) + ">",
                               "<?30 where = '" + g_.one_of(tests) + "'>", "<?20 self = true>"});
      write("sense." + names.back() + " = " + table(keys));
    }
    g_.define("sense", names);
    write_any(network_.define_senses(species));
  }

  /// The senses and lets of a species, and all else that its rules may use.
  void write_names(int species) {
    define_fields(g_);
    lists_.define_fields();
    g_.extend("n", {"m0"});
    g_.extend("b", {"in_state(<any_state>)"});
    write_senses(species);
    ground_.define_rule_names(species);
    g_.extend("v", {"wander(0.3)"});
    if (large_) g_.extend("v", {"limit(anywhere(), 1)"});
    write_any(lists_.define_rule_names());
    write("let.l0 = '<n>'");
    g_.extend("n", {"l0", "l0"});
    write("let.l1 = '<v>'");
    g_.extend("v", {"l1", "l1"});
  }

  void write_cells() {
    ground_.define_start_names(Ground::patch);
    write("[species.patch]\n" + ground_.patch_keys(lists_.variables(false)), 0);
    write_names(Ground::patch);
    write(ground_.patch_rules());
    write_rules(Ground::patch, "species.patch");
  }

  void write_species(int species) {
    const std::string name = fmt::format("species.k{}", species);
    const int count = species == 0 ? agents_ : g_.percent(40) ? g_.between(0, 3) : agents_ / g_.between(1, 4);
    write("[" + name + "]\n" + ground_.species_keys(species, count));
    counts_.push_back(count);
    temper_.clear();
    if (species > 0 && !ground_.is_used() && !network_.is_used() && g_.percent(25)) {
      write("like = 'k0'\nvars.n1 = <-2~2>\nmove = " + move());
      return;
    }
    temper_ = g_.percent(10) ? "friction" : dimensions_ == 2 && g_.percent(15) ? "angles" : "";
    // Where a long run of friction, or of aligning, would have brought them.
    // On a grid an agent may start on an edge, where rounding would decide whether so slow a one has crossed it.
    const bool crawls = temper_ == "friction" && !ground_.has_grid();
    const std::string speed = crawls ? "speed = '10 ** -uniform(300, 323)'" : "speed = 'uniform(0, 2)'";
    const std::string heading =
        temper_ == "angles" ? "heading = 'direction(<-3~3> + normal(0, 1e-15))'" : "<?20 heading = <const_v>>";
    write("start = " +
          table({ground_.has_grid() ? ground_.start_position(species) : "position = '" + placement() + "'", heading,
                 layout_ == "lattice" ? "" : speed, "<?60 size = 'uniform(0, 1)'>", "<?30 state = '<any_state>'>"}));
    ground_.define_start_names(species);
    write("vars = " + table({"n0 = 'uniform(-2, 2)'", "n1 = '<n> + id % 3'", "v0 = 'heading * n0'", "a0 = 'nobody'",
                             "b0 = 'id % 2 == 1'", "bites = 0" + lists_.variables(species == 0),
                             species == 0 ? "rare = 'id % 4 + 1'" : ""},
                            0));
    write_names(species);
    write("move = " + move());
    write("states.s0 = {}\nstates.s1.group = 'g'");
    write("states.s2 = { group = 'g'<?50 , speed = <0~2>> }");
    if (g_.percent(50)) write("states.g = " + move());
    write_rules(species, name);
    if (g_.percent(20)) write_trade("[[" + name + ".eat]]");
    for (int left = g_.between(-2, 2); left > 0; --left) write_diet("[[" + name + ".eat]]");
  }

  void write_rules(int species, const std::string& name) {
    g_.define("to", {"all", "<species>", "<sense>", "<sense>", "<a>"});
    if (ground_.has_grid()) g_.extend("to", {"patch"});
    Grammar::Patterns headers{"[[" + name + ".when]]"};
    for (const std::string& pass : ground_.passes_of(species))
      headers.push_back(headers[0] + "\nturn = '" + pass + "'");
    for (const std::string& header : headers) {
      const bool is_pass = header != headers[0];
      if (const std::string rule = network_.first_rule(species); !rule.empty()) write(header + "\n" + rule);
      // The first species always sends, so that each event's value has a type.
      if ((species == 0 && !is_pass) || g_.percent(species == Ground::patch ? 20 : 40)) {
        write(header + "\nif = '<b>'\nsend = [{ event = 'Number', to = '<to>', value = 'tanh(<n>)' }, " +
                  "{ event = 'Arrow', to = '<to>', value = 'limit(<v>, 3)' }]",
              1);
      }
      const int rules = is_pass ? g_.between(1, 2) : g_.between(0, species == Ground::patch ? 2 : 4);
      for (int left = rules; left > 0; --left) g_.within([&] { write_rule(species, header); }, "");
    }
  }

  Grammar g_;
  Ground ground_;
  ListWords lists_;
  NetworkWords network_;
  /// `is_social_` is of `Theme::neighbours`, and `is_rich_` of that and `Theme::lists`.
  bool large_, is_social_, is_rich_;
  std::vector<int> counts_;
  std::string text_, layout_, temper_;
  int dimensions_ = 2, species_ = 1, agents_ = 0;
  bool round_ = false, open_ = false, wraps_ = false, mixed_ = false, obstacles_ = false;
  double spread_ = 0, side_ = 0;
};

}  // namespace

std::string random_scenario(std::uint64_t seed, Crowd crowd, Theme theme) {
  return theme == Theme::classic ? random_classic(seed, crowd) : Author(seed, crowd, theme).scenario();
}

}  // namespace covey::test
