#include "compiler/filter_terms.h"

#include <map>

#include "formula/term_list.h"
#include "plan/services.h"

namespace covey::detail {
namespace {

bool is_fraction(const Graph& graph, const Term& term) {
  if (term.op != Op::result) return term.op == Op::draw;
  return ServiceCall::from(graph[term.args[0]].tag).service == Service::in_sight;
}

}  // namespace

std::vector<FilterTerm> filter_terms(const Graph& graph, Ref filter, const Program& program) {
  std::map<Ref, std::uint32_t> inputs;
  for (std::uint32_t index = 0; index < program.inputs.size(); ++index) inputs[program.inputs[index].ref] = index;
  const auto is_computed = [&](Ref ref) {
    return !inputs.contains(ref) && operation(graph[ref].op).has_kernel() && !is_fraction(graph, graph[ref]);
  };

  const TermList needed(graph, {&filter, 1}, {.is_input = [&](Ref ref) { return !is_computed(ref); }});

  using Source = FilterTerm::Source;
  std::vector<FilterTerm> terms;
  for (const TermList::Item& item : needed.items) {
    const Ref ref = item.ref;
    const Term& term = graph[ref];
    FilterTerm made{is_fraction(graph, term) ? Source::fraction : Source::unknown, term.kind, term.op};
    if (const auto constant = graph.constant_value(ref)) {
      made.source = Source::constant;
      made.constant = *constant;
    } else if (inputs.contains(ref)) {
      made.source = Source::input;
      made.args[0] = inputs[ref];
    } else if (is_computed(ref)) {
      made.source = Source::operation;
      for (std::size_t index = 0; index < made.args.size(); ++index)
        made.args[index] = item.args[index < item.args.size() ? index : 0];
    }
    terms.push_back(made);
  }
  return terms;
}

}  // namespace covey::detail
