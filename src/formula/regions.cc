#include "formula/regions.h"

#include <algorithm>

namespace covey::detail {
namespace {

// Costs are in processor cycles for each row, roughly.

/// What finding a region's rows, and moving a few values in and out, must be set against.
constexpr double least_cost_of_region = 7;
constexpr int deepest_region = 8;
/// A term that more branches need is computed once, in the region around them all.
constexpr std::size_t most_homes = 3;

double cost_of_lanes(Op op) {
  if (op == Op::length) return 3;
  return op == Op::divide || op == Op::share || op == Op::sqrt || op == Op::nearest_image ? 1.5 : 0.15;
}

}  // namespace

Regions::Regions(const Graph& graph, const TermList& terms, const ProgramOptions& options)
    : graph_(graph), terms_(terms), options_(options) {
  place_terms();
  allowed_ = costly_branches();
  place_terms();
}

bool Regions::encloses(std::uint32_t outer, std::uint32_t inner) const {
  while (regions_[inner].depth > regions_[outer].depth) inner = regions_[inner].parent;
  return inner == outer;
}

std::uint32_t Regions::region_of_argument(std::uint32_t item, std::size_t argument, std::uint32_t region) {
  const TermList::Item& term = terms_.items[item];
  if (term.op != Op::select || argument == 0 || regions_[region].depth == deepest_region) return region;
  const Branch branch(term.args[0], argument == 1);
  if (graph_[terms_.items[branch.first].ref].kind != ValueKind::mask) return region;
  // The cases of a chain of choices become regions side by side, so that their rows are not packed again and again.
  if (!branch.second && terms_.items[term.args[2]].op == Op::select) return region;
  if (allowed_ && !allowed_->contains(branch)) return region;
  const auto [child, added] = children_.try_emplace({region, branch}, regions_.size());
  if (added) regions_.push_back({region, branch.first, branch.second, regions_[region].depth + 1});
  return child->second;
}

std::uint32_t Regions::home_of(std::uint32_t item, std::uint32_t region) const {
  // A call gives all of its results at once.
  if (terms_.items[item].op == Op::result && !terms_.items[item].input) item = terms_.items[item].args[0];
  return *std::ranges::find_if(homes_[item], [&](std::uint32_t home) { return encloses(home, region); });
}

/// Nothing for an item that must be computed for all rows.
std::optional<double> Regions::cost_of(const TermList::Item& item) const {
  if (item.input || item.uniform) return {};
  switch (operation(item.op).kernel) {
    case Operation::Kernel::lanes:
      return options_.keep_lanes_together ? 0 : cost_of_lanes(item.op);
    case Operation::Kernel::service:
      if (item.op == Op::result) return 0;
      return options_.cost_of_call ? options_.cost_of_call(graph_[item.ref].tag) : std::nullopt;
    case Operation::Kernel::loop:
      return item.needs_all_rows ? std::nullopt : std::optional(200.0);
    case Operation::Kernel::list:
      return item.op == Op::element ? 2 : 50;
    case Operation::Kernel::table:
      return item.op == Op::table ? 2 : 12;
    case Operation::Kernel::trigonometric:
      return 7;
    case Operation::Kernel::lot:
      return 1.5;
    case Operation::Kernel::variate:
      return 200;
    default:
      return 12;
  }
}

void Regions::need(std::uint32_t item, std::uint32_t region) {
  std::vector<std::uint32_t>& homes = homes_[item];
  if (!cost_of(terms_.items[item])) region = 0;
  // Both branches of one choice make up the region around them.
  const auto is_other_branch = [&](std::uint32_t home) {
    return home != region && home != 0 && region != 0 && regions_[home].parent == regions_[region].parent &&
           regions_[home].condition == regions_[region].condition;
  };
  if (std::ranges::any_of(homes, is_other_branch)) region = regions_[region].parent;
  if (std::ranges::any_of(homes, [&](std::uint32_t home) { return encloses(home, region); })) return;
  std::erase_if(homes, [&](std::uint32_t home) { return encloses(region, home); });
  if (homes.size() == most_homes) {
    for (const std::uint32_t home : std::exchange(homes, {})) {
      while (!encloses(region, home)) region = regions_[region].parent;
    }
  }
  homes.push_back(region);
}

void Regions::place_terms() {
  regions_ = {Region{}};
  children_.clear();
  homes_.assign(terms_.items.size(), {});
  for (const std::uint32_t output : terms_.outputs) need(output, 0);
  for (auto item = static_cast<std::uint32_t>(terms_.items.size()); item-- > 0;) {
    const std::vector<std::uint32_t>& args = terms_.items[item].args;
    for (const std::uint32_t home : homes_[item]) {
      for (std::size_t index = 0; index < args.size(); ++index)
        need(args[index], region_of_argument(item, index, home));
    }
  }
}

std::set<Regions::Branch> Regions::costly_branches() const {
  std::vector<double> costs(regions_.size());
  for (std::size_t item = 0; item < homes_.size(); ++item) {
    for (const std::uint32_t home : homes_[item]) costs[home] += cost_of(terms_.items[item]).value_or(0);
  }
  std::set<Branch> costly;
  for (std::size_t region = regions_.size(); region-- > 1;) {
    if (costs[region] >= least_cost_of_region) costly.emplace(regions_[region].condition, regions_[region].holds);
    costs[regions_[region].parent] += costs[region];
  }
  return costly;
}

}  // namespace covey::detail
