#include <cmath>

#include "compiler/behaviours.h"
#include "compiler/expressions.h"
#include "compiler/lists.h"

namespace covey::detail {
namespace {

std::optional<WorldValues> lower_look_range(Context& context, const LookSpec& look) {
  if (!look.range_start) return {};
  IrBuilder& build = context.build;
  WorldValues range{build.new_job("range of a look", Domain::world())};
  std::vector<std::optional<double>> constants;
  for (const FormulaPtr& formula : {look.range_start, look.range_end}) {
    const Scalar end = lower_number(context, formula, {});
    const std::optional<double> constant = constants.emplace_back(context.ir.graph.constant_value(end.ref));
    if (constant && !std::isfinite(*constant)) refuse(formula->expr, "the ends of a 'range' must be finite");
    if (constant && *constant <= 0 && look.info.logarithmic)
      refuse(formula->expr, "a logarithmic scale has no place for zero or less. Use a small number, such as 0.01.");
    range.outputs.push_back(build.output(range.job, typed(end)));
  }
  if (constants[0] && constants[0] == constants[1]) refuse(look.range_end->expr, "the ends of a 'range' must differ");
  return range;
}

}  // namespace

// Colour, shape and arrow are each a chain of choices, in which a later entry that matches replaces what came before.
std::optional<Looking> lower_looks(Context& context, int species) {
  const SpeciesSpec& written = context.spec.species[species];
  if (written.looks.empty()) return {};
  IrBuilder& build = context.build;
  Remarks& remarks = context.ir.remarks;
  const std::pair of_run(remarks.reads_dt, remarks.draws_each_step);

  Looking looking{build.new_job(written.name.text + ": look", Domain::of(species))};
  AgentValues agent{species};
  const Scope scope{.agent = &agent};
  std::optional<Scalar> entry, value, shape;
  std::optional<Vector> arrow;
  for (const LookSpec& look : written.looks) {
    const Scalar matches = lower_condition(context, look.condition, scope);
    const auto index = static_cast<double>(looking.types.size());
    looking.types.push_back(Type::number);
    looking.ranges.push_back(lower_look_range(context, look));
    if (look.info.gives_color()) entry = select(matches, index, entry.value_or(build.number(-1)));
    if (look.by) {
      const Typed by = vector_if_it_fits(context, lower(context, look.by, scope));
      if (by.type == Type::list) as_number(by, look.by->expr);
      looking.types.back() = by.type;
      value =
          select(matches, by.type == Type::vector ? length(by.parts) : by.scalar(), value.value_or(build.number(0)));
    }
    if (look.info.shape != Marker::usual)
      shape = select(matches, static_cast<double>(look.info.shape), shape.value_or(build.number(0)));
    if (look.info.arrows) {
      const Vector none = build.zero_vector();
      arrow = select(matches, look.arrows ? lower_vector(context, look.arrows, scope) : none, arrow.value_or(none));
    }
  }
  if (entry) looking.entry = build.output(looking.job, *entry);
  if (value) looking.value = build.output(looking.job, *value);
  if (shape) looking.shape = build.output(looking.job, *shape);
  if (arrow) looking.arrow = build.output(looking.job, typed(*arrow));

  std::tie(remarks.reads_dt, remarks.draws_each_step) = of_run;
  return looking;
}

}  // namespace covey::detail
