#include "model/demand.h"

#include <algorithm>
#include <unordered_map>

namespace covey::detail {
namespace {

/// Conditions, each with the truth value that it must have; ascending.
using Branches = std::vector<std::pair<Ref, bool>>;
/// A term is used where any one of these is taken.
using Uses = std::vector<Branches>;

void add_use(Uses& uses, const Branches& added) {
  constexpr std::size_t most = 16;
  if (std::ranges::any_of(uses, [&](const Branches& known) { return std::ranges::includes(added, known); })) return;
  std::erase_if(uses, [&](const Branches& known) { return std::ranges::includes(known, added); });
  uses.push_back(added);
  if (uses.size() > most) uses = {{}};
}

Branches within(Branches branches, Ref condition, bool holds) {
  constexpr std::size_t deepest = 32;
  const std::pair branch(condition, holds);
  const auto place = std::ranges::lower_bound(branches, branch);
  if (branches.size() < deepest && (place == branches.end() || *place != branch)) branches.insert(place, branch);
  return branches;
}

Scalar truth_of(Graph& graph, const Uses& uses) {
  Scalar any{&graph, graph.constant(0)};
  for (const Branches& branches : uses) {
    Scalar all = any.with(1);
    for (const auto& [ref, holds] : branches) {
      const Scalar condition{&graph, ref};
      // A NaN may come from the very value that is to be checked.
      all = all * either(apply(Op::is_nan, condition), holds ? differ(condition, 0) : equal(condition, 0));
    }
    any = any + all;
  }
  return any;
}

}  // namespace

std::map<Ref, Scalar> demand_for(Graph& graph, std::span<const Ref> outputs,
                                 const std::function<bool(Ref)>& is_wanted) {
  std::vector<Ref> leading;
  std::unordered_map<Ref, Uses> uses;
  for (const Ref ref : graph.reachable(outputs)) {
    if (!is_wanted(ref) && std::ranges::none_of(graph[ref].args, [&](Ref arg) { return uses.contains(arg); })) continue;
    leading.push_back(ref);
    uses[ref] = {};
  }
  const auto use = [&](Ref ref, const Branches& branches) {
    if (const auto found = uses.find(ref); found != uses.end()) add_use(found->second, branches);
  };
  for (const Ref output : outputs) use(output, {});

  std::map<Ref, Scalar> demand;
  std::ranges::reverse(leading);
  for (const Ref ref : leading) {
    const Term& term = graph[ref];
    const bool chooses = term.op == Op::select && !graph.is_of_pair(term.args[0]);
    for (const Branches& branches : uses[ref]) {
      for (std::size_t index = 0; index < term.args.size(); ++index)
        use(term.args[index], chooses && index > 0 ? within(branches, term.args[0], index == 1) : branches);
    }
    if (is_wanted(ref)) demand[ref] = truth_of(graph, uses[ref]);
  }
  return demand;
}

}  // namespace covey::detail
