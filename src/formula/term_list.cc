#include "formula/term_list.h"

#include <unordered_set>

namespace covey::detail {

// The counters of the loops inside have the higher bits.
bool is_hoisted(const Graph& graph, Ref counter, Ref ref) {
  return graph[ref].depends < graph[counter].depends && graph[ref].op != Op::constant;
}

// Depth first, so that few values are alive at a time; by a loop, as a long sum is a deep graph.
TermList::TermList(const Graph& graph, std::span<const Ref> wanted, const ProgramOptions& options) {
  std::unordered_map<Ref, std::uint32_t> listed;
  std::vector<Item> stack;
  const auto resolved = [&](Ref ref) {
    for (auto found = options.replaced.find(ref); found != options.replaced.end(); found = options.replaced.find(ref))
      ref = found->second;
    return ref;
  };
  std::unordered_map<Ref, std::vector<Ref>> hoisted;
  const auto look_into_loop = [&](Item& loop) {
    const std::vector<Ref>& args = graph[loop.ref].args;
    std::unordered_set<Ref> seen;
    std::vector<Ref>& found = hoisted[loop.ref];
    for (std::vector<Ref> left(args.rbegin(), args.rend()); !left.empty();) {
      const Ref ref = resolved(left.back());
      left.pop_back();
      if (!seen.insert(ref).second) continue;
      if (is_hoisted(graph, args[0], ref)) {
        found.push_back(ref);
        continue;
      }
      const Term& term = graph[ref];
      loop.needs_all_rows |= term.op == Op::call && !(options.cost_of_call && options.cost_of_call(term.tag));
      left.insert(left.end(), term.args.rbegin(), term.args.rend());
    }
  };
  const auto visit = [&](Ref written) {
    const Ref ref = resolved(written);
    const Op op = options.is_given && options.is_given(ref) ? Op::global : graph[ref].op;
    const bool input = operation(op).kernel == Operation::Kernel::input || (options.is_input && options.is_input(ref));
    const bool is_number = options.is_number && options.is_number(written);
    stack.push_back({ref, op, {}, input, !input && graph.is_uniform(ref), is_number});
    if (op == Op::loop && !input) look_into_loop(stack.back());
  };
  for (const Ref output : wanted) {
    if (!listed.contains(resolved(output))) visit(output);
    while (!stack.empty()) {
      Item& item = stack.back();
      const std::vector<Ref>& args = item.op == Op::loop ? hoisted[item.ref] : graph[item.ref].args;
      if (item.input || item.op == Op::global || item.args.size() == args.size()) {
        listed[item.ref] = items.size();
        items.push_back(std::move(item));
        stack.pop_back();
      } else if (const auto found = listed.find(resolved(args[item.args.size()])); found != listed.end()) {
        item.args.push_back(found->second);
      } else {
        visit(args[item.args.size()]);
      }
    }
    outputs.push_back(listed.at(resolved(output)));
  }
}

}  // namespace covey::detail
