#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "births.h"
#include "deeds.h"
#include "links.h"
#include "turn.h"

namespace covey::plain {
namespace {

bool is_due(const World& world, const detail::AtSpec& entry) {
  const Moment moment(world);
  const Evaluator evaluate{moment};
  const Ticks now = entry.time ? world.time : ticks_of(static_cast<double>(world.step));
  const Ticks before = entry.time ? world.time_before : now - ticks_of(1);
  Ticks at = ticks_of(evaluate.number(entry.time ? entry.time : entry.step, 0));
  while (entry.every && at <= before) at += ticks_of(evaluate(entry.every).number());
  return at > before && at <= now;
}

void add(World& world, const detail::EditSpec& edit) {
  const Agents before = world.agents;
  const Moment moment(world, before);
  const int species = edit.species[0];
  const auto count = static_cast<std::size_t>(std::floor(Evaluator{moment}.number(edit.count, 1) + 0.5));
  std::vector<Vec> places;
  if (world.spec->species[species].scatters && !edit.agent.position) places = scattered(world, count);
  for (std::size_t each = 0; each < count; ++each) {
    const Agent coming{.id = world.next_id, .species = species, .index = world.ever_born[species]};
    Birth birth{species};
    if (!places.empty()) birth.given["position"] = places[each];
    birth.take(edit.agent, Evaluator{moment, &coming});
    birth.deliver(world, moment);
  }
}

void carry_out(World& world, const detail::AtSpec& entry) {
  const Moment before(world);
  for (const auto& [name, value] : values_of(entry.set, Evaluator{before})) world.parameters[name] = value;
  const double dt = Evaluator{before}.number(world.spec->dt, 1);
  world.dt_has_changed |= std::exchange(world.dt, dt) != dt;
  const auto each_chosen = [&](const std::vector<detail::EditSpec>& edits, const auto& act) {
    for (const detail::EditSpec& edit : edits) {
      const Agents agents = world.agents;
      const Moment moment(world, agents);
      for (const auto& [id, agent] : agents) {
        const Evaluator own{moment, &agent};
        if (std::ranges::count(edit.species, agent.species) > 0 && own.holds(edit.where)) act(edit, own);
      }
      settle_links(world, {});
    }
  };
  each_chosen(entry.remove, [&](const detail::EditSpec&, const Evaluator& own) {
    note(world, Kind::died, *own.self);
    world.agents.erase(own.self->id);
  });
  each_chosen(entry.change, [&](const detail::EditSpec& edit, const Evaluator& own) {
    Birth change{own.self->species};
    change.take(edit.agent, own);
    Agent& agent = world.agents.at(own.self->id);
    put(world, agent, change.given);
    agent.displacement = agent.displacement + (agent.position - own.self->position);
  });
  for (const detail::EditSpec& edit : entry.add) add(world, edit);
  each_chosen(entry.hold, [&](const detail::EditSpec&, const Evaluator& own) { world.held.insert(own.self->id); });
}

/// Delivers the mail, and takes turns during which world formulas keep their present values.
template <class Turns>
void from_outset(World& world, const Turns& take_turns) {
  const Agents before = world.agents;
  const Network linked = world.links;
  const Moment outset(world, before, linked);
  world.outset = &outset;
  world.arrived = std::exchange(world.under_way, {});
  take_turns();
  world.outset = nullptr;
}

bool are_alike(const Moment& a, const Moment& b) {
  const auto same_values = [&](const Values& these, const Values& those) {
    return std::ranges::equal(these, those, [&](const auto& one, const auto& two) {
      return are_equal(one.second, two.second, a.world.geometry.dimensions());
    });
  };
  const auto fields = [](const Agent& of) {
    return std::tie(of.id, of.position, of.heading, of.speed, of.size, of.state);
  };
  const auto same_agent = [&](const auto& one, const auto& two) {
    return fields(one.second) == fields(two.second) && same_values(one.second.vars, two.second.vars);
  };
  const auto same_links = [&](const auto& these, const auto& those) {
    return std::ranges::equal(these, those, [&](const auto& one, const auto& two) {
      return one.first == two.first && same_values(one.second, two.second);
    });
  };
  return std::ranges::equal(a.agents, b.agents, same_agent) && std::ranges::equal(a.links, b.links, same_links);
}

}  // namespace

void set_up(World& world) {
  for (std::size_t entry = 0; entry < world.spec->setup.size(); ++entry) {
    const detail::SetupSpec& setup = world.spec->setup[entry];
    for (int passes = 1;; ++passes) {
      ++world.pass;
      from_outset(world, [&] {
        take_turn(world, setup.turn, detail::site_within(0, "setup", entry));
        world.settled = are_alike(Moment(world), *world.outset);
      });
      const Moment moment(world);
      if (world.settled && passes > 1) ++world.reached["setup settled"];
      if (Evaluator{moment}.holds(setup.until)) break;
      if (passes >= Evaluator{moment}.number(setup.at_most, 10'000)) throw RunError("a setup has not ended");
    }
  }
  world.pass = 0;
  world.events.clear();
}

Values measures_of(const World& world) {
  const Moment moment(world);
  return values_of(world.spec->measures, Evaluator{moment});
}

bool advance(World& world) {
  world.events.clear();
  world.held.clear();
  for (const detail::AtSpec& entry : world.spec->schedule) {
    if (is_due(world, entry)) carry_out(world, entry);
  }
  if (const Moment moment(world); world.spec->until && Evaluator{moment}.holds(world.spec->until)) return false;
  from_outset(world, [&] {
    for (std::size_t turn = 0; turn < world.spec->turns.size(); ++turn)
      take_turn(world, world.spec->turns[turn], detail::site_within(0, "turn", turn));
  });
  ++world.step;
  world.time_before = std::exchange(world.time, world.time + ticks_of(world.dt));
  return true;
}

}  // namespace covey::plain
