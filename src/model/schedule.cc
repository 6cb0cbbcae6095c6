#include <fmt/format.h>

#include "base/text.h"
#include "model/parts.h"

namespace covey::detail {
namespace {

void compile_set(Compiler& compiler, const AtSpec& at, AtPlan& plan) {
  std::vector<std::string> known;
  for (const ParameterSpec& parameter : compiler.spec.parameters) known.push_back(parameter.name.text);
  plan.set_job = compiler.new_job(-1, compiler.new_stage());
  for (const auto& [name, formula] : at.set) {
    const std::size_t index = std::ranges::find(known, name.text) - known.begin();
    if (index == known.size())
      refuse(name.span, fmt::format("there is no parameter '{}'.{}", name.text, hint_among(name.text, known)));
    const Typed value = compiler.as_type(compiler.lower(formula, {}), compiler.parameter(index).type, formula->expr,
                                         "the parameter '" + name.text + "'");
    compiler.check(plan.set_job, value, range::number, formula, compiler.number(1));
    plan.set.emplace_back(index, compiler.output(plan.set_job, value));
  }
}

std::vector<AtPlan::Edit> compile_edit(Compiler& compiler, const EditSpec& edit) {
  const int stage = compiler.new_stage();
  std::vector<AtPlan::Edit> edits;
  for (const int species : edit.species) {
    const int job = compiler.new_job(species, stage);
    Moment moment = Compiler::moment_of(species);
    moment.shares_formula = edit.species.size() > 1;
    const Scope scope{.moment = &moment};
    const Scalar when = compiler.lower_condition(edit.where, scope);
    compiler.check(job, truth(when), range::number, edit.where, compiler.number(1));
    const auto values =
        given_values(compiler, job, species, edit.agent, scope, when, compiler.leaves(Op::own, column::heading));
    edits.push_back({job, compiler.output(job, when), compiler.outputs(job, values), edit.span});
  }
  return edits;
}

}  // namespace

void compile_schedule(Compiler& compiler) {
  const int settings = compiler.model.settings.job;
  const auto moment = [&](const FormulaPtr& formula, const Range& range) {
    if (!formula) return compiler.output(settings, typed(compiler.number(0)));
    const Scalar value = compiler.lower_number(formula, {.before_agents = true, .draws_once = true});
    return compiler.output(settings, typed(compiler.required(value, range, formula)));
  };
  for (const AtSpec& at : compiler.spec.schedule) {
    AtPlan plan{moment(at.time ? at.time : at.step, range::not_negative), moment(at.every, range::positive),
                at.time != nullptr};
    if (!at.set.empty()) compile_set(compiler, at, plan);
    for (const EditSpec& edit : at.remove) plan.remove.push_back(compile_edit(compiler, edit));
    for (const EditSpec& edit : at.change) plan.change.push_back(compile_edit(compiler, edit));
    for (const EditSpec& edit : at.hold) plan.hold.push_back(compile_edit(compiler, edit));
    for (const EditSpec& edit : at.add) {
      const int job = compiler.new_job(-1, compiler.new_stage());
      const Scalar count = edit.count ? compiler.lower_number(edit.count, {}) : compiler.number(1);
      compiler.check(compiler.is_settled(count) ? settings : job, typed(count), range::finite_not_negative, edit.count,
                     compiler.number(1));
      plan.add.push_back(
          {job, compiler.output(job, typed(count)), compile_start(compiler, edit.species[0], edit.agent), edit.span});
    }
    compiler.model.schedule.push_back(std::move(plan));
  }
}

}  // namespace covey::detail
