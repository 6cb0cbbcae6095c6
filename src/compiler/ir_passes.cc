#include "compiler/demand.h"
#include "compiler/passes.h"

namespace covey::detail {

Ir drop_idle_stores(Ir ir) {
  for (IrJob& job : ir.jobs) {
    std::erase_if(job.stores, [&](const auto& store) {
      const Term& value = ir.graph[store.second];
      const bool unchanged = value.op == Op::own && ColumnId(value.tag) == store.first;
      return unchanged || !ir.model.schema.columns[store.first].kept;
    });
  }
  return ir;
}

Ir check_requirements(Ir ir) {
  if (ir.requirements.empty()) return ir;
  const auto is_required = [&](Ref ref) { return ir.requirements.contains(ref); };
  for (IrJob& job : ir.jobs) {
    std::vector<IrJob::Check> checks;
    for (const auto& [ref, demand] : demand_for(ir.graph, job.roots(ir.everywhere), is_required))
      checks.push_back({{ref, mask_of(ir.graph, demand)}, ir.requirements.at(ref)});
    // These come first, as the faults that others find may follow from theirs.
    job.checks.insert(job.checks.begin(), checks.begin(), checks.end());
  }
  ir.requirements.clear();
  return ir;
}

}  // namespace covey::detail
