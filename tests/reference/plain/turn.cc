#include "turn.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "births.h"
#include "cells.h"
#include "deeds.h"
#include "links.h"
#include "travel.h"

namespace covey::plain {
namespace {

/// An agent in the course of its turn, and what it has asked for. The world has it as the turn began.
struct Actor {
  Agent agent;
  /// Empty in its species' own turn.
  std::string pass;
  bool lives = true;
  /// A point, or an agent that is alive.
  std::optional<Value> jump;
  /// Where it goes, unless that is refused.
  std::optional<Journey> journey;
  std::vector<std::pair<Id, Values>> gifts;
  std::vector<Birth> births;
};

/// Those born in the turn, from `first_newborn` on, hear none of its broadcasts.
void send(World& world, const detail::SendSpec& spec, const Evaluator& own, Id first_newborn) {
  Message message{spec.event.text, own.self->id, own.self->position, spec.value ? own(spec.value) : Value()};
  const std::string to = spec.to ? spec.to->text : "all";
  if (const auto* sense = own.sense_named(to)) {
    for (const Agent* hearer : own.moment.neighbours(own.self->id, *sense)) message.hearers.push_back(hearer->id);
  } else if (const int species = own.species_named(to); to == "all" || species >= 0) {
    for (const auto& [id, hearer] : own.moment.agents) {
      if ((to == "all" || hearer.species == species) && (id < first_newborn || is_cell(id)))
        message.hearers.push_back(id);
    }
  }
  std::erase(message.hearers, message.sender);
  if (to != "all" && own.sense_named(to) == nullptr && own.species_named(to) < 0)
    message.hearers = {id_in(own(spec.to))};

  world.under_way.push_back(std::move(message));
  note(world, Kind::sent, *own.self, spec.event.text);
}

const Message* heard_by(const World& world, const Agent& agent, const std::string& event) {
  const auto rank = [&](const Message& message) {
    const Vec way = offset_between(agent.position, message.from, world.geometry.period());
    return std::pair(dot(way, way), message.sender);
  };
  const Message* best = nullptr;
  for (const Message& message : world.arrived) {
    if (message.event != event || !std::ranges::binary_search(message.hearers, agent.id)) continue;
    if (best == nullptr || rank(message) < rank(*best)) best = &message;
  }
  return best;
}

void give(const detail::AddSpec& add, const Evaluator& own, Actor& giver) {
  const Values amounts = values_of(add.vars, own);
  if (const auto* sense = own.sense_named(add.to->text)) {
    for (const Agent* member : own.moment.neighbours(own.self->id, *sense))
      giver.gifts.emplace_back(member->id, amounts);
  } else {
    giver.gifts.emplace_back(id_in(own(add.to)), amounts);
  }
}

void decide(World& world, const Moment& moment, Actor& actor, Id first_newborn, std::vector<LinkRequest>& requests) {
  Agent& agent = actor.agent;
  std::optional<int> next_state;
  std::set<std::string> raised;
  for (const detail::RuleSpec& rule : world.spec->species[agent.species].rules) {
    if (rule.pass.text != actor.pass) continue;
    const Evaluator own{moment, &agent, nullptr, rule.event ? heard_by(world, agent, rule.event->text) : nullptr};
    if (rule.event && own.heard == nullptr && !raised.contains(rule.event->text)) continue;
    if ((rule.go_to && next_state) || !is_in(own, rule.in) || !own.holds(rule.condition)) continue;
    if (!actor.pass.empty()) ++world.reached[world.pass > 0 ? "rule of the setup" : "rule of a pass"];
    if (own.heard != nullptr && is_cell(agent.id)) ++world.reached["message to a cell"];
    put(world, agent, values_of(rule.set, own));
    if (rule.go_to) note_state(world, agent, next_state.emplace(*state_chosen(own.species(), rule.go_to, own)));
    for (const detail::Name& event : rule.raise) note(world, Kind::raised, agent, *raised.insert(event.text).first);
    for (const detail::SendSpec& message : rule.send) send(world, message, own, first_newborn);
    say(world, rule.say, own);
    for (const detail::AddSpec& add : rule.add) give(add, own, actor);
    request_links(rule, own, requests);
    if (rule.jump && !actor.jump) {
      const Value goal = own(rule.jump);
      if (goal.type != Type::agent || moment.find(id_in(goal)) != nullptr) actor.jump = goal;
    }
    for (const detail::SpawnSpec& spawn : rule.spawn)
      std::ranges::copy(conceive(spawn, own), std::back_inserter(actor.births));
    if (!rule.die) continue;
    note(world, Kind::died, agent);
    actor.lives = false;
    return;
  }
  enter(agent, next_state.value_or(agent.state));
}

/// Gives the agent its new heading and speed, and follows its path.
Journey steer(const World& world, const Moment& moment, Agent& agent) {
  const Evaluator own{moment, &agent};
  const detail::MoveSpec& keys = agent.state < 0 ? own.species().move : own.species().states[agent.state].move;
  Vec wanted = keys.heading ? own(keys.heading).vector : Vec{};
  double speed = own.number(keys.speed, agent.speed);
  if (keys.velocity || keys.acceleration) {
    wanted = keys.velocity ? own(keys.velocity).vector
                           : agent.heading * agent.speed + own(keys.acceleration).vector * world.dt;
    speed = world.blurred(size_of(wanted));
  }
  const double most_turn = own.number(keys.max_turn_degrees, INFINITY) * world.dt * std::numbers::pi / 180;
  const Vec heading =
      size_of(wanted) == 0 ? agent.heading : turned(world, agent.heading, world.blurred(unit(wanted)), most_turn);
  const double most_change = own.number(keys.max_speed_change, INFINITY) * world.dt;
  speed = std::clamp(speed, agent.speed - most_change, agent.speed + most_change);
  speed = std::min(std::max(speed, own.number(keys.min_speed, 0)), own.number(keys.max_speed, INFINITY));
  const bool held = world.held.contains(agent.id);
  const Vec path = held ? Vec{} : (heading * speed + (keys.drift ? own(keys.drift).vector : Vec{})) * world.dt;
  if (!std::isfinite(length(path))) throw RunError("a move is not finite");
  agent.heading = held ? agent.heading : heading, agent.speed = speed;
  Journey journey = travel(world.geometry, agent.position, world.blurred(path), agent.heading);
  journey.end = path == Vec{} ? agent.position : world.blurred(journey.end, 1e-3 * length(journey.end));
  return journey;
}

/// Nothing where no agent can stand.
std::optional<Journey> leap(const Moment& moment, const Agent& agent, const Value& target) {
  const Geometry& geometry = moment.world.geometry;
  const Vec place = *Evaluator{moment}.place_of(target), end = wrapped(geometry, place);
  const bool outside = !is_inside(geometry, end);
  if (outside ? !has_escaped(geometry, end) : is_in_obstacle(geometry, end)) return {};
  const Vec way = offset_between(agent.position, place, target.type == Type::agent ? geometry.period() : Vec{});
  return Journey{.end = end, .heading = agent.heading, .travelled = way, .escaped = outside};
}

void plan_journey(const World& world, const Moment& moment, Actor& actor) {
  Agent& agent = actor.agent;
  if (actor.jump) {
    ++world.reached["jump"];
    if (!world.held.contains(agent.id)) actor.journey = leap(moment, agent, *actor.jump);
    agent.blocked = !world.held.contains(agent.id) && !actor.journey;
    if (agent.blocked) ++world.reached["jump to where nobody can stand"];
  } else if (actor.pass.empty() && !is_cell(agent.id)) {
    actor.journey = steer(world, moment, agent);
    agent.blocked = false;
  }
  if (actor.pass.empty()) agent.age += ticks_of(world.dt), agent.state_time += ticks_of(world.dt);
}

bool needs_own_cell(const World& world, int species) { return world.spec->species[species].one_per_cell; }

Id cell_of(const World& world, const Birth& birth) {
  return cell_at(world, wrapped(world.geometry, birth.given.at("position").vector));
}

/// Refuses each move or birth into a cell that was taken as the turn began, or that another claimant wins.
/// In random order a birth claims nothing yet.
void settle_cells(const Moment& moment, std::vector<Actor>& actors, detail::Site site, bool with_births) {
  const World& world = moment.world;
  // A claim is known by its agent, and by the number of the birth or else `nobody`.
  using Claimant = std::pair<Id, Id>;
  std::map<Id, std::vector<Claimant>> claims;
  for (const Actor& actor : actors) {
    const Agent& agent = actor.agent;
    if (actor.journey && !actor.journey->escaped && needs_own_cell(world, agent.species) &&
        cell_at(world, actor.journey->end) != cell_at(world, agent.position))
      claims[cell_at(world, actor.journey->end)].emplace_back(agent.id, nobody);
    for (Id birth = 0; with_births && birth < std::ssize(actor.births); ++birth) {
      if (needs_own_cell(world, actor.births[birth].species))
        claims[cell_of(world, actor.births[birth])].emplace_back(agent.id, birth);
    }
  }
  std::set<Claimant> losers;
  for (const auto& [cell, claimants] : claims) {
    losers.insert(claimants.begin(), claimants.end());
    if (!is_free(moment, cell)) continue;
    losers.erase(std::ranges::min(claimants, {}, [&](Claimant of) { return world.draw(site, of.first, of.second); }));
    if (claimants.size() > 1) ++world.reached["draw for a cell"];
  }
  for (Actor& actor : actors) {
    if (losers.contains({actor.agent.id, nobody})) {
      actor.journey.reset(), actor.agent.blocked = true;
      ++world.reached[with_births ? "move refused" : "move refused in random order"];
    }
    for (Id birth = std::ssize(actor.births) - 1; birth >= 0; --birth) {
      if (!losers.contains({actor.agent.id, birth})) continue;
      actor.births.erase(actor.births.begin() + birth);
      ++world.reached["birth refused"];
    }
  }
}

/// Puts the agent in the world as its rules and its move have left it.
void arrive(World& world, const Actor& actor) {
  Agent& agent = world.agents.at(actor.agent.id) = actor.agent;
  if (const auto& journey = actor.journey) {
    // A move too short to change the position is no displacement.
    agent.displacement = agent.displacement + ((agent.position + journey->travelled) - agent.position);
    agent.position = journey->end, agent.heading = journey->heading;
    if (journey->escaped) note(world, Kind::escaped, agent);
  }
  if (!actor.lives || (actor.journey && actor.journey->escaped)) world.agents.erase(actor.agent.id);
}

void land(World& world, Id recipient, const Values& amounts) {
  const auto found = world.agents.find(recipient);
  ++world.reached[found == world.agents.end() ? "gift dropped"
                  : is_cell(recipient)        ? "gift to a cell"
                                              : "gift to an agent"];
  if (found == world.agents.end()) return;
  for (auto& [name, value] : found->second.vars) {
    if (amounts.contains(name)) value.vector = value.vector + amounts.at(name).vector;
  }
}

/// A turn of some agents that act at once, which in random order is only one.
struct Turn {
  World& world;
  const detail::TurnSpec& parts;
  detail::Site site;
  bool in_random_order = world.spec->species[parts[0].species].random_order;
  Id first_newborn = world.next_id;
  std::vector<LinkRequest> requests;

  void take_for(const std::vector<Id>& ids) {
    std::vector<Actor> actors;
    std::vector<Id> eaters;
    for (const Id id : ids) {
      const Agent& agent = world.agents.at(id);
      actors.push_back({agent, std::ranges::find(parts, agent.species, &detail::PartSpec::species)->pass});
      if (actors.back().pass.empty() && !is_cell(id)) eaters.push_back(id);
    }
    const Moment moment(world);
    for (Actor& actor : actors) decide(world, moment, actor, first_newborn, requests);
    for (Actor& actor : actors) {
      if (actor.lives) plan_journey(world, moment, actor);
    }
    settle_cells(moment, actors, site, !in_random_order);
    for (const Actor& actor : actors) arrive(world, actor);
    eat(world, eaters);
    for (const Actor& actor : actors) {
      for (const auto& [recipient, amounts] : actor.gifts) land(world, recipient, amounts);
    }
    for (const Actor& actor : actors) {
      for (const Birth& birth : actor.births) give_birth(birth);
    }
  }

  void take_one_by_one(std::vector<Id> ids) {
    std::ranges::stable_sort(ids, {}, [&](Id id) { return world.draw(site, id); });
    for (const Id id : ids) {
      const bool lives = world.agents.contains(id);
      ++world.reached[!lives        ? "killed before its time"
                      : is_cell(id) ? "cell in random order"
                                    : "agent in random order"];
      if (lives) take_for({id});
      world.have_acted.insert(id);
    }
    world.have_acted.clear();
  }

  void give_birth(const Birth& birth) const {
    const Moment now(world);
    const bool refused =
        in_random_order && needs_own_cell(world, birth.species) && !is_free(now, cell_of(world, birth));
    if (in_random_order) ++world.reached[refused ? "birth refused in random order" : "birth in random order"];
    if (!refused) birth.deliver(world, now);
  }
};

}  // namespace

void take_turn(World& world, const detail::TurnSpec& turn, detail::Site site) {
  if (turn.empty()) return;
  Turn taken{world, turn, site};
  std::vector<Id> ids;
  for (const auto& [id, agent] : world.agents) {
    if (std::ranges::count(turn, agent.species, &detail::PartSpec::species) > 0) ids.push_back(id);
  }
  if (taken.in_random_order) {
    taken.take_one_by_one(ids);
  } else {
    taken.take_for(ids);
  }
  settle_links(world, std::move(taken.requests));
}

}  // namespace covey::plain
