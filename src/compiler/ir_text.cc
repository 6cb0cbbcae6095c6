#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "base/text.h"
#include "compiler/demand.h"
#include "compiler/ir.h"

namespace covey::detail {
namespace {

std::string ref_name(const Ir& ir, Ref ref) {
  const std::string leaf = leaf_name(ir.graph[ref], ir.model.schema);
  return leaf.empty() ? fmt::format("t{}", ref) : leaf;
}

std::string head_of(const Ir& ir, const Term& term) {
  if (term.op == Op::result) return fmt::format("result {} of ", term.tag);
  if (term.op == Op::loop) return fmt::format("{} over passes ", name_of(LoopTag::from(term.tag).fold));
  if (term.op == Op::call) return std::string(name_of(ServiceCall::from(term.tag).service));
  if (term.op != Op::aggregate) return std::string(operation(term.op).name);
  const Aggregate& aggregate = ir.aggregates[AggregateId(term.tag)];
  std::vector<std::string_view> species;
  for (const int each : aggregate.of) species.emplace_back(ir.model.schema.species[each].name);
  return fmt::format("{} over {} ", name_of(aggregate.how), fmt::join(species, " and "));
}

std::string demand_text(const Ir& ir, const Demand& demand) {
  std::vector<std::string> cases;
  for (const Branches& branches : demand) {
    if (branches.empty()) return "";
    std::vector<std::string> conditions;
    for (const auto& [ref, holds] : branches) conditions.push_back((holds ? "" : "not ") + ref_name(ir, ref));
    cases.push_back(fmt::format("{}", fmt::join(conditions, " and ")));
  }
  return fmt::format("  where {}", fmt::join(cases, " or "));
}

std::string job_text(const Ir& ir, const IrJob& job) {
  std::string text = fmt::format("job {}\n", job.label);
  for (const auto& [ref, demand] : demand_for(ir.graph, job.roots(ir.everywhere), [](Ref) { return true; })) {
    const Term& term = ir.graph[ref];
    if (!leaf_name(term, ir.model.schema).empty()) continue;
    std::vector<std::string> args;
    for (const Ref arg : term.args) args.push_back(ref_name(ir, arg));
    const std::string kind =
        term.op == Op::call ? fmt::format("{} columns", term.length) : std::string(name_of(term.kind));
    const auto guard = ir.guard_names.find(ref);
    text +=
        fmt::format("  t{}: {} = {}({}){}{}\n", ref, kind, head_of(ir, term), fmt::join(args, ", "),
                    demand_text(ir, demand), guard != ir.guard_names.end() ? "  # " + printable(guard->second) : "");
  }
  const auto guarded = [&](Guarded value) {
    return ref_name(ir, value.term) + (value.guard == ir.everywhere ? "" : " where " + ref_name(ir, value.guard));
  };
  for (const OutputId id : job.outputs.ids())
    text += fmt::format("  output {} = {}\n", id.number(), guarded(job.outputs[id]));
  for (const auto& [value, requirement] : job.checks) {
    text += fmt::format("  check {}: {} must be {}\n", guarded(value), printable(requirement.origin.key),
                        requirement.range.wanted);
  }
  for (const auto& [column, term] : job.stores)
    text += fmt::format("  store {} = {}\n", ir.model.schema.columns[column].name, ref_name(ir, term));
  return text;
}

}  // namespace

std::string leaf_name(const Term& term, const Schema& schema) {
  switch (term.op) {
    case Op::constant:
      return number_text(std::bit_cast<double>(term.tag));
    case Op::global:
      return schema.global_name(GlobalId(term.tag));
    case Op::own:
      return schema.columns[ColumnId(term.tag)].name;
    case Op::other:
      return "other." + schema.columns[ColumnId(term.tag)].name;
    case Op::counter:
      return fmt::format("pass{}<{}", CounterTag::from(term.tag).level, CounterTag::from(term.tag).passes);
    case Op::offset:
      return std::string("offset.") + "xyz"[term.tag];
    default:
      return std::string(operation(term.op).arity == 0 ? operation(term.op).name : "");
  }
}

std::string to_text(const Ir& ir) {
  std::string text;
  for (const IrJob& job : ir.jobs) text += job_text(ir, job);
  return text;
}

}  // namespace covey::detail
