#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "base/formula_error.h"
#include "base/limits.h"
#include "engine/engine.h"

namespace covey::detail {
namespace {

/// Agents read the values that the measures have at the start of the step, in whichever turn they act.
void survey_for_turns(Engine& engine) {
  const Model& model = engine.model;
  if (model.surveys.empty()) return;
  for (const Model::Turn& turn : model.turns) {
    survey(engine, model.stages[turn.act_stage]);
    if (turn.eat_stage >= 0) survey(engine, model.stages[turn.eat_stage]);
  }
  for (const SpeciesPlan& species : model.species) {
    for (const Action& action : species.act.actions) {
      if (action.kind == Action::Kind::spawn)
        survey(engine, model.stages[model.jobs[model.species[action.subject].start.fill].stage]);
    }
  }
}

void take_turn(Engine& engine, const Model::Turn& turn) {
  look_around(engine, engine.model.stages[turn.act_stage]);
  for (const int species : turn.species) act(engine, species);
  settle_effects(engine);
  if (turn.eat_stage >= 0) eat(engine, turn);
  give_birth(engine);
}

void advance_clock(Engine& engine) {
  World& world = engine.world;
  ++world.step;
  world.last_time = world.time();
  world.globals[global::step] = static_cast<double>(world.step);
  world.globals[global::time] = world.clock.time_after(world.step);
  engine.changed();
  if (engine.model.settings.changes_with_time) apply_settings(engine);
}

/// All that comes before the turns. False if `until` holds.
bool begin_step(Engine& engine) {
  const Model& model = engine.model;
  if (engine.world.step >= limits::steps)
    throw InputError(fmt::format("the run has reached the limit of {} steps", limits::steps));
  run_schedule(engine);
  if (model.until.job >= 0 && evaluate(engine, model.until.job).output(model.until.outputs[0].first)[0] != 0)
    return false;
  survey_for_turns(engine);
  engine.inbox.receive(engine.world.mail, model, engine.space().period(), engine.workers);
  engine.world.agent_steps += static_cast<std::int64_t>(engine.world.count());
  return true;
}

bool try_step(Engine& engine) {
  if (!begin_step(engine)) return false;
  for (const Model::Turn& turn : engine.model.turns) take_turn(engine, turn);
  advance_clock(engine);
  return true;
}

}  // namespace

bool step_to_turn(Engine& engine, int species, const Stage& stage) {
  if (!begin_step(engine)) return false;
  survey(engine, stage);
  for (const Model::Turn& turn : engine.model.turns) {
    if (std::ranges::count(turn.species, species) > 0) break;
    take_turn(engine, turn);
  }
  return true;
}

bool step(Engine& engine) {
  const std::int64_t number = engine.world.step + 1;
  std::optional<InputError> fault;
  try {
    if (engine.failure.empty()) {
      const bool taken = try_step(engine);
      engine.held.clear();
      return taken;
    }
  } catch (const InputError& error) {
    engine.failure = fault.emplace(error.location(), fmt::format("in step {}, {}", number, error.cause())).what();
  } catch (const std::bad_alloc&) {
    engine.failure =
        fmt::format("in step {}, memory ran out with {} agents. Lower run.max_agents, or the senses' radii.", number,
                    engine.world.count());
  }
  for (Population& population : engine.world.species) ++population.version;
  engine.changed();
  if (fault) throw FormulaError(*fault);
  throw RunError(engine.failure);
}

}  // namespace covey::detail
