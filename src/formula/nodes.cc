#include "formula/nodes.h"

#include <algorithm>

namespace covey::detail {
namespace {

/// Makes a node for each term in each region that computes it, and the moves between them.
class NodeMaker {
 public:
  NodeMaker(const TermList& terms, Regions& regions) : terms_(terms), regions_(regions) {}

  Nodes make() {
    for (const std::uint32_t output : terms_.outputs) nodes_.outputs.push_back(value_in(0, output));
    for (std::size_t next = 0; next < nodes_.all.size(); ++next) connect(next);
    return std::move(nodes_);
  }

 private:
  std::uint32_t node(Op op, std::uint32_t item, std::uint32_t region) {
    const auto [found, added] = known_.try_emplace({op, item, region}, nodes_.all.size());
    if (added) nodes_.all.push_back({op, &terms_.items[item], region});
    return found->second;
  }

  std::uint32_t value_in(std::uint32_t region, std::uint32_t item) {
    const TermList::Item& term = terms_.items[item];
    if (term.uniform) return node(term.op, item, 0);
    return node(regions_.home_of(item, region) == region ? term.op : Op::gather, item, region);
  }

  void connect(std::size_t index) {
    Node made = nodes_.all[index];
    const auto item = static_cast<std::uint32_t>(made.item - terms_.items.data());
    const Regions::Region region = regions_.all()[made.region];
    const std::uint32_t counted = made.op == Op::enter ? region.parent : made.region;
    if (counted != 0) made.rows = node(Op::enter, regions_.all()[counted].condition, counted);
    if (made.op == Op::enter) {
      made.args = {value_in(region.parent, item)};
    } else if (!made.is_term()) {
      made.args = {value_in(made.op == Op::gather ? region.parent : made.region, item),
                   node(Op::enter, region.condition, made.region)};
    }
    for (std::size_t at = 0; made.is_term() && at < made.item->args.size(); ++at) {
      const std::uint32_t arg = made.item->args[at];
      const std::uint32_t branch = made.is_uniform() ? 0 : regions_.region_of_argument(item, at, made.region);
      const bool is_inside = branch != made.region && regions_.home_of(arg, branch) == branch;
      made.args.push_back(is_inside ? node(Op::scatter, arg, branch) : value_in(made.region, arg));
    }
    nodes_.all[index] = std::move(made);
  }

  const TermList& terms_;
  Regions& regions_;
  std::map<std::tuple<Op, std::uint32_t, std::uint32_t>, std::uint32_t> known_;
  Nodes nodes_;
};

/// Takes an argument that nothing else reads into the same node, where a kernel does both.
void fuse(Nodes& nodes) {
  std::vector<int> uses(nodes.all.size());
  for (const std::uint32_t output : nodes.outputs) ++uses[output];
  for (const Node& node : nodes.all) {
    for (const std::uint32_t arg : node.args) ++uses[arg];
  }
  for (const std::uint32_t index : nodes.order) {
    Node& outer = nodes.all[index];
    if (!outer.is_lanes() || outer.args.size() != 2) continue;
    for (const std::size_t side : {1, 0}) {
      const Node& inner = nodes.all[outer.args[side]];
      if (!inner.is_lanes() || uses[outer.args[side]] != 1 || inner.fusion) continue;
      const auto row =
          std::ranges::find(fusions, Fusion{inner.op, outer.op, side == 1 && !operation(outer.op).commutative}) -
          fusions.begin();
      if (row == std::ssize(fusions)) continue;
      outer.fusion = static_cast<std::uint8_t>(row);
      outer.args = {inner.args[0], inner.args[1], outer.args[1 - side]};
      break;
    }
  }
}

/// What must be computed before a node.
std::vector<std::uint32_t> needs_of(const Node& node) {
  std::vector<std::uint32_t> needs = node.args;
  if (node.rows) needs.insert(needs.begin(), *node.rows);
  return needs;
}

std::vector<std::uint32_t> depth_first(const Nodes& nodes) {
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(nodes.all.size());
  // A node, and whether what it needs is done.
  std::vector<std::pair<std::uint32_t, bool>> stack;
  for (auto output = nodes.outputs.rbegin(); output != nodes.outputs.rend(); ++output) stack.emplace_back(*output, false);
  while (!stack.empty()) {
    const auto [index, ready] = stack.back();
    stack.pop_back();
    if (ready) order.push_back(index);
    if (seen[index]) continue;
    seen[index] = true;
    stack.emplace_back(index, true);
    const std::vector<std::uint32_t> needs = needs_of(nodes.all[index]);
    for (auto need = needs.rbegin(); need != needs.rend(); ++need) stack.emplace_back(*need, false);
  }
  return order;
}

/// Sorts part of the order into stages. The odd ones work lane by lane, and start as late as they can; the even ones do
/// the rest, as early as they can. So there are few blocks, and few values pass between them.
void sort_into_stages(const std::vector<Node>& nodes, std::span<std::uint32_t> part) {
  std::unordered_map<std::uint32_t, int> stages;
  int last = 1;
  for (const std::uint32_t index : part) {
    int stage = 0;
    for (const std::uint32_t need : needs_of(nodes[index])) {
      if (const auto found = stages.find(need); found != stages.end()) stage = std::max(stage, found->second);
    }
    stages[index] = nodes[index].is_lanes() ? stage | 1 : stage + stage % 2;
    last = std::max(last, stages[index] | 1);
  }
  for (const std::uint32_t index : part) {
    if (nodes[index].is_lanes()) stages[index] = last;
  }
  for (auto index = part.rbegin(); index != part.rend(); ++index) {
    const int latest = nodes[*index].is_lanes() ? stages[*index] : stages[*index] - 1;
    for (const std::uint32_t arg : nodes[*index].args) {
      const auto found = stages.find(arg);
      if (found != stages.end() && nodes[arg].is_lanes()) found->second = std::min(found->second, latest);
    }
  }
  std::ranges::stable_sort(part, {}, [&](std::uint32_t index) {
    return std::pair(stages[index], nodes[index].is_lanes() ? nodes[index].region : 0);
  });
}

}  // namespace

Nodes nodes_of(const TermList& terms, Regions& regions) {
  // Stages keep more values alive than depth first does, so a long program is sorted part by part.
  constexpr std::size_t longest_part = 512;
  Nodes nodes = NodeMaker(terms, regions).make();
  nodes.order = depth_first(nodes);
  fuse(nodes);
  nodes.order = depth_first(nodes);
  for (std::size_t first = 0; first < nodes.order.size(); first += longest_part)
    sort_into_stages(nodes.all, std::span(nodes.order).subspan(first, std::min(longest_part, nodes.order.size() - first)));
  return nodes;
}

}  // namespace covey::detail
