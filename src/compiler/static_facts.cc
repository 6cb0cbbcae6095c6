#include "compiler/static_facts.h"

#include <limits>

namespace covey::detail {

StaticFacts StaticAnalysis::facts_of(Ref ref) const {
  const Term& term = graph_[ref];
  if (term.op == Op::constant) return {graph_.constant_value(ref)};
  // A parameter's global is NaN until it is set during a run.
  if (term.op == Op::global && GlobalId(term.tag) >= global::first_parameter && GlobalId(term.tag) < end_of_parameters_)
    return {.value = std::numeric_limits<double>::quiet_NaN(), .scheduled = scheduled_.contains(GlobalId(term.tag))};
  StaticFacts facts{.of_parameters = term.op != Op::global && graph_.is_uniform(ref),
                    .own_columns = term.op == Op::own ? std::uint64_t{1} << term.tag % 64 : 0,
                    .has_index = term.op == Op::place};
  std::array<double, 3> values{};
  bool computable = facts.of_parameters && operation(term.op).has_kernel() && term.op != Op::draw;
  for (std::size_t index = 0; index < term.args.size(); ++index) {
    const StaticFacts& arg = known_[term.args[index]];
    facts.of_parameters &= arg.of_parameters;
    facts.scheduled |= arg.scheduled;
    facts.own_columns |= arg.own_columns;
    facts.has_index |= arg.has_index;
    computable &= arg.value.has_value();
    if (computable) values[index] = *arg.value;
  }
  if (computable) facts.value = folded(term.op, values);
  return facts;
}

StaticFacts StaticAnalysis::operator[](Ref ref) {
  while (known_.size() <= ref) known_.push_back(facts_of(static_cast<Ref>(known_.size())));
  return known_[ref];
}

}  // namespace covey::detail
