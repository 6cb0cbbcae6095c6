#include <algorithm>

#include "compiler/passes.h"
#include "compiler/search_planner.h"
#include "formula/algebra.h"
#include "formula/cases.h"

namespace covey::detail {
namespace {

/// The rows that a guard leaves out pass, and those where it is NaN do not.
Scalar passes_all(Graph& graph, std::span<const IrJob::Check> checks) {
  const Scalar one{&graph, graph.constant(1)};
  std::map<Ref, Scalar> under_guard;
  for (const auto& [value, requirement] : checks) {
    Scalar& passes = under_guard.try_emplace(value.guard, one).first->second;
    passes = passes & apply(Op::within, Scalar{&graph, value.term}, one.with(requirement.range.low),
                            one.with(requirement.range.high));
  }
  Scalar all = one;
  for (const auto& [guard, passes] : under_guard) all = all & select({&graph, guard}, passes, one);
  return all;
}

/// The value to check, or in the rows that its guard leaves out, one that passes.
Ref guarded_value(Graph& graph, const IrJob::Check& check) {
  const Range& range = check.requirement.range;
  return select({&graph, check.value.guard}, Scalar{&graph, check.value.term}, std::clamp(1.0, range.low, range.high))
      .ref;
}

Job plan_job(Ir& ir, JobId id, SearchPlanner& searches, Plan& plan) {
  const IrJob& lowered = ir.jobs[id];
  Job job{lowered.label, lowered.domain, lowered.perception};
  std::vector<Ref> outputs;
  const auto add_output = [&](Ref term) {
    outputs.push_back(term);
    return OutputId(outputs.size() - 1);
  };
  for (const Guarded& output : lowered.outputs) add_output(output.term);
  for (const auto& [column, term] : lowered.stores) job.stores.push_back({column, add_output(term)});

  ProgramOptions options = searches.options_for(id);
  std::vector<IrJob::Check> checks = lowered.checks;
  std::erase_if(checks, [&](const IrJob::Check& check) {
    const auto [term, guard] = check.value;
    const Range& range = check.requirement.range;
    const bool spans = ir.graph[term].kind == ValueKind::mask
                           ? range.holds(0) && range.holds(1)
                           : range.holds(-range::endless) && range.holds(range::endless);
    return spans && options.is_number(term) && options.is_number(guard);
  });
  std::vector<Ref> checked;
  for (const IrJob::Check& check : checks) {
    job.checks.push_back({OutputId(checked.size()), check.requirement.range, check.requirement.origin});
    checked.push_back(guarded_value(ir.graph, check));
  }
  if (const Scalar sound = passes_all(ir.graph, checks); !sound.is(1)) job.sound = add_output(sound.ref);

  // The searches follow from all that was written, as they decide the order of agents, and so of each sum's terms.
  std::vector<Ref> written = outputs;
  for (const IrJob::Check& check : lowered.checks) written.push_back(guarded_value(ir.graph, check));
  options.replaced = searches.plan_job(id, written);
  if (job.sound) job.diagnosis = add_routine(plan, ir.graph, checked, options);
  NanAnalysis if_sound(ir, searches.is_of_living(id), checks);
  options.is_number = [&](Ref ref) { return if_sound.is_number(ref); };
  tabulate_cases(ir.graph, outputs, options.is_number, options.replaced);
  options.separate_outputs = !job.stores.empty();
  job.routine = add_routine(plan, ir.graph, outputs, options);
  return job;
}

/// The species that may be born in a turn.
std::vector<int> spawned_in(const Plan& plan, const Turn& turn) {
  std::vector<int> spawned;
  for (const int species : turn.species) {
    for (const Action& action : plan.species[species].act.actions) {
      if (const auto* const spawn = std::get_if<action::Spawn>(&action.what)) spawned.push_back(spawn->species);
    }
  }
  return spawned;
}

/// Agents read the values that these have at the start of the step, in whichever turn they act or are born.
std::vector<ReductionId> reductions_of_turns(const Plan& plan) {
  std::set<ReductionId> all;
  const auto add = [&](const PerceptionPlan& perception) {
    all.insert(perception.reductions.begin(), perception.reductions.end());
  };
  for (const Turn& turn : plan.turns) {
    add(plan.perceptions[turn.acting]);
    if (turn.eating) add(plan.perceptions[*turn.eating]);
    for (const int species : spawned_in(plan, turn)) add(plan.perception_of(plan.species[species].start.rest_job));
  }
  return {all.begin(), all.end()};
}

void add_turn(const Plan& plan, const Turn& turn, std::vector<Stage>& step) {
  step.emplace_back(stage::Perceive{turn.acting});
  for (const int species : turn.species) step.emplace_back(stage::Act{species});
  step.emplace_back(stage::ApplyEffects{});
  if (turn.eating) {
    std::vector<int> eaters = turn.species;
    std::erase_if(eaters, [&](int species) { return !plan.species[species].eating; });
    step.insert(step.end(),
                {stage::Perceive{*turn.eating}, stage::MatchPrey{eaters}, stage::Eat{eaters}, stage::ApplyEffects{}});
  }
  if (!spawned_in(plan, turn).empty()) step.emplace_back(stage::GiveBirth{});
}

std::vector<Stage> plan_step(const Plan& plan) {
  std::vector<Stage> step;
  if (!plan.schedule.empty()) step.emplace_back(stage::RunSchedule{});
  if (plan.until) step.emplace_back(stage::TestUntil{});
  if (auto reductions = reductions_of_turns(plan); !reductions.empty())
    step.emplace_back(stage::Reduce{std::move(reductions)});
  if (std::ranges::any_of(plan.schema.events, &Schema::Event::heard)) step.emplace_back(stage::DeliverMail{});
  step.emplace_back(stage::CountAgents{});
  for (const Turn& turn : plan.turns) add_turn(plan, turn, step);
  step.emplace_back(stage::AdvanceClock{});
  const Program& settings = plan.jobs[plan.settings.job].routine.program;
  if (settings.reads_global(global::step.number()) || settings.reads_global(global::time.number()))
    step.emplace_back(stage::ApplySettings{});
  return step;
}

}  // namespace

Plan make_plan(Ir ir) {
  Plan plan{std::move(ir.model)};
  SearchPlanner searches(ir, plan);
  for (const JobId id : ir.jobs.ids()) plan.jobs.add(plan_job(ir, id, searches, plan));
  searches.plan_publications();
  plan.step = plan_step(plan);
  return plan;
}

}  // namespace covey::detail
