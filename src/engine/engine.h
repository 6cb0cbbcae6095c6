#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <vector>

#include "covey/simulation.h"
#include "engine/inbox.h"
#include "engine/runner.h"
#include "engine/settings.h"

namespace covey::detail {

/// What an eater has won the right to try.
struct Claim {
  Handle prey = 0;
  /// From 1; 0 for no meal.
  std::uint32_t diet = 0;
};

/// Each slot's place in order of id.
struct Ranks {
  Buffer<std::uint32_t> of_slot;
  std::uint64_t version = 0;
};

/// A model, a world, and the working memory that the stages share. The stages are the functions below. They throw
/// `InputError`, which `step` turns into `RunError`.
class Engine {
 public:
  /// With no agents yet.
  Engine(const Model& compiled, std::optional<std::uint64_t> seed, int threads, Simd instructions);
  /// The same world, with working memory of its own.
  Engine(const Engine& other);
  Engine& operator=(const Engine&) = delete;
  ~Engine() = default;

  const Space& space() const { return *settings.space; }
  /// Call after any change to the world, so that what was surveyed is surveyed again.
  void changed() { ++revision; }

  const Model& model;
  World world;
  Settings settings;
  /// What `Simulation::geometry` refers to. Unlike the space, it stays at one address when the world changes.
  std::unique_ptr<Geometry> shown_geometry = std::make_unique<Geometry>();
  EventKinds recorded;
  std::vector<Event> events;
  /// Why the run cannot go on.
  std::string failure;
  /// The agents that neither move nor turn in the step under way, in any order.
  std::vector<Id> held;

  const Simd simd;
  const Kernels& kernels;
  const Traversal& traversal;
  Workers workers;
  std::vector<std::unique_ptr<Runner>> runners;
  Surroundings surroundings;
  Inbox inbox;
  /// By handle; all zero outside the eating stage.
  Buffer<Claim> claims;
  Buffer<std::uint32_t> claimants;
  std::vector<Ranks> ranks;
  std::uint64_t revision = 1;
  std::vector<std::uint64_t> surveyed_at;
  /// For each routine, whether its last run was long enough to share among threads.
  std::vector<bool> worth_sharing;

 private:
  Engine(const Model& compiled, int threads, Simd instructions);
};

/// Calls `work(tile)` on every tile of a population.
template <class Work>
void for_each_tile(Engine& engine, const Routine& routine, int species, Population& population, const Work& work) {
  using Timer = std::chrono::steady_clock;
  const std::size_t tiles = (population.count + tile_size - 1) / tile_size;
  const bool timed = tiles > 1 && engine.workers.threads() > 1 && !engine.workers.shares(population.count);
  const bool share = !timed || engine.worth_sharing[routine.id];
  const auto began = timed ? Timer::now() : Timer::time_point();
  engine.workers.for_each(tiles, share, [&](std::size_t tile, int worker) {
    const std::size_t begin = tile * tile_size;
    work(Tile{*engine.runners[worker], species, population, begin, std::min(tile_size, population.count - begin)});
  });
  // Waking a thread costs tens of microseconds. No result depends on this choice.
  if (timed) engine.worth_sharing[routine.id] = Timer::now() - began > std::chrono::microseconds(share ? 60 : 150);
}

// jobs.cc

/// Throws the fault of the lowest id, if any runner has found one.
void raise_fault(Engine& engine);
void store(const Job& job, const Machine& machine, const Tile& tile);

/// Runs a job on the tiles that `wanted` accepts, and hands each to `harvest(tile, machine)`, which does any `store`.
/// The caller then calls `raise_fault`.
template <class Harvest, class Wanted>
void run_job(Engine& engine, const Job& job, Population& population, const Harvest& harvest, const Wanted& wanted) {
  if (population.count == 0) return;
  population.points();
  for (const Store& each : job.stores) population.values(each.column);
  for_each_tile(engine, job.routine, job.species, population, [&](const Tile& tile) {
    if (!wanted(tile)) return;
    const Machine& machine = tile.runner.compute(job.routine, tile);
    if (!tile.runner.passes(job, machine, tile)) return;
    harvest(tile, machine);
  });
}

template <class Harvest>
void run_job(Engine& engine, const Job& job, Population& population, const Harvest& harvest) {
  run_job(engine, job, population, harvest, [](const Tile&) { return true; });
}

/// Runs a job of the world, after the surveys that it needs.
const Machine& evaluate(Engine& engine, int job);
std::vector<Value> evaluate(Engine& engine, const Values& values);

// surroundings.cc

/// Indexes and publishes what the stage's jobs read of other agents. It may reorder any population.
void look_around(Engine& engine, const Stage& stage);

// surveys.cc

/// Brings the surveys that a stage reads up to date.
void survey(Engine& engine, const Stage& stage);
/// Both of the above, for a job that runs between steps.
const Job& prepare(Engine& engine, int job);

// settings.cc

/// Works out the settings, and moves any agent that a new geometry leaves no room for. If it throws, nothing has
/// changed.
void apply_settings(Engine& engine);
void set_parameters(Engine& engine, std::span<const std::pair<int, Value>> values);
/// The starting number of each species.
std::vector<std::size_t> starting_counts(Engine& engine);
/// Refuses to let the population grow by this many.
void check_room(const Engine& engine, double more, const SourceSpan& where);

// acting.cc

void act(Engine& engine, int species);
/// Does what the actions of a task ask, for one tile.
void harvest_actions(Engine& engine, const Task& task, const Tile& tile, const Machine& machine);
/// An event of this step, about an agent as it is now.
Event event_of(const Engine& engine, Event::Kind kind, int species, const Population& population, std::size_t slot);
/// Moves the runners' events into the log, and their messages into the mail, and removes those who died.
void settle_effects(Engine& engine);

// eating.cc

void eat(Engine& engine, const Model::Turn& turn);

// births.cc

/// Why an agent cannot stand at this point, which has been through `Space::admit`; empty if it can.
std::string objection_to(const Space& space, Vec point);
void populate(Engine& engine);
/// Gives the runners' newborn their ids and values.
void give_birth(Engine& engine);
void add_agents(Engine& engine, const Start& start, std::size_t count);
/// `starting` agents may have ids of their own, and are not reported as born.
std::vector<Id> add_agents(Engine& engine, std::span<const NewAgent> agents, bool starting);

// schedule.cc

void run_schedule(Engine& engine);
void remove_agents(Engine& engine, std::vector<std::vector<std::uint32_t>>& slots_by_species);

// step.cc

/// False, with no step taken, if `until` holds.
bool step(Engine& engine);
/// Takes a step as far as the turn of `species`, with the surveys of `stage` taken when those of the turns are. The
/// world is then good only for reading. False, with no turn taken, if `until` holds.
bool step_to_turn(Engine& engine, int species, const Stage& stage);

}  // namespace covey::detail
