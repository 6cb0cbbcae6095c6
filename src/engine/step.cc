#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "base/formula_error.h"
#include "base/invariant.h"
#include "base/limits.h"
#include "base/overloaded.h"
#include "engine/acting.h"
#include "engine/births.h"
#include "engine/eating.h"
#include "engine/reductions.h"
#include "engine/run.h"
#include "engine/schedule.h"

namespace covey::detail {
namespace {

void advance_clock(World& world) {
  ++world.step;
  world.last_time = world.time();
  world.globals.set(global::step, static_cast<double>(world.step));
  world.globals.set(global::time, world.clock.time_after(world.step));
}

/// False if the step ends here, as `until` holds.
bool run_stage(const Stage& next, Run& run) {
  const Plan& plan = run.plan;
  World& world = run.world;
  Perception& perception = run.perception;
  Executor& executor = run.executor;
  bool goes_on = true;
  match(
      next, [&](stage::RunSchedule) { run_schedule(plan, world, perception, executor, run.log); },
      [&](stage::TestUntil) {
        goes_on = evaluate_now(plan, *plan.until, world, perception, executor)[0].number() == 0;
      },
      [&](const stage::Reduce& stage) { reduce(plan, stage.reductions, world, perception, executor); },
      [&](stage::DeliverMail) { run.inbox.receive(plan.schema, world, executor.workers()); },
      [&](stage::CountAgents) { world.agent_steps += static_cast<std::int64_t>(world.count()); },
      [&](stage::Perceive stage) { perceive(plan, plan.perceptions[stage.perception], world, perception, executor); },
      [&](stage::Act stage) {
        act(plan, stage.species, {world, &perception, &run.inbox}, world.species[stage.species], executor, run.effects,
            run.log);
      },
      [&](const stage::MatchPrey& stage) { match_prey(plan, stage.species, world, perception, executor, run.claims); },
      [&](const stage::Eat& stage) {
        eat(plan, stage.species, perception, run.claims, world, executor, run.effects, run.log);
      },
      [&](stage::ApplyEffects) {
        // Only now, so that the fault of the lowest id is reported whichever species has it.
        executor.raise_fault();
        run.log.commit(executor.workers());
        apply_effects(plan.schema, perception, run.effects, world);
      },
      [&](stage::GiveBirth) { give_birth(plan, run.effects, world, executor, run.log); },
      [&](stage::AdvanceClock) { advance_clock(world); },
      [&](stage::ApplySettings) { apply_settings(plan, world, executor); });
  return goes_on;
}

bool run_stages(std::span<const Stage> stages, Run& run) {
  if (run.world.step >= limits::steps)
    throw InputError(fmt::format("the run has reached the limit of {} steps", limits::steps));
  for (const Stage& stage : stages) {
    if (!run_stage(stage, run)) return false;
  }
  if constexpr (checks_invariants) verify(run.plan.schema, run.world);
  return true;
}

}  // namespace

bool step_to_turn(Run& run, int species, std::span<const ReductionId> reductions) {
  const Plan& plan = run.plan;
  const auto start_of = [&](const Turn& turn) {
    return std::ranges::find_if(plan.step, [&](const Stage& each) {
      const auto* const stage = std::get_if<stage::Perceive>(&each);
      return stage != nullptr && stage->perception == turn.acting;
    });
  };
  const auto own =
      std::ranges::find_if(plan.turns, [&](const Turn& turn) { return std::ranges::count(turn.species, species) > 0; });
  const auto first_turn = start_of(plan.turns.front());
  if (!run_stages({plan.step.begin(), first_turn}, run)) return false;
  reduce(plan, reductions, run.world, run.perception, run.executor);
  return run_stages({first_turn, start_of(*own)}, run);
}

bool step(Run& run) {
  if (!run.failure.empty()) throw RunError(run.failure);
  const std::int64_t number = run.world.step + 1;
  try {
    const bool taken = run_stages(run.plan.step, run);
    run.world.held.clear();
    return taken;
  } catch (const InputError& error) {
    const InputError fault(error.location(), fmt::format("in step {}, {}", number, error.cause()));
    run.failure = fault.what();
    throw FormulaError(fault);
  } catch (const std::bad_alloc&) {
    run.failure = fmt::format("in step {}, memory ran out with {} agents. Lower run.max_agents, or the senses' radii.",
                              number, run.world.count());
    throw RunError(run.failure);
  }
}

}  // namespace covey::detail
