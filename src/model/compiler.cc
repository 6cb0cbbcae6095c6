#include "model/compiler.h"

#include <fmt/format.h>

#include <algorithm>

namespace covey::detail {
namespace {

std::size_t slot_of_parameter(std::size_t index) { return global::first_free + 3 * index; }

std::set<std::size_t> planned_slots(const Spec& spec) {
  std::set<std::string> names;
  for (const AtSpec& at : spec.schedule) {
    for (const Definition& each : at.set) names.insert(each.name.text);
  }
  std::set<std::size_t> slots;
  for (std::size_t index = 0; index < spec.parameters.size(); ++index) {
    if (names.contains(spec.parameters[index].name.text)) slots.insert(slot_of_parameter(index));
  }
  return slots;
}

}  // namespace

std::string_view described(Type type) {
  constexpr std::array<std::string_view, 4> words = {"a number", "a truth value", "a vector", "an agent"};
  return words[static_cast<int>(type)];
}

Compiler::Compiler(Model& compiled)
    : model(compiled),
      spec(compiled.spec),
      foresight(graph, global::first_free, slot_of_parameter(spec.parameters.size()), planned_slots(spec)) {
  model.dimensions = spec.dimensions();
  model.kept.assign(column::first_variable, false);
  std::fill_n(model.kept.begin(), column::home, true);
  for (std::size_t index = 0; index < spec.parameters.size(); ++index) {
    model.parameter_slots.push_back(slot_of_parameter(index));
  }
  model.globals = slot_of_parameter(spec.parameters.size());
  int states = 1;
  for (const SpeciesSpec& species : spec.species) {
    model.species.push_back({.first_state = states});
    states += static_cast<int>(species.states.size());
  }
  model.settings.job = new_job(-1, new_stage());
}

Vector Compiler::leaves(Op op, std::uint64_t first_tag) {
  return each_axis(model.dimensions, [&](int axis) { return leaf(op, first_tag + axis); });
}

std::vector<Scalar> Compiler::request(Service service, std::size_t index, std::uint32_t results,
                                      const std::vector<Scalar>& args) {
  std::vector<Ref> refs;
  refs.reserve(args.size());
  for (const Scalar& arg : args) refs.push_back(arg.ref);
  const Request request{static_cast<std::uint8_t>(service), results, static_cast<std::uint32_t>(index)};
  const Ref call = graph.add(Op::call, std::move(refs), request.tag());
  std::vector<Scalar> values;
  while (values.size() < results) values.push_back({&graph, graph.add(Op::result, {call}, values.size())});
  return values;
}

int Compiler::new_stage() {
  model.stages.emplace_back();
  return static_cast<int>(model.stages.size() - 1);
}

int Compiler::new_job(int species, int stage) {
  model.jobs.push_back({species, stage});
  drafts.emplace_back();
  return static_cast<int>(model.jobs.size() - 1);
}

Output Compiler::output(int job, const Typed& value) {
  std::vector<Ref>& outputs = drafts[job].outputs;
  const Output place{value.type, static_cast<int>(outputs.size())};
  for (int axis = 0; axis < value.width(); ++axis) outputs.push_back(value.parts[axis].ref);
  return place;
}

void Compiler::check(int job, const Typed& value, const Range& range, const FormulaPtr& formula, Scalar guard) {
  for (int axis = 0; axis < value.width(); ++axis) {
    const auto known = graph.constant_value(value.parts[axis].ref);
    if (known && *known >= range.low && *known <= range.high) continue;
    const int checked = output(job, select(guard, value.parts[axis], std::clamp(1.0, range.low, range.high)));
    model.jobs[job].checks.push_back({checked, range, formula});
  }
}

Scalar Compiler::required(Scalar value, const Range& range, const FormulaPtr& formula) {
  if (foresight[value.ref].of_parameters) {
    check(model.settings.job, typed(value), range, formula, number(1));
    return value;
  }
  // A term of its own, so that other uses of the same value are not held to the range. Equal terms are merged,
  // so the tag keeps the range with an upper end apart from the one without.
  value.ref = graph.add(Op::copy, {value.ref}, range.high == range::endless ? 0 : 1);
  conditions.emplace(value.ref, std::pair(range, formula));
  return value;
}

std::set<std::size_t> Compiler::globals_read_by(std::span<const Ref> roots) const {
  std::set<std::size_t> slots;
  for (const Ref ref : graph.reachable(roots)) {
    if (graph[ref].op == Op::global) slots.insert(graph[ref].tag);
  }
  return slots;
}

std::vector<Store> Compiler::outputs(int job, const std::map<int, Scalar>& columns) {
  std::vector<Store> stores;
  stores.reserve(columns.size());
  for (const auto& [column, value] : columns) stores.push_back({column, output(job, value)});
  return stores;
}

void Compiler::change(Moment& moment, int column, const Typed& value) {
  for (int axis = 0; axis < value.width(); ++axis) moment.changed[column + axis] = value.parts[axis];
  moment.serial = ++serials_;
}

Compiler::Descent::Descent(Compiler& compiler, const Expr& at) : compiler_(compiler) {
  if (compiler.depth_ >= limits::expansion_depth) {
    refuse(at, fmt::format("with names and functions written out, this is nested deeper than the limit of {}",
                           limits::expansion_depth));
  }
  if (++compiler.terms_ > limits::expansion_terms || compiler.graph.size() > limits::expansion_terms / 2) {
    refuse(at, fmt::format("with 'let's and functions written out, the formulas have more terms than the limit of {}",
                           limits::expansion_terms));
  }
  ++compiler.depth_;
}

Compiler::Descent::Descent(Compiler& compiler, const Formula& formula, const Name& name)
    : Descent(compiler, formula.expr) {
  auto& under_way = compiler.under_way_;
  const auto first = std::ranges::find_if(under_way, [&](const auto& entry) { return entry.first == &formula; });
  if (first != under_way.end()) {
    std::string circle;
    for (auto entry = first; entry != under_way.end(); ++entry) circle += entry->second + " -> ";
    refuse(formula.expr,
           fmt::format("'{}' is circular: {}{}. Write one of these without the others.", name.text, circle, name.text));
  }
  under_way.emplace_back(&formula, name.text);
  named_ = true;
}

Compiler::Descent::~Descent() {
  --compiler_.depth_;
  if (named_) compiler_.under_way_.pop_back();
}

}  // namespace covey::detail
