#include "compiler/nan_analysis.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "plan/services.h"

namespace covey::detail {

bool NanAnalysis::is_number(Ref ref) {
  while (known_.size() <= ref) known_.push_back(follows_for(ir_.graph[known_.size()]));
  return known_[ref];
}

bool NanAnalysis::follows_for(const Term& term) const {
  const Graph& graph = ir_.graph;
  const bool of_numbers = std::ranges::all_of(term.args, [&](Ref arg) { return known_[arg]; });
  switch (term.op) {
    case Op::constant:
      return !std::isnan(std::bit_cast<double>(term.tag));
    case Op::own:
    case Op::other:
      return of_living_;
    case Op::offset:
    case Op::squared_distance:
    case Op::other_handle:
    case Op::is_nan:
    case Op::within:
    case Op::draw:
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
    case Op::sqrt:
      return graph[term.args[0]].op == Op::squared_distance;
    case Op::select: {
      const Term& test = graph[term.args[0]];
      return of_numbers || (test.op == Op::is_nan && test.args[0] == term.args[2] && known_[term.args[1]]);
    }
    case Op::aggregate:
      // Infinities of both signs add up to NaN.
      return of_numbers && (ir_.aggregates[AggregateId(term.tag)].how != Combine::sum ||
                            graph[term.args[Aggregate::term]].kind == ValueKind::mask);
    case Op::call: {
      const Service service = ServiceCall::from(term.tag).service;
      return service == Service::claim || service == Service::in_sight ||
             (service == Service::lookup && of_numbers);
    }
    default:
      return false;
  }
}

}  // namespace covey::detail
