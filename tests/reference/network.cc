#include "network.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

// Every kind of link has the variables `weight` and `firm`. `<tie>` is a sense by links.
namespace covey::test {

void NetworkWords::choose_kinds(int species) {
  for (int left = g_.between(1, 2); left > 0; --left) {
    const int from = g_.percent(60) ? 0 : g_.between(0, species - 1);
    kinds_.push_back(
        {fmt::format("f{}", left), from, g_.percent(50) ? from : g_.between(0, species - 1), g_.percent(50)});
  }
}

std::vector<NetworkWords::Kind> NetworkWords::kinds_of(int species) const {
  std::vector<Kind> own = kinds_;
  std::erase_if(own, [&](const Kind& kind) { return kind.from != species && kind.to != species; });
  return own;
}

void NetworkWords::define_world_names() {
  for (const Kind& kind : kinds_) {
    g_.extend("measure", {"count(" + kind.name + ")", "count(" + kind.name + ")",
                          fmt::format("count(k{}, linked({}, a0))", kind.from, kind.name)});
  }
}

std::string NetworkWords::define_senses(int species) {
  std::string text;
  Grammar::Patterns ties;
  for (const Kind& kind : kinds_of(species)) {
    const std::string partners = "for_" + kind.name;
    text += fmt::format("sense.{} = {{ of = ['k{}'<?30 , 'walls'>], radius = <radius><?20 , self = true> }}\n",
                        partners, species == kind.from ? kind.to : kind.from);
    g_.define(kind.name + "_sense", {partners});
    Grammar::Patterns directions{""};
    if (kind.directed && kind.from == kind.to) directions = {"<?50 , direction = 'out'>", ", direction = 'in'"};
    for (const std::string& direction : directions) {
      ties.push_back(fmt::format("t{}", ties.size()));
      g_.extend(kind.name + "_sense", {ties.back()});
      text += "sense." + ties.back() + " = { link = '" + kind.name + "'" + direction +
              "<?15 , radius = <radius>><?10 , view_degrees = <20~340>><?15 , nearest = <1:4>><?25 , where = '" +
              g_.one_of({"link.firm", "link.weight > 0.4", "other.id % 3 != 0", "chance(0.7)"}) + "'> }\n";
    }
    g_.extend("n", {"tanh(count(" + kind.name + ") / 20)", "count(<sense>, linked(" + kind.name + ", other))"});
    g_.extend("b", {"linked(" + kind.name + ", nearest(<sense>))"}, {"linked(" + kind.name + ", <a>)"});
  }
  if (ties.empty()) return "";
  text += "sense.few = { of = 'all', nearest = 3 }";
  g_.define("tie", ties);
  g_.extend("sense", ties);
  for (int weight = 0; weight < 3; ++weight) {
    g_.extend("n", {"mean(<tie>, link.weight)", "count(<tie>, link.firm)"},
              {"mean(<tie>, link.weight * <!pair <n>>)", "mean(link.weight + end.n0 for end in <tie> if link.firm)"});
    g_.extend("v", {"mean(<tie>, link.weight * toward)"});
  }
  g_.extend("a", {"best(<tie>, link.weight)"});
  return text;
}

std::string NetworkWords::action(const std::vector<Kind>& kinds, bool makes) const {
  const Kind& kind = kinds[g_.between(0, static_cast<int>(kinds.size()) - 1)];
  // What can never be of the right species is refused.
  const std::string own = "<" + kind.name + "_sense>";
  const std::string to = g_.one_of({own, own, own, "one_of(" + own + ")", "few", "nearest(few)", "<a> if <b> else a0"});
  const char* values = "<?70 , vars.weight = 'tanh(<!pair <n>> + uniform(0, 1))'><?40 , vars.firm = '<!pair <b>>'>";
  return fmt::format("{{ by = '{}', to = '{}'{} }}", kind.name, to, makes ? values : "");
}

std::string NetworkWords::rule_keys(int species) const {
  const std::vector<Kind> kinds = kinds_of(species);
  if (kinds.empty()) return "";
  std::string keys;
  for (const bool makes : {true, false}) {
    const std::string first = action(kinds, makes);
    keys += makes ? "<?50 link = " : "<?35 unlink = ";
    keys += (g_.percent(75) ? first : "[" + first + ", " + action(kinds, makes) + "]") + ">\n";
  }
  return keys;
}

std::string NetworkWords::first_rule(int species) const {
  std::string links;
  for (const Kind& kind : kinds_of(species))
    links += "{ by = '" + kind.name + "', to = 'few'<?70 , vars.weight = 'uniform(0, 1)'> }, ";
  return links.empty() ? "" : "if = 'step % 4 == 0 and chance(0.7)'\nlink = [" + links + "]";
}

std::string NetworkWords::edge_list(const Kind& kind, const std::vector<int>& counts) const {
  const auto any_of = [&](int species) {
    return std::accumulate(counts.begin(), counts.begin() + species, 0) + g_.between(0, counts[species] - 1);
  };
  std::string rows;
  for (int left = 2 * counts[kind.from]; left > 0; --left) {
    const int from = any_of(kind.from), to = any_of(kind.to);
    if (from != to) rows += fmt::format("{},{},<?80 <0~2>>\n", from, to);
  }
  return rows.empty() ? "" : "source,target,weight\n" + rows;
}

std::string NetworkWords::tables(const std::vector<int>& counts) const {
  std::string text, maps;
  for (const Kind& kind : kinds_) {
    text += fmt::format(
        "[links.{}]\nbetween = {}\ndirected = {}\n", kind.name,
        kind.from == kind.to ? fmt::format("'k{}'", kind.from) : fmt::format("['k{}', 'k{}']", kind.from, kind.to),
        kind.directed);
    text += "vars = { weight = " + g_.one_of({"<0~1>", "'uniform(0, 1)'"}) + ", firm = true }\n";
    if (counts.empty() || counts[kind.from] == 0 || counts[kind.to] == 0 || g_.percent(60)) continue;
    const std::string rows = edge_list(kind, counts);
    if (rows.empty()) continue;
    text += "load = '" + kind.name + "'\n";
    maps += kind.name + " = '''\n" + rows + "'''\n";
  }
  return maps.empty() ? text : text + "[maps]\n" + maps;
}

}  // namespace covey::test
