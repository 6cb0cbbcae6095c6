#include "scenario/turns_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/text.h"

namespace covey::detail {
namespace {

std::string name_of_part(const PartSpec& part, const Spec& spec) {
  return spec.species[part.species].name.text + (part.pass.empty() ? "" : "." + part.pass);
}

/// From `species` or `species.pass`.
PartSpec read_part(const Entry& entry, const Spec& spec) {
  const std::string text = entry.name().text;
  const std::size_t dot = text.find('.');
  std::vector<std::string> names;
  for (const SpeciesSpec& species : spec.species) names.push_back(species.name.text);
  Node species = entry.node();
  species.text = text.substr(0, dot);
  PartSpec part{entry.holding(species).choice("species", names)};
  if (dot == std::string::npos) return part;

  part.pass = text.substr(dot + 1);
  std::vector<std::string> passes;
  for (const RuleSpec& rule : spec.species[part.species].rules) {
    if (!rule.pass.text.empty()) passes.push_back(rule.pass.text);
  }
  if (std::ranges::count(passes, part.pass) > 0) return part;
  refuse(entry.node().span,
         fmt::format("no rule of '{}' has turn = \"{}\".{}", species.text, part.pass, did_you_mean(part.pass, passes)));
}

void check_orders_agree(const TurnSpec& turn, const Spec& spec, const SourceSpan& span) {
  const SpeciesSpec& first = spec.species[turn.front().species];
  for (const PartSpec& part : turn) {
    const SpeciesSpec& each = spec.species[part.species];
    if (each.random_order == first.random_order) continue;
    refuse(span, fmt::format("'{0}' and '{1}' share a turn, but only '{2}' has order = \"random\". Give both the same "
                             "order, or each its own turn, as in run.turns = [\"{0}\", \"{1}\"].",
                             first.name.text, each.name.text, (first.random_order ? first : each).name.text));
  }
}

TurnSpec read_turn(const Entry& entry, const Spec& spec) {
  TurnSpec turn;
  for (const Entry& name : entry.each()) {
    const PartSpec part = read_part(name, spec);
    if (std::ranges::count(turn, part.species, &PartSpec::species) > 0) {
      refuse(name.node().span,
             fmt::format("'{}' has a turn already. Name each species once.", spec.species[part.species].name.text));
    }
    turn.push_back(part);
  }
  std::ranges::sort(turn);
  if (!turn.empty()) check_orders_agree(turn, spec, entry.node().span);
  return turn;
}

/// All species act together, except that cells of another order than the agents' come after them.
std::vector<TurnSpec> usual_turns(const Spec& spec) {
  std::vector<TurnSpec> turns(1);
  const SpeciesSpec& agents = spec.species[spec.grid == 0 ? spec.species.size() - 1 : 0];
  for (int species = 0; species < std::ssize(spec.species); ++species) {
    if (species == spec.grid && spec.species[species].random_order != agents.random_order) {
      turns.push_back({{species}});
      continue;
    }
    turns.front().push_back({species});
    check_orders_agree(turns.front(), spec, spec.species[species].name.span);
  }
  return turns;
}

bool has_own_rules(const SpeciesSpec& species) {
  return std::ranges::any_of(species.rules, [](const RuleSpec& rule) { return rule.pass.text.empty(); });
}

std::vector<TurnSpec> listed_turns(const Entry& list, const Spec& spec) {
  std::vector<TurnSpec> turns;
  std::set<PartSpec> named;
  for (const Entry& entry : list.each()) {
    for (const PartSpec& part : turns.emplace_back(read_turn(entry, spec))) {
      if (named.insert(part).second) continue;
      refuse(entry.node().span, fmt::format("'{}' has a turn already. Name each {} once.", name_of_part(part, spec),
                                            part.pass.empty() ? "species" : "pass"));
    }
  }
  for (int index = 0; index < std::ssize(spec.species); ++index) {
    const SpeciesSpec& species = spec.species[index];
    if (named.contains({index})) continue;
    if (index != spec.grid || has_own_rules(species))
      refuse(list.node().span, fmt::format("'turns' must name every species. Add \"{}\".", species.name.text));
    // Their `age` goes on all the same.
    turns.push_back({{index}});
  }
  return turns;
}

SetupSpec read_setup(const Entry& entry, const Spec& spec) {
  entry.only(keys::setup);
  const Entry turn = entry.required("turn", "\"patch.flood\"");
  SetupSpec setup{read_turn(turn, spec), entry["until"].formula(), entry["at_most"].formula(), entry.node().span};
  if (setup.turn.empty() || std::ranges::any_of(setup.turn, [](const PartSpec& part) { return part.pass.empty(); })) {
    refuse(turn.node().span,
           "'setup' runs passes, not a species' own turn. Write \"species.pass\", and give its rules turn = \"pass\".");
  }
  return setup;
}

void check_passes_run(const Spec& spec) {
  std::set<PartSpec> run;
  for (const TurnSpec& turn : spec.turns) run.insert(turn.begin(), turn.end());
  for (const SetupSpec& setup : spec.setup) run.insert(setup.turn.begin(), setup.turn.end());
  for (int species = 0; species < std::ssize(spec.species); ++species) {
    for (const RuleSpec& rule : spec.species[species].rules) {
      const PartSpec part{species, rule.pass.text};
      if (run.contains(part)) continue;
      refuse(rule.pass.span,
             fmt::format("this pass never runs. Add \"{}\" to run.turns or to run.setup.", name_of_part(part, spec)));
    }
  }
}

}  // namespace

void read_turns(const Entry& run, Spec& spec) {
  spec.turns = run["turns"] ? listed_turns(run["turns"], spec) : usual_turns(spec);
  for (const Entry& entry : run["setup"].each()) {
    if (spec.setup.size() == limits::entries)
      refuse(entry.node().span, fmt::format("'setup' has more entries than the limit of {}", limits::entries));
    spec.setup.push_back(read_setup(entry, spec));
  }
  check_passes_run(spec);
}

}  // namespace covey::detail
