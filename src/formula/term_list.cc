#include "formula/term_list.h"

namespace covey::detail {

// Depth first, so that few values are alive at a time; by a loop, as a long sum is a deep graph.
TermList::TermList(const Graph& graph, std::span<const Ref> wanted, const ProgramOptions& options) {
  std::unordered_map<Ref, std::uint32_t> listed;
  std::vector<Item> stack;
  const auto resolved = [&](Ref ref) {
    for (auto found = options.replaced.find(ref); found != options.replaced.end(); found = options.replaced.find(ref))
      ref = found->second;
    return ref;
  };
  const auto visit = [&](Ref written) {
    const Ref ref = resolved(written);
    const Op op = graph[ref].op;
    const bool input = operation(op).kernel == Operation::Kernel::input || (options.is_input && options.is_input(ref));
    const bool is_number = options.is_number && options.is_number(written);
    stack.push_back({ref, op, {}, input, !input && graph.is_uniform(ref), is_number});
  };
  for (const Ref output : wanted) {
    if (!listed.contains(resolved(output))) visit(output);
    while (!stack.empty()) {
      Item& item = stack.back();
      const std::vector<Ref>& args = graph[item.ref].args;
      if (item.input || item.args.size() == args.size()) {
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
