#include "formula/tasks.h"

#include <algorithm>

namespace covey::detail {
namespace {

/// Makes a task for each term in each region that computes it, and the moves between them.
class TaskMaker {
 public:
  TaskMaker(const TermList& terms, Regions& regions) : terms_(terms), regions_(regions) {}

  Tasks make() {
    for (const std::uint32_t output : terms_.outputs) tasks_.outputs.push_back(value_in(0, output));
    for (std::size_t next = 0; next < tasks_.all.size(); ++next) connect(next);
    return std::move(tasks_);
  }

 private:
  std::uint32_t task(Op op, std::uint32_t item, std::uint32_t region) {
    const auto [found, added] = known_.try_emplace({op, item, region}, tasks_.all.size());
    if (added) tasks_.all.push_back({op, &terms_.items[item], region});
    return found->second;
  }

  std::uint32_t value_in(std::uint32_t region, std::uint32_t item) {
    const TermList::Item& term = terms_.items[item];
    if (term.uniform) return task(term.op, item, 0);
    return task(regions_.home_of(item, region) == region ? term.op : Op::gather, item, region);
  }

  void connect(std::size_t index) {
    Task made = tasks_.all[index];
    const auto item = static_cast<std::uint32_t>(made.item - terms_.items.data());
    const Regions::Region region = regions_.all()[made.region];
    const std::uint32_t counted = made.op == Op::enter ? region.parent : made.region;
    if (counted != 0) made.rows = task(Op::enter, regions_.all()[counted].condition, counted);
    if (made.op == Op::enter) {
      made.args = {value_in(region.parent, item)};
    } else if (!made.is_term()) {
      made.args = {value_in(made.op == Op::gather ? region.parent : made.region, item),
                   task(Op::enter, region.condition, made.region)};
    }
    for (std::size_t at = 0; made.is_term() && at < made.item->args.size(); ++at) {
      const std::uint32_t arg = made.item->args[at];
      const std::uint32_t branch = made.is_uniform() ? 0 : regions_.region_of_argument(item, at, made.region);
      const bool is_inside = branch != made.region && regions_.home_of(arg, branch) == branch;
      made.args.push_back(is_inside ? task(Op::scatter, arg, branch) : value_in(made.region, arg));
    }
    tasks_.all[index] = std::move(made);
  }

  const TermList& terms_;
  Regions& regions_;
  std::map<std::tuple<Op, std::uint32_t, std::uint32_t>, std::uint32_t> known_;
  Tasks tasks_;
};

/// Takes an argument that nothing else reads into the same task, where a kernel does both.
void fuse(Tasks& tasks) {
  std::vector<int> uses(tasks.all.size());
  for (const std::uint32_t output : tasks.outputs) ++uses[output];
  for (const Task& task : tasks.all) {
    for (const std::uint32_t arg : task.args) ++uses[arg];
  }
  for (const std::uint32_t index : tasks.order) {
    Task& outer = tasks.all[index];
    if (!outer.is_lanes() || outer.args.size() != 2) continue;
    for (const std::size_t side : {1, 0}) {
      const Task& inner = tasks.all[outer.args[side]];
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

/// What must be computed before a task.
std::vector<std::uint32_t> needs_of(const Task& task) {
  std::vector<std::uint32_t> needs = task.args;
  if (task.rows) needs.insert(needs.begin(), *task.rows);
  return needs;
}

std::vector<std::uint32_t> depth_first(const Tasks& tasks) {
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(tasks.all.size());
  // A task, and whether what it needs is done.
  std::vector<std::pair<std::uint32_t, bool>> stack;
  for (auto output = tasks.outputs.rbegin(); output != tasks.outputs.rend(); ++output)
    stack.emplace_back(*output, false);
  while (!stack.empty()) {
    const auto [index, ready] = stack.back();
    stack.pop_back();
    if (ready) order.push_back(index);
    if (seen[index]) continue;
    seen[index] = true;
    stack.emplace_back(index, true);
    const std::vector<std::uint32_t> needs = needs_of(tasks.all[index]);
    for (auto need = needs.rbegin(); need != needs.rend(); ++need) stack.emplace_back(*need, false);
  }
  return order;
}

/// Sorts part of the order into stages. The odd ones work lane by lane, and start as late as they can; the even ones do
/// the rest, as early as they can. So there are few blocks, and few values pass between them.
void sort_into_stages(const std::vector<Task>& tasks, std::span<std::uint32_t> part) {
  std::unordered_map<std::uint32_t, int> stages;
  int last = 1;
  for (const std::uint32_t index : part) {
    int stage = 0;
    for (const std::uint32_t need : needs_of(tasks[index])) {
      if (const auto found = stages.find(need); found != stages.end()) stage = std::max(stage, found->second);
    }
    stages[index] = tasks[index].is_lanes() ? stage | 1 : stage + stage % 2;
    last = std::max(last, stages[index] | 1);
  }
  for (const std::uint32_t index : part) {
    if (tasks[index].is_lanes()) stages[index] = last;
  }
  for (auto index = part.rbegin(); index != part.rend(); ++index) {
    const int latest = tasks[*index].is_lanes() ? stages[*index] : stages[*index] - 1;
    for (const std::uint32_t arg : tasks[*index].args) {
      const auto found = stages.find(arg);
      if (found != stages.end() && tasks[arg].is_lanes()) found->second = std::min(found->second, latest);
    }
  }
  std::ranges::stable_sort(part, {}, [&](std::uint32_t index) {
    return std::pair(stages[index], tasks[index].is_lanes() ? tasks[index].region : 0);
  });
}

}  // namespace

Tasks tasks_of(const TermList& terms, Regions& regions) {
  // Stages keep more values alive than depth first does, so a long program is sorted part by part.
  constexpr std::size_t longest_part = 512;
  Tasks tasks = TaskMaker(terms, regions).make();
  tasks.order = depth_first(tasks);
  fuse(tasks);
  tasks.order = depth_first(tasks);
  for (std::size_t first = 0; first < tasks.order.size(); first += longest_part)
    sort_into_stages(tasks.all,
                     std::span(tasks.order).subspan(first, std::min(longest_part, tasks.order.size() - first)));
  return tasks;
}

}  // namespace covey::detail
