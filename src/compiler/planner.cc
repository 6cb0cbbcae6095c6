#include <algorithm>

#include "compiler/independence.h"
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

/// The actions of one kind in a turn's rules.
template <class Kind>
std::vector<const Kind*> actions_in(const Plan& plan, const Turn& turn) {
  std::vector<const Kind*> found;
  for (const PartId part : turn.parts) {
    for (const Action& action : plan.parts[part].act.actions) {
      if (const auto* const each = std::get_if<Kind>(&action.what)) found.push_back(each);
    }
  }
  return found;
}

/// Whether an agent of a species with `one_per_cell` may move or be born in a turn.
bool has_claims_to_cells(const Plan& plan, const Turn& turn) {
  const auto is_alone = [&](int species) { return plan.schema.species[species].one_per_cell; };
  return std::ranges::any_of(turn.parts,
                             [&](PartId id) { return plan.parts[id].path && is_alone(plan.parts[id].species); }) ||
         std::ranges::any_of(actions_in<action::Spawn>(plan, turn), is_alone, &action::Spawn::species);
}

/// The species of agents that have a variable to which a turn adds.
std::vector<int> recipients_in(const Plan& plan, const Turn& turn) {
  std::set<int> recipients;
  for (const action::Add* const add : actions_in<action::Add>(plan, turn)) {
    for (int species = 0; species < plan.schema.species_count(); ++species) {
      const auto is_its_own = [&](const Store& amount) { return plan.schema.has_column(species, amount.column); };
      if (species != plan.schema.grid && std::ranges::any_of(add->amounts, is_its_own)) recipients.insert(species);
    }
  }
  return {recipients.begin(), recipients.end()};
}

void find_lone_adds(Plan& plan) {
  std::vector<action::Add*> adds;
  std::map<ColumnId, int> adders;
  for (Part& part : plan.parts) {
    for (Action& action : part.act.actions) {
      if (auto* const add = std::get_if<action::Add>(&action.what)) adds.push_back(add);
    }
  }
  for (const action::Add* const add : adds) {
    for (const Store& amount : add->amounts) ++adders[amount.column];
  }
  for (action::Add* const add : adds)
    add->is_alone = std::ranges::all_of(add->amounts, [&](const Store& amount) { return adders[amount.column] == 1; });
}

void add_stages_of_all_at_once(const Plan& plan, const Turn& turn, std::vector<Stage>& stages) {
  stages.emplace_back(stage::Perceive{turn.acting});
  std::vector<int> eaters;
  for (const PartId part : turn.parts) {
    stages.emplace_back(stage::Act{part});
    if (plan.eating_of(plan.parts[part]) != nullptr) eaters.push_back(plan.parts[part].species);
  }
  if (has_claims_to_cells(plan, turn)) stages.emplace_back(stage::SettleCells{turn.site});
  stages.emplace_back(stage::ApplyEffects{});
  if (turn.eating) {
    stages.insert(stages.end(),
                  {stage::Perceive{*turn.eating}, stage::MatchPrey{eaters}, stage::Eat{eaters}, stage::ApplyEffects{}});
  }
  if (!actions_in<action::Add>(plan, turn).empty()) stages.emplace_back(stage::LandGifts{recipients_in(plan, turn)});
  if (!actions_in<action::Spawn>(plan, turn).empty()) stages.emplace_back(stage::GiveBirth{});
}

void add_turn(const Plan& plan, const Turn& turn, std::vector<Stage>& stages) {
  if (turn.random_order) {
    stages.emplace_back(stage::ActInRandomOrder{turn, acts_independently(plan, turn)});
  } else {
    add_stages_of_all_at_once(plan, turn, stages);
  }
  if (!plan.schema.links.empty()) stages.emplace_back(stage::ChangeLinks{});
}

/// Agents read the values that reductions have before all these turns, in whichever they act or are born.
void add_what_turns_read(const Plan& plan, std::span<const Turn> turns, std::vector<Stage>& stages) {
  std::set<ReductionId> all;
  const auto add = [&](const PerceptionPlan& perception) {
    all.insert(perception.reductions.begin(), perception.reductions.end());
  };
  for (const Turn& turn : turns) {
    add(plan.perceptions[turn.acting]);
    if (turn.eating) add(plan.perceptions[*turn.eating]);
    for (const action::Spawn* const spawn : actions_in<action::Spawn>(plan, turn))
      add(plan.perception_of(plan.species[spawn->species].start.rest_job));
  }
  if (!all.empty()) stages.emplace_back(stage::Reduce{{all.begin(), all.end()}});
  if (std::ranges::any_of(plan.schema.events, &Schema::Event::heard)) stages.emplace_back(stage::DeliverMail{});
}

std::vector<Stage> plan_pass(const Plan& plan, const Setup& setup) {
  std::vector<Stage> pass;
  add_what_turns_read(plan, {&setup.turn, 1}, pass);
  add_turn(plan, setup.turn, pass);
  return pass;
}

bool hears(const Plan& plan, const Part& part) {
  return std::ranges::any_of(plan.jobs[part.act.job].routine.program.calls, [](const Program::Call& call) {
    return ServiceCall::from(call.tag).service == Service::hear;
  });
}

std::vector<Stage> plan_step(const Plan& plan) {
  std::vector<Stage> step;
  if (!plan.schedule.empty()) step.emplace_back(stage::RunSchedule{});
  if (plan.until) step.emplace_back(stage::TestUntil{});
  add_what_turns_read(plan, plan.turns, step);
  step.emplace_back(stage::CountAgents{});
  SpeciesSet moved;
  for (const Turn& turn : plan.turns) {
    const auto hears_after_moving = [&](PartId id) {
      return moved[plan.parts[id].species] && hears(plan, plan.parts[id]);
    };
    if (std::ranges::any_of(turn.parts, hears_after_moving)) {
      for (Stage& earlier : step) {
        if (auto* const delivery = std::get_if<stage::DeliverMail>(&earlier)) delivery->keeps_multicasts = true;
      }
      step.emplace_back(stage::FollowHearers{});
    }
    add_turn(plan, turn, step);
    for (const PartId id : turn.parts)
      moved[plan.parts[id].species] = moved[plan.parts[id].species] || plan.parts[id].path;
  }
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
  const auto list_claimants = [&](const Turn& turn) {
    if (has_claims_to_cells(plan, turn)) searches.list_those_alone_in_cells(turn.acting);
  };
  std::ranges::for_each(plan.turns, list_claimants);
  std::ranges::for_each(plan.setup, list_claimants, &Setup::turn);
  searches.plan_publications();
  find_lone_adds(plan);
  plan.step = plan_step(plan);
  for (const Setup& setup : plan.setup) plan.setup_passes.push_back(plan_pass(plan, setup));
  return plan;
}

}  // namespace covey::detail
