#include "compiler/nan_analysis.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "plan/services.h"

namespace covey::detail {

NanAnalysis::NanAnalysis(const Ir& ir, bool of_living, std::span<const IrJob::Check> checked)
    : ir_(ir), of_living_(of_living) {
  for (const IrJob::Check& check : checked) {
    if (!check.requirement.range.allows_nan) checked_.emplace(check.value.term, check.value.guard);
  }
}

// By a loop, as a long sum is a deep graph.
bool NanAnalysis::is_number(Ref ref) {
  for (std::vector<Ref> stack{ref}; !stack.empty();) {
    const Ref next = stack.back();
    const Term& term = ir_.graph[next];
    const auto open = std::ranges::find_if(term.args, [&](Ref arg) { return !known_.contains(arg); });
    if (open != term.args.end()) {
      stack.push_back(*open);
      continue;
    }
    known_.emplace(next, checked_.contains({next, ir_.everywhere}) || follows_for(term));
    stack.pop_back();
  }
  return known_.at(ref);
}

bool NanAnalysis::follows_for(const Term& term) const {
  const Graph& graph = ir_.graph;
  const bool of_numbers = std::ranges::all_of(term.args, [&](Ref arg) { return known_.at(arg); });
  switch (term.op) {
    case Op::constant:
      return !std::isnan(std::bit_cast<double>(term.tag));
    case Op::own:
    case Op::other:
      return of_living_;
    case Op::counter:
    case Op::offset:
    case Op::squared_distance:
    case Op::other_handle:
    case Op::is_nan:
    case Op::within:
    case Op::lot:
    case Op::draw:
    case Op::draw_by_table:
      return true;
    case Op::enclosing:
    case Op::copy:
    case Op::negate:
    case Op::absolute:
    case Op::floor:
    case Op::ceil:
    case Op::minimum:
    case Op::maximum:
    case Op::less:
    case Op::less_equal:
    case Op::equal:
    case Op::not_equal:
    case Op::mask_and:
    case Op::mask_or:
    case Op::mask_and_not:
      return of_numbers;
    case Op::result:
      // Of what is heard, only the value comes from outside the engine.
      return of_numbers || (ServiceCall::from(graph[term.args[0]].tag).service == Service::hear && term.tag < 2);
    case Op::table:
      return std::ranges::none_of(graph.table(term.tag),
                                  [](std::uint64_t bits) { return std::isnan(std::bit_cast<double>(bits)); });
    case Op::sqrt:
      return graph[term.args[0]].op == Op::squared_distance;
    case Op::select: {
      const Ref test = term.args[0];
      const bool stands_in_for_nan = graph[test].op == Op::is_nan && graph[test].args[0] == term.args[2];
      return known_.at(test) && (known_.at(term.args[1]) || checked_.contains({term.args[1], test})) &&
             (known_.at(term.args[2]) || stands_in_for_nan);
    }
    case Op::aggregate:
      // Infinities of both signs add up to NaN.
      return of_numbers && (ir_.aggregates[AggregateId(term.tag)].how != Combine::sum ||
                            graph[term.args[Aggregate::term]].kind == ValueKind::mask);
    case Op::call: {
      const Service service = ServiceCall::from(term.tag).service;
      return service == Service::claim || service == Service::in_sight || service == Service::linked ||
             (service == Service::lookup && of_numbers);
    }
    default:
      return false;
  }
}

}  // namespace covey::detail
