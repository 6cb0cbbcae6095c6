#include "audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "plain/world.h"

namespace covey::test {
namespace {

std::string text_of(const std::vector<Event>& events) {
  std::string text;
  for (const Event& event : events) {
    text += fmt::format("{} {} {} {}>{} {}\n", event.id, name_of(event.kind), event.other, event.from, event.to,
                        event.text);
  }
  return text;
}

/// The first line in which two texts differ.
std::string first_difference(const std::string& a, const std::string& b) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  const std::size_t start = same == 0 ? 0 : a.rfind('\n', same - 1) + 1;
  return fmt::format("'{}' against '{}'", a.substr(start, a.find('\n', start) - start),
                     b.substr(start, b.find('\n', start) - start));
}

const std::pair<Id, std::string> time_key{nobody, "the time"};

/// All that can be seen of a world: each agent's fields by its id, and the measures by `nobody`. Lists stand item by
/// item. Each link is a line after the events, and its values belong to its first agent.
struct Sight {
  std::map<std::pair<Id, std::string>, Vec> values;
  std::string events;

  friend bool operator==(const Sight&, const Sight&) = default;
};

std::string name_of_link(int kind, plain::Ends ends) {
  return fmt::format("link {} from {} to {}: ", kind, ends.first, ends.second);
}

void add_links(Sight& sight, const Simulation& run, int kind) {
  const std::vector<FieldInfo>& variables = run.scenario().links()[kind].variables;
  const Links links = run.links(kind);
  for (std::size_t link = 0; link < run.link_count(kind); ++link) {
    const plain::Ends ends{links.ends.at(2 * link), links.ends.at(2 * link + 1)};
    sight.events += name_of_link(kind, ends) + "made\n";
    for (std::size_t i = 0; i < variables.size(); ++i)
      sight.values[{ends.first, name_of_link(kind, ends) + variables[i].name}] = {links.values.at(i).at(link)};
  }
}

/// `names` has the field's own, or that of each item of a list.
void add_field(Sight& sight, const Simulation& run, int species, const std::string& field,
               const std::vector<std::string>& names) {
  const std::vector<Id> ids = run.ids(species);
  const std::vector<double> numbers = run.read(species, field);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::size_t width = numbers.size() / ids.size() / names.size(), item = i / width;
    sight.values[{ids[item / names.size()], names[item % names.size()]}][static_cast<int>(i % width)] = numbers[i];
  }
}

Sight sight_of(Simulation& run) {
  Sight sight{.events = text_of(run.take_events())};
  for (int species = 0; species < std::ssize(run.scenario().species()); ++species) {
    std::vector<std::string> fields{"position", "size", "state"};
    if (!run.scenario().species()[species].is_grid) fields.insert(fields.end(), {"heading", "speed"});
    for (const FieldInfo& variable : run.scenario().species()[species].variables) fields.push_back(variable.name);
    for (const std::string& field : fields) add_field(sight, run, species, field, {field});
    for (const ListInfo& list : run.scenario().species()[species].lists) {
      std::vector<std::string> names;
      while (names.size() < list.size()) names.push_back(list.item_name(names.size()));
      add_field(sight, run, species, list.name, names);
    }
  }
  for (int kind = 0; kind < std::ssize(run.scenario().links()); ++kind) add_links(sight, run, kind);
  sight.values[time_key] = {run.time()};
  for (const NamedValue& measure : run.measures()) sight.values[{nobody, measure.name}] = measure.value.vector;
  return sight;
}

Sight sight_of(const plain::World& world) {
  Sight sight{.events = text_of(world.events)};
  const auto add = [&](Id id, const std::string& name, const plain::Value& value) {
    const auto list = world.lists.find(name);
    const ListInfo shape = list != world.lists.end() ? list->second : ListInfo();
    const plain::Items items = flattened(value, shape, world.geometry.dimensions());
    for (std::size_t i = 0; i < items.size(); ++i)
      sight.values[{id, shape.lengths.empty() ? name : shape.item_name(i)}] = items[i].vector;
  };
  for (const auto& [id, agent] : world.agents) {
    sight.values.insert({{{id, "position"}, agent.position},
                         {{id, "size"}, {agent.size}},
                         {{id, "state"}, {static_cast<double>(agent.state)}}});
    if (!plain::is_cell(id)) sight.values.insert({{{id, "heading"}, agent.heading}, {{id, "speed"}, {agent.speed}}});
    for (const auto& [name, value] : agent.vars) add(id, name, value);
  }
  for (int kind = 0; kind < std::ssize(world.links); ++kind) {
    for (const auto& [ends, values] : world.links[kind]) {
      sight.events += name_of_link(kind, ends) + "made\n";
      for (const auto& [name, value] : values) add(ends.first, name_of_link(kind, ends) + name, value);
    }
  }
  sight.values[time_key] = {plain::time_of(world.time)};
  for (const auto& [name, value] : measures_of(world)) add(nobody, name, value);
  return sight;
}

using Differences = std::map<std::pair<Id, std::string>, std::string>;
const std::pair<Id, std::string> events_key{nobody - 1, "events"};

Differences differences(const Sight& a, const Sight& b, const Geometry& geometry) {
  if (a.events != b.events) return {{events_key, first_difference(a.events, b.events)}};
  if (a.values.size() != b.values.size()) return {{events_key, "other agents are alive"}};
  Differences found;
  for (const auto& [key, ours] : a.values) {
    const Vec theirs = b.values.contains(key) ? b.values.at(key) : Vec{NAN};
    const bool is_position = key.second == "position";
    // The engine stops a bounce a hair's breadth short of the surface, in proportion to the world.
    const double allowed = 1e-8 + (is_position ? 1e-11 * geometry.size.x : 1e-9 * length(ours));
    if (ours == theirs || length(offset_between(ours, theirs, is_position ? geometry.period() : Vec{})) <= allowed)
      continue;
    found[key] = fmt::format("({}, {}, {}) against ({}, {}, {})", ours.x, ours.y, ours.z, theirs.x, theirs.y, theirs.z);
  }
  return found;
}

bool concerns_agents(const Differences& found) {
  return !found.empty() && (found.rbegin()->first.first != nobody || found.contains(events_key));
}

/// Takes over the engine's numbers, so that rounding does not grow from step to step.
void resynchronise(plain::World& world, const Sight& engine) {
  for (auto& [id, agent] : world.agents) {
    const Vec position = engine.values.at({id, "position"});
    if (agent.home == agent.position) agent.home = position;
    agent.displacement = agent.displacement + offset_between(agent.position, position, world.geometry.period());
    agent.position = position;
    agent.size = engine.values.at({id, "size"}).x;
    for (auto& [name, value] : agent.vars) {
      if (const auto list = world.lists.find(name); list != world.lists.end()) {
        std::vector<Vec> items;
        while (items.size() < list->second.size())
          items.push_back(engine.values.at({id, list->second.item_name(items.size())}));
        value = plain::shaped(items, list->second, world.geometry.dimensions());
      } else {
        value = {world.variable_types.at(name), engine.values.at({id, name})};
      }
    }
    if (plain::is_cell(id)) continue;
    agent.heading = engine.values.at({id, "heading"});
    agent.speed = engine.values.at({id, "speed"}).x;
  }
  for (int kind = 0; kind < std::ssize(world.links); ++kind) {
    for (auto& [ends, values] : world.links[kind]) {
      for (auto& [name, value] : values) value.vector = engine.values.at({ends.first, name_of_link(kind, ends) + name});
    }
  }
}

/// Drops the differences that the plain simulator also has with itself once its rounding is disturbed.
void drop_close_calls(Differences& found, const plain::World& before, const Sight& sharp, bool stepped) {
  for (unsigned round = 1; round <= 24 && !found.empty(); ++round) {
    plain::World world = before;
    world.blur = 1e-11;
    world.blur_source.seed(round * 7919);
    if (stepped) {
      advance(world);
    } else {
      set_up(world);
    }
    const Differences unsure = differences(sight_of(world), sharp, world.geometry);
    std::erase_if(found,
                  [&](const auto& entry) { return unsure.contains(entry.first) || unsure.contains(events_key); });
  }
}

void compare_steps(const Scenario& scenario, int steps, long budget, const std::vector<int>& threads, Audit& audit) {
  std::vector<Simulation> runs;
  for (const int count : threads)
    runs.emplace_back(scenario, Options{.threads = count}).record_events(EventKinds::all());
  Simulation& run = runs[0];
  plain::World world = plain::world_like(run);
  world.budget = budget;
  for (int step = 0; step <= steps; ++step) {
    const plain::World before = world;
    if (step == 0) set_up(world);
    audit.ended = step > 0 && run.step() == 0;
    if (step > 0 && advance(world) == audit.ended) {
      audit.fault =
          fmt::format("before step {}, until holds only for the {}", step, audit.ended ? "engine" : "plain simulator");
      break;
    }
    const Sight engine = sight_of(run);
    for (Simulation& twin : std::span(runs).subspan(1)) {
      if (step > 0) twin.step();
      if (sight_of(twin) == engine) continue;
      audit.fault = fmt::format("after step {}, {} threads differ", step, twin.threads());
      return;
    }
    const Sight plain = sight_of(world);
    Differences found = differences(engine, plain, world.geometry);
    const bool agents_differ = concerns_agents(found);
    drop_close_calls(found, before, plain, step > 0);
    // Measures of agents that differ by a close call may differ too.
    if (agents_differ && !concerns_agents(found))
      std::erase_if(found, [](const auto& entry) { return entry.first != time_key; });
    if (!found.empty()) {
      const auto first = found.contains(events_key) || !agents_differ ? found.begin() : found.lower_bound({0, ""});
      const auto& [key, text] = first == found.end() ? *found.begin() : *first;
      audit.fault = fmt::format("after step {}, {} of {}: the engine has {}", step, key.second, key.first, text);
    }
    audit.too_close = agents_differ && found.empty();
    if (audit.too_close || audit.ended || !found.empty()) break;
    resynchronise(world, engine);
    audit.steps = step;
    audit.reached = world.reached;
    audit.agent_steps += step > 0 ? std::ssize(world.agents) : 0;
  }
}

}  // namespace

Audit audit_against_plain(const Scenario& scenario, int steps, long budget, const std::vector<int>& threads) {
  Audit audit;
  try {
    compare_steps(scenario, steps, budget, threads, audit);
  } catch (const plain::TooCostly&) {
    audit.too_costly = true;
  }
  return audit;
}

std::string audit_reproducibility(const Scenario& scenario, int steps) {
  const auto outcome = [&](const Options& options, const std::function<void(Simulation&)>& after_each_step) {
    Simulation run(scenario, options);
    std::string text;
    for (int step = 0; step < steps; ++step) {
      run.record_events(EventKinds::all());
      run.step();
      text += text_of(run.take_events());
      after_each_step(run);
    }
    for (const NamedValue& measure : run.measures()) text += fmt::format("{}\n", measure.value.number());
    return std::pair(text + run.state_hash(), run.state_hash());
  };
  const auto nothing = [](Simulation&) {};
  const auto [expected, hash] = outcome({.threads = 1}, nothing);
  std::map<std::string, std::string> others;
  int threads = 2;
  for (const std::string& simd : simd_names()) {
    others[fmt::format("{} on {} threads", simd, threads)] = outcome({.threads = threads, .simd = simd}, nothing).first;
    threads = 9 - threads;
  }
  others["a run restored and copied on the way"] = outcome({.threads = 7}, [](Simulation& run) {
                                                     if (run.steps_done() % 4 != 2) return;
                                                     const Simulation restored =
                                                         Simulation::restore(run.save(), {.threads = 7});
                                                     run = restored;
                                                   }).first;
  others["a run that is watched"] = outcome({.threads = 1}, [](Simulation& run) {
                                      run.measures();
                                      run.traits(0);
                                      run.list_parameters();
                                      if (!run.scenario().links().empty()) run.links(0);
                                      run.read(0, "position", Order::any);
                                      if (run.count(0) > 0) run.inspect(run.ids(0).back());
                                    }).first;
  for (const auto& [name, text] : others) {
    if (text != expected) return fmt::format("{} gives {}", name, first_difference(text, expected));
  }
  // Only without events may agents in random order act all at once.
  for (const int count : {1, 2, 7}) {
    const std::string simd = count == 2 ? simd_names().back() : simd_names().front();
    Simulation unobserved(scenario, {.threads = count, .simd = simd});
    unobserved.step(steps / 2);
    if (count == 7) unobserved = Simulation::restore(unobserved.save(), {.threads = count});
    unobserved.step(steps - steps / 2);
    if (unobserved.state_hash() != hash)
      return fmt::format("a run on {} threads that keeps no events gives another hash", count);
  }
  return "";
}

}  // namespace covey::test
