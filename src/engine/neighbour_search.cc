#include "engine/neighbour_search.h"

#include <algorithm>

#include "base/overloaded.h"
#include "engine/interpreter.h"

namespace covey::detail {
namespace {

/// Rows are gathered until they fill this many blocks, so that few blocks are short.
constexpr std::size_t blocks_per_flush = 8;

}  // namespace

NeighbourSearch::NeighbourSearch(const Plan& plan, Simd simd, Interpreter& interpreter)
    : simd_(simd), traversal_(traversal_for(simd)), interpreter_(interpreter), lists_(plan.list_count) {}

void NeighbourSearch::run(const Search& search, const Sources& sources, const Tile& tile, Args args, Columns results) {
  const Perception& perception = *sources.perception;
  Query query{search,
              sources.world,
              perception,
              tile,
              args,
              results,
              {.count = tile.count,
               .dimensions = tile.population->dimensions(),
               .first_handle = perception.handle_of(tile.species, tile.first).number(),
               .radius = args[0],
               .period = sources.world.space().period()}};
  for (int axis = 0; axis < query.searchers.dimensions; ++axis) {
    query.searchers.position[axis] = tile.population->read(column::position + axis).from(tile.first.number());
    query.searchers.candidates[axis] = perception.published[published::position + axis].data();
  }
  std::visit([&](const auto& kernel) { run_kernel(query, kernel); }, search.kernel);
}

void NeighbourSearch::choose_targets(const Query& query) {
  const Perception& perception = query.perception;
  targets_.clear();
  for (const int species : query.search.of)
    targets_.push_back({&perception.grids[species].grid, perception.first_handle[species].number(),
                        perception.first_handle[species + 1].number()});
}

Machine& NeighbourSearch::bind_pairs(const Query& query, const PairProgram& program) {
  const Searchers& searchers = query.searchers;
  const auto& published = query.perception.published;
  Machine& machine = interpreter_.machine_of(program.routine, pair_block, query.world);
  PairInputs& inputs = inputs_;
  inputs.room.resize(PairInputs::column_of_other(program.inputs.size() + 2) * PairInputs::stride);
  inputs.of_others.clear();
  inputs.own.clear();
  const auto index_in = [](std::vector<const double*>& columns, const double* column) {
    if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    return static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
  };
  inputs.wants_distance = false;
  inputs.wants_handle = std::ranges::count(program.aggregates, Combine::best, &PairProgram::Aggregate::how) > 0;
  if (inputs.wants_handle) index_in(inputs.of_others, published[published::id].data());
  const auto column = [&](std::size_t index) { return Operand{inputs.column(index), chunk}; };
  for (std::size_t index = 0; index < program.inputs.size(); ++index) {
    const Operand values = match(
        program.inputs[index], [&](pair_input::Offset offset) { return column(offset.axis); },
        [&](pair_input::SquaredDistance) { return column(PairInputs::squared); },
        [&](pair_input::Distance) {
          inputs.wants_distance = true;
          return column(PairInputs::distance);
        },
        [&](pair_input::OtherHandle) {
          inputs.wants_handle = true;
          return column(PairInputs::handle);
        },
        [&](pair_input::Published from) {
          return column(PairInputs::column_of_other(index_in(inputs.of_others, published[from.column].data())));
        },
        [&](pair_input::Argument from) {
          const Operand own = query.args[from.index];
          return own.is_uniform() ? own : column(PairInputs::column_of_own(index_in(inputs.own, own.data)));
        });
    machine.bind(program.routine.program.inputs[index], values);
  }
  if (inputs.of_others.empty() && inputs.own.empty()) return machine;
  const auto pad = [](std::vector<const double*>& columns, const double* any) {
    columns.resize(std::max<std::size_t>(round_up(columns.size(), 2), 2), any);
  };
  pad(inputs.of_others, searchers.candidates[0]);
  pad(inputs.own, searchers.position[0]);
  return machine;
}

PairWork NeighbourSearch::begin_pairs(const Query& query, const PairProgram& program, Columns results) {
  const std::size_t padded = round_up(query.searchers.count, chunk);
  PairRows& rows = rows_;
  const RawHandle end_handle = query.perception.first_handle.back().number();
  if (std::exchange(rows.end_handle, end_handle) > end_handle) std::fill_n(rows.handles.data(), rows.handles.size(), 0);
  records_.resize(0);
  for (std::size_t index = 0; index < program.aggregates.size(); ++index) {
    const auto [how, list] = program.aggregates[index];
    if (how == Combine::lowest || how == Combine::highest) {
      std::fill_n(results[index], padded, how == Combine::lowest ? infinity : -infinity);
    } else {
      std::memset(results[index], 0, padded * sizeof(double));
    }
    if (how == Combine::list) lists_[list].clear();
    if (how != Combine::best) continue;
    const std::size_t first = records_.size();
    records_.resize(first + 2 * tile_size);
    std::fill_n(&records_[first], 2 * tile_size, -infinity);
  }
  return {query.searchers, program, bind_pairs(query, program), interpreter_, inputs_, results,
          records_.data(), lists_};
}

void NeighbourSearch::flush(const PairWork& work) {
  PairRows& rows = rows_;
  if (rows.used > 0) reduce_pairs(simd_, work, rows);
  rows.used = 0;
  rows.groups.clear();
}

/// `neighbours(first, count)` gives a list of handles for each agent of a group.
template <class Neighbours>
void NeighbourSearch::reduce_lists(const PairWork& work, const Neighbours& neighbours) {
  PairRows& rows = rows_;
  const std::size_t width = traversal_.width;
  for (std::size_t first = 0; first < work.searchers.count; first += width) {
    const std::span<const Tree::Indexes> found = neighbours(first, std::min(width, work.searchers.count - first));
    std::size_t longest = 0;
    for (const Tree::Indexes& each : found) longest = std::max(longest, each.size());
    rows.reserve(rows.used + longest, width);
    std::fill_n(&rows.counts[first], width, 0);
    for (std::size_t lane = 0; lane < found.size(); ++lane) {
      rows.counts[first + lane] = static_cast<double>(found[lane].size());
      std::ranges::copy(found[lane], rows.lane(lane) + rows.used);
    }
    if (longest == 0) continue;
    rows.groups.push_back({static_cast<std::uint32_t>(first), rows.used,
                           static_cast<std::uint32_t>(rows.used + longest), work.searchers.period.x != 0});
    rows.used += longest;
    if (rows.used * width >= blocks_per_flush * pair_block) flush(work);
  }
  flush(work);
}

/// `most(agent)` says how many each wants.
template <class Most>
std::span<const Tree::Indexes> NeighbourSearch::find_nearest(const Query& query, TreeId id, std::size_t first,
                                                             std::size_t count, const Most& most) {
  const Searchers& searchers = query.searchers;
  const Tree& tree = query.perception.trees[id];
  std::array<Tree::Search, Tree::most_together> searches;
  for (std::size_t agent = first; agent < first + count; ++agent) {
    const double wanted = most(agent) >= 1 ? std::min(most(agent), static_cast<double>(tree.points().size())) : 0;
    searches[agent - first] = {
        query.tile.position(agent), static_cast<std::size_t>(wanted), searchers.radius[agent],
        query.search.self ? -infinity : query.tile.population->at(column::id, query.tile.slot(agent))};
  }
  tree.nearest({searches.data(), count}, searchers.dimensions, simd_, nearest_);
  return {nearest_.data(), count};
}

// With a filter, an agent tests its k nearest, and then four times as many until k have passed or none are left.
void NeighbourSearch::run_kernel(const Query& query, const kernel::Nearest& kernel) {
  const Searchers& searchers = query.searchers;
  const Operand k = query.args[1];
  if (!kernel.filter) {
    return reduce_lists(begin_pairs(query, kernel.terms, query.results), [&](std::size_t first, std::size_t count) {
      return find_nearest(query, kernel.tree, first, count, [&](std::size_t agent) { return k[agent]; });
    });
  }
  std::vector<Tree::Indexes>& chosen = chosen_;
  chosen.resize(tile_size);
  std::array<bool, tile_size> settled{};
  std::array<bool, tile_size> exhausted{};
  std::array<bool, tile_size> faulty{};
  std::array<double, tile_size> passed{};
  double* const counts = passed.data();
  for (double factor = 1; std::count(settled.begin(), settled.begin() + searchers.count, false) > 0; factor *= 4) {
    reduce_lists(begin_pairs(query, *kernel.filter, {&counts, 1}), [&](std::size_t first, std::size_t count) {
      const auto most = [&](std::size_t agent) { return settled[agent] ? 0 : k[agent] * factor; };
      const std::span found = find_nearest(query, kernel.tree, first, count, most);
      for (std::size_t agent = first; agent < first + count; ++agent) {
        if (!settled[agent]) chosen[agent].clear();
        exhausted[agent] = !(static_cast<double>(found[agent - first].size()) >= most(agent));
      }
      return found;
    });
    for (const Pair& pair : lists_[kernel.filter->aggregates[0].list]) {
      if (static_cast<double>(chosen[pair.agent].size()) < k[pair.agent])
        chosen[pair.agent].push_back(pair.other.number());
    }
    for (std::size_t agent = 0; agent < searchers.count; ++agent) {
      faulty[agent] |= std::isnan(passed[agent]);
      settled[agent] |= exhausted[agent] || !(passed[agent] < k[agent]);
    }
  }
  reduce_lists(begin_pairs(query, kernel.terms, query.results),
               [&](std::size_t first, std::size_t count) { return std::span(chosen).subspan(first, count); });
  for (std::size_t agent = 0; agent < searchers.count; ++agent) {
    if (!faulty[agent]) continue;
    for (double* const result : query.results) result[agent] = std::numeric_limits<double>::quiet_NaN();
  }
}

void NeighbourSearch::run_kernel(const Query& query, const kernel::FusedSums& kernel) {
  choose_targets(query);
  const auto columns_of = [&](const kernel::FusedSums::Sums& sums) {
    const auto result = [&](std::optional<std::size_t> index) { return index ? query.results[*index] : nullptr; };
    SumColumns out{result(sums.count), {result(sums.offset[0]), result(sums.offset[1]), result(sums.offset[2])}};
    for (const auto& [index, column] : sums.columns) {
      out.from[out.columns] = query.perception.published[column].data();
      out.to[out.columns++] = query.results[index];
    }
    return out;
  };
  const auto find_candidates = [&](const Searchers& searchers) -> const Candidates& {
    traversal_.find_candidates(searchers, targets_, query.search.self, candidates_);
    return candidates_;
  };
  Searchers outer = query.searchers;
  SumColumns outer_sums = columns_of(kernel.sums);
  if (kernel.second) {
    Searchers inner = outer;
    inner.radius = query.args[1];
    SumColumns inner_sums = columns_of(*kernel.second);
    if (inner.radius[0] > outer.radius[0]) {
      std::swap(outer_sums, inner_sums);
      std::swap(outer.radius, inner.radius);
    }
    // Testing the smaller radius in the same loop costs a little for every candidate of the larger. That beats finding
    // its own candidates only while the larger has few.
    const auto is_short = [&](const Target& target) { return outer.radius[0] <= 1.5 * target.grid->row_height(); };
    if (inner_sums.columns == 0 && inner.radius[0] >= 0 && std::ranges::all_of(targets_, is_short))
      return traversal_.sum_two(outer, find_candidates(outer), outer_sums, inner.radius[0], inner_sums);
    traversal_.sum(inner, find_candidates(inner), inner_sums);
  }
  traversal_.sum(outer, find_candidates(outer), outer_sums);
}

void NeighbourSearch::run_kernel(const Query& query, const kernel::PairLists& kernel) {
  choose_targets(query);
  traversal_.find_candidates(query.searchers, targets_, query.search.self, candidates_);
  const PairWork work = begin_pairs(query, kernel.terms, query.results);
  for (std::size_t group = 0; group * traversal_.width < query.searchers.count;) {
    group = traversal_.collect(query.searchers, candidates_, group, blocks_per_flush * pair_block / traversal_.width,
                               rows_);
    flush(work);
  }
}

}  // namespace covey::detail
