#include <fmt/format.h>

#include "base/text.h"
#include "compiler/behaviours.h"
#include "compiler/expressions.h"
#include "compiler/lists.h"
#include "compiler/names.h"

namespace covey::detail {
namespace {

ScheduleEntry::Assignment lower_assignment(Context& context, const std::vector<Definition>& set) {
  const JobId job = context.build.new_job("[[at]] set", Domain::world());
  ScheduleEntry::Assignment assignment{{}, {job}};
  for (const auto& [name, formula] : set) {
    const Symbol symbol = context.symbols.resolve(name.text, {});
    if (symbol.kind != Symbol::Kind::parameter) {
      std::vector<std::string> known;
      for (const ParameterSpec& parameter : context.spec.parameters) known.push_back(parameter.name.text);
      refuse(name.span, fmt::format("there is no parameter '{}'.{}", name.text, hint_among(name.text, known)));
    }
    const Schema::Parameter& parameter = context.ir.model.schema.parameters[symbol.index];
    const std::string what = "the parameter '" + name.text + "'";
    Typed value = lower(context, formula, {});
    value = parameter.type == Type::list
                ? typed(kept_list(context, value, parameter.list, context.build.number(1), formula->expr, what))
                : as_stored(context, value, parameter.type, formula->expr, what);
    assignment.parameters.push_back(symbol.index);
    assignment.values.outputs.push_back(
        context.build.output(job, context.build.check(job, value, range::number, formula)));
  }
  return assignment;
}

std::vector<ScheduleEntry::Edit> lower_edit(Context& context, const EditSpec& edit, const std::string& key) {
  IrBuilder& build = context.build;
  const PerceptionId perception = build.new_perception();
  std::vector<ScheduleEntry::Edit> edits;
  for (const int species : edit.species) {
    const JobId job =
        build.new_job(context.spec.species[species].name.text + ": [[at]] " + key, Domain::of(species), perception);
    AgentValues agent{.species = species, .shares_formula = edit.species.size() > 1};
    const Scope scope{.agent = &agent};
    const Scalar picked = lower_condition(context, edit.where, scope);
    build.check(job, truth(picked), range::number, edit.where);
    const ColumnValues values =
        lower_agent_keys(context, job, species, edit.agent, scope, picked, build.columns(Op::own, column::heading));
    edits.push_back({job, build.output(job, picked), build.outputs(job, values, picked), edit.span});
  }
  return edits;
}

ScheduleEntry::Addition lower_addition(Context& context, const EditSpec& edit) {
  IrBuilder& build = context.build;
  const JobId job = build.new_job("[[at]] add", Domain::world());
  const Typed count = typed(edit.count ? lower_number(context, edit.count, {}) : build.number(1));
  build.check(build.is_settled(count.scalar()) ? context.ir.model.settings.job : job, count, range::finite_not_negative,
              edit.count);
  return {{job, {build.output(job, count)}}, lower_start(context, edit.species[0], edit.agent), edit.span};
}

}  // namespace

ScheduleEntry lower_schedule_entry(Context& context, const AtSpec& at) {
  IrBuilder& build = context.build;
  const auto moment = [&](const FormulaPtr& formula, const Range& range) -> ScheduleEntry::Moment {
    if (!formula) return 0.0;
    const Scalar value = build.require(lower_number(context, formula, {.before_agents = true}), range, formula);
    const std::optional<double> constant = context.ir.graph.constant_value(value.ref);
    if (constant && range.holds(*constant)) return *constant;
    return build.output(context.ir.model.settings.job, value);
  };
  ScheduleEntry entry{moment(at.time ? at.time : at.step, range::not_negative), moment(at.every, range::positive),
                      at.time != nullptr};
  if (!at.set.empty()) entry.set = lower_assignment(context, at.set);
  for (const EditSpec& edit : at.remove) entry.remove.push_back(lower_edit(context, edit, "remove"));
  for (const EditSpec& edit : at.change) entry.change.push_back(lower_edit(context, edit, "change"));
  for (const EditSpec& edit : at.hold) entry.hold.push_back(lower_edit(context, edit, "hold"));
  for (const EditSpec& edit : at.add) entry.add.push_back(lower_addition(context, edit));
  return entry;
}

}  // namespace covey::detail
