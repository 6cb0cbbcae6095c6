#include "compiler/ir_builder.h"

#include <algorithm>

namespace covey::detail {

Origin origin_of(const FormulaPtr& formula) {
  return formula ? Origin{formula->key, formula->expr.span, formula->expr.begin, formula->expr.end} : Origin{};
}

IrBuilder::IrBuilder(Ir& ir, std::set<GlobalId> scheduled, bool has_setup)
    : ir_(ir), analysis_(ir.graph, ir.model.schema.end_of_parameters(), std::move(scheduled)), has_setup_(has_setup) {
  ir.model.settings.job = new_job("settings", Domain::world());
}

Vector IrBuilder::zero_vector() {
  return each_axis(ir_.model.schema.dimensions, [&](int) { return number(0); });
}

Scalar IrBuilder::column(Op whose, ColumnId id) { return leaf(whose, id.number(), ir_.model.schema.columns[id].kind); }

Vector IrBuilder::columns(Op whose, ColumnId first) {
  return each_axis(ir_.model.schema.dimensions, [&](int axis) { return column(whose, first + axis); });
}

Scalar IrBuilder::as_index(Scalar whole) {
  if (fits(ir_.graph[whole.ref].kind, ValueKind::index)) return whole;
  // The tags 0 and 1 are those of `require`.
  return term(ir_.graph.declare(Op::copy, 2, ValueKind::index, {whole.ref}));
}

Scalar IrBuilder::draw(Site site, Scalar id, Scalar other, Scalar step) {
  if (has_setup_ && !step.is(0)) step = step + global(global::setup_step, ValueKind::index);
  return term(ir_.graph.add(Op::draw, {id.ref, other.ref, step.ref}, site));
}

std::vector<Scalar> IrBuilder::call(ServiceCall what, const std::vector<ValueKind>& results,
                                    const std::vector<Scalar>& args) {
  std::vector<Ref> refs;
  refs.reserve(args.size());
  for (const Scalar& arg : args) refs.push_back(arg.ref);
  std::vector<Scalar> values;
  for (const Ref result : ir_.graph.call(what.tag(), std::move(refs), results)) values.push_back(term(result));
  return values;
}

JobId IrBuilder::new_job(std::string label, Domain domain, std::optional<PerceptionId> shared) {
  return ir_.jobs.add({std::move(label), domain, shared ? *shared : new_perception()});
}

Output IrBuilder::output(JobId job, const Typed& value, std::optional<Scalar> guard) {
  auto& outputs = ir_.jobs[job].outputs;
  const Output made{value.type, OutputId(outputs.size())};
  for (int axis = 0; axis < value.width(); ++axis)
    outputs.add({value.parts[axis].ref, guard ? guard->ref : ir_.everywhere});
  return made;
}

std::vector<Store> IrBuilder::outputs(JobId job, const ColumnValues& values, Scalar guard) {
  std::vector<Store> stores;
  stores.reserve(values.size());
  for (const auto& [column, value] : values) stores.push_back({column, output(job, value, guard)});
  return stores;
}

void IrBuilder::store(JobId job, const ColumnValues& values) {
  for (const auto& [column, value] : values) ir_.jobs[job].stores[column] = value.ref;
}

Typed IrBuilder::check(JobId job, const Typed& value, const Range& range, const FormulaPtr& formula,
                       std::optional<Scalar> guard) {
  if (value.type == Type::list) {
    check(job, typed(term(ir_.graph.add(Op::whole, {value.scalar().ref}, value.list->size))), range, formula, guard);
    return value;
  }
  for (int axis = 0; axis < value.width(); ++axis) {
    const auto constant = ir_.graph.constant_value(value.parts[axis].ref);
    if (constant && range.holds(*constant)) continue;
    ir_.jobs[job].checks.push_back(
        {{value.parts[axis].ref, guard ? guard->ref : ir_.everywhere}, {range, origin_of(formula)}});
  }
  return value;
}

Typed IrBuilder::check_indices(JobId job, const Typed& value, std::optional<Scalar> guard) {
  const auto has_index = [&](Scalar part) { return part.graph != nullptr && facts(part).has_index; };
  return std::ranges::any_of(value.parts.parts, has_index) ? check(job, value, range::anything, nullptr, guard) : value;
}

Scalar IrBuilder::require(Scalar value, const Range& range, const FormulaPtr& formula) {
  if (facts(value).of_parameters) return check(ir_.model.settings.job, typed(value), range, formula).scalar();
  // A term of its own, so that other uses of the same value are not held to the range. Equal terms are merged,
  // so the tag keeps the range with an upper end apart from the one without.
  value.ref = ir_.graph.add(Op::copy, {value.ref}, range.high == range::endless ? 0 : 1);
  ir_.requirements.emplace(value.ref, Requirement{range, origin_of(formula)});
  return value;
}

}  // namespace covey::detail
