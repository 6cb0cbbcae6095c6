#include "compiler/demand.h"

#include <algorithm>
#include <unordered_map>

#include "formula/algebra.h"

namespace covey::detail {
namespace {

Branches within(Branches branches, Ref condition, bool holds) {
  constexpr std::size_t deepest = 32;
  const std::pair branch(condition, holds);
  const auto next = std::ranges::lower_bound(branches, branch);
  if (branches.size() < deepest && (next == branches.end() || *next != branch)) branches.insert(next, branch);
  return branches;
}

}  // namespace

void add_case(Demand& demand, const Branches& added) {
  constexpr std::size_t most = 16;
  if (std::ranges::any_of(demand, [&](const Branches& known) { return std::ranges::includes(added, known); })) return;
  std::erase_if(demand, [&](const Branches& known) { return std::ranges::includes(known, added); });
  demand.push_back(added);
  if (demand.size() > most) demand = {{}};
}

std::map<Ref, Demand> demand_for(const Graph& graph, std::span<const Guarded> roots,
                                 const std::function<bool(Ref)>& is_wanted) {
  std::vector<Ref> tops;
  for (const auto& [term, guard] : roots) tops.insert(tops.end(), {term, guard});
  // Only the terms that lead to a wanted one are followed.
  std::vector<Ref> leading;
  std::unordered_map<Ref, Demand> demands;
  for (const Ref ref : graph.reachable(tops)) {
    if (!is_wanted(ref) && std::ranges::none_of(graph[ref].args, [&](Ref arg) { return demands.contains(arg); }))
      continue;
    leading.push_back(ref);
    demands[ref] = {};
  }
  const auto need = [&](Ref ref, const Branches& branches) {
    if (const auto found = demands.find(ref); found != demands.end()) add_case(found->second, branches);
  };
  for (const auto& [term, guard] : roots) {
    need(guard, {});
    need(term, graph.constant_value(guard) == 1 ? Branches{} : Branches{{guard, true}});
  }

  std::map<Ref, Demand> wanted;
  std::ranges::reverse(leading);
  for (const Ref ref : leading) {
    const Term& term = graph[ref];
    const bool chooses = term.op == Op::select && !graph.is_of_pair(term.args[0]) && !graph.is_of_loop(term.args[0]);
    for (const Branches& branches : demands[ref]) {
      for (std::size_t index = 0; index < term.args.size(); ++index)
        need(term.args[index], chooses && index > 0 ? within(branches, term.args[0], index == 1) : branches);
    }
    if (is_wanted(ref)) wanted[ref] = demands[ref];
  }
  return wanted;
}

Ref mask_of(Graph& graph, const Demand& demand, const std::function<bool(Ref)>& is_never_nan) {
  Scalar any{&graph, graph.constant(0)};
  for (const Branches& branches : demand) {
    Scalar all = any.with(1);
    for (const auto& [ref, holds] : branches) {
      const Scalar condition{&graph, ref};
      if (graph[ref].kind == ValueKind::mask && is_never_nan && is_never_nan(ref)) {
        all = holds ? all & condition : and_not(all, condition);
        continue;
      }
      // A NaN may come from the very value that is to be checked.
      all = all & either(apply(Op::is_nan, condition), holds ? differ(condition, 0) : equal(condition, 0));
    }
    any = any | all;
  }
  return any.ref;
}

}  // namespace covey::detail
