#include <algorithm>

#include "engine/engine.h"

// A runner's passes over neighbours.
namespace covey::detail {
namespace {

/// Rows are gathered until they fill this many blocks, so that few blocks are short.
constexpr std::size_t blocks_per_flush = 8;

}  // namespace

Searchers Runner::searchers_of(Operand radius) const {
  const Surroundings& around = engine_.surroundings;
  Searchers searchers{.count = tile_->count,
                      .dimensions = engine_.model.dimensions,
                      .first_handle = static_cast<Handle>(around.first_handle[tile_->species] + tile_->begin),
                      .radius = radius,
                      .period = engine_.space().period()};
  for (int axis = 0; axis < searchers.dimensions; ++axis) {
    searchers.position[axis] = tile_->population.columns[column::position + axis].from(tile_->begin).data;
    searchers.candidates[axis] = around.published[published::position + axis].data();
  }
  return searchers;
}

Machine& Runner::bind_pairs(const Searchers& searchers, const Scan::Pairs& plan, std::span<const Operand> args) {
  const Surroundings& around = engine_.surroundings;
  Machine& machine = machine_of(plan.routine, pair_block);
  PairInputs& inputs = room_.inputs;
  inputs.room.resize(PairInputs::place_of_other(plan.sources.size() + 2) * PairInputs::stride);
  inputs.of_others.clear();
  inputs.own.clear();
  const auto place_in = [](std::vector<const double*>& columns, const double* column) {
    if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    return static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
  };
  inputs.wants_distance = false;
  inputs.wants_handle = std::ranges::count(plan.aggregates, Scan::Reduce::best, &Scan::Aggregate::reduce) > 0;
  if (inputs.wants_handle) place_in(inputs.of_others, around.published[published::id].data());
  for (std::size_t index = 0; index < plan.sources.size(); ++index) {
    const auto [source, which] = plan.sources[index];
    Operand values{nullptr, chunk};
    if (source == Op::offset || source == Op::squared_distance) {
      values.data = inputs.column(source == Op::offset ? which : PairInputs::squared);
    } else if (source == Op::sqrt || source == Op::other_handle) {
      values.data = inputs.column(source == Op::sqrt ? PairInputs::distance : PairInputs::handle);
      (source == Op::sqrt ? inputs.wants_distance : inputs.wants_handle) = true;
    } else if (source == Op::other) {
      values.data =
          inputs.column(PairInputs::place_of_other(place_in(inputs.of_others, around.published[which].data())));
    } else if (args[which].is_uniform()) {
      values = args[which];
    } else {
      values.data = inputs.column(PairInputs::place_of_own(place_in(inputs.own, args[which].data)));
    }
    machine.bind(plan.routine.program.inputs[index], values);
  }
  if (inputs.of_others.empty() && inputs.own.empty()) return machine;
  const auto pad = [](std::vector<const double*>& columns, const double* any) {
    columns.resize(std::max<std::size_t>(round_up(columns.size(), 2), 2), any);
  };
  pad(inputs.of_others, searchers.candidates[0]);
  pad(inputs.own, searchers.position[0]);
  return machine;
}

PairWork Runner::begin_pairs(const Searchers& searchers, const Scan::Pairs& plan, std::span<const Operand> args,
                             std::span<double* const> results) {
  const std::size_t padded = round_up(searchers.count, chunk);
  PairRows& rows = room_.rows;
  const Handle end_handle = engine_.surroundings.first_handle.back();
  if (std::exchange(rows.end_handle, end_handle) > end_handle) std::fill_n(rows.handles.data(), rows.handles.size(), 0);
  room_.records.resize(0);
  for (std::size_t index = 0; index < plan.aggregates.size(); ++index) {
    const auto [how, list] = plan.aggregates[index];
    if (how == Scan::Reduce::lowest || how == Scan::Reduce::highest) {
      std::fill_n(results[index], padded, how == Scan::Reduce::lowest ? infinity : -infinity);
    } else {
      std::memset(results[index], 0, padded * sizeof(double));
    }
    if (how == Scan::Reduce::list) lists[list].clear();
    if (how != Scan::Reduce::best) continue;
    const std::size_t first = room_.records.size();
    room_.records.resize(first + 2 * tile_size);
    std::fill_n(&room_.records[first], 2 * tile_size, -infinity);
  }
  return {searchers, plan, bind_pairs(searchers, plan, args), *this, room_.inputs, results, room_.records.data(),
          lists};
}

void Runner::flush(const PairWork& work) {
  PairRows& rows = room_.rows;
  if (rows.used > 0) reduce_pairs(engine_.simd, work, rows);
  rows.used = 0;
  rows.groups.clear();
}

/// `neighbours(first, count)` gives a list of handles for each agent of a group.
template <class Neighbours>
void Runner::reduce_lists(const PairWork& work, const Neighbours& neighbours) {
  PairRows& rows = room_.rows;
  const std::size_t width = engine_.traversal.width;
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
std::span<const Tree::Indexes> Runner::find_nearest(const Scan& scan, const Searchers& searchers, std::size_t first,
                                                    std::size_t count, const Most& most) {
  const Tree& tree = engine_.surroundings.trees[scan.tree];
  std::array<Tree::Search, Tree::most_together> searches;
  for (std::size_t agent = first; agent < first + count; ++agent) {
    const std::size_t slot = tile_->begin + agent;
    const double wanted = most(agent) >= 1 ? std::min(most(agent), static_cast<double>(tree.points().size())) : 0;
    searches[agent - first] = {tile_->population.vector(column::position, slot), static_cast<std::size_t>(wanted),
                               searchers.radius[agent],
                               scan.self ? -infinity : tile_->population.columns[column::id][slot]};
  }
  tree.nearest({searches.data(), count}, searchers.dimensions, engine_.simd, room_.nearest);
  return {room_.nearest.data(), count};
}

// With a filter, an agent tests its k nearest, and then four times as many until k have passed or none are left.
void Runner::scan_nearest(const Scan& scan, const Searchers& searchers, std::span<const Operand> args,
                          std::span<double* const> results) {
  const Operand k = args[1];
  if (!scan.filter) {
    return reduce_lists(begin_pairs(searchers, scan.terms, args, results), [&](std::size_t first, std::size_t count) {
      return find_nearest(scan, searchers, first, count, [&](std::size_t agent) { return k[agent]; });
    });
  }
  std::vector<Tree::Indexes>& chosen = room_.chosen;
  chosen.resize(tile_size);
  std::array<bool, tile_size> settled{};
  std::array<bool, tile_size> exhausted{};
  std::array<bool, tile_size> faulty{};
  std::array<double, tile_size> passed{};
  double* const counts = passed.data();
  for (double factor = 1; std::count(settled.begin(), settled.begin() + searchers.count, false) > 0; factor *= 4) {
    reduce_lists(begin_pairs(searchers, *scan.filter, args, {&counts, 1}), [&](std::size_t first, std::size_t count) {
      const auto most = [&](std::size_t agent) { return settled[agent] ? 0 : k[agent] * factor; };
      const std::span found = find_nearest(scan, searchers, first, count, most);
      for (std::size_t agent = first; agent < first + count; ++agent) {
        if (!settled[agent]) chosen[agent].clear();
        exhausted[agent] = !(static_cast<double>(found[agent - first].size()) >= most(agent));
      }
      return found;
    });
    for (const Pair& pair : lists[scan.filter->aggregates[0].list]) {
      if (static_cast<double>(chosen[pair.agent].size()) < k[pair.agent]) chosen[pair.agent].push_back(pair.other);
    }
    for (std::size_t agent = 0; agent < searchers.count; ++agent) {
      faulty[agent] |= std::isnan(passed[agent]);
      settled[agent] |= exhausted[agent] || !(passed[agent] < k[agent]);
    }
  }
  reduce_lists(begin_pairs(searchers, scan.terms, args, results),
               [&](std::size_t first, std::size_t count) { return std::span(chosen).subspan(first, count); });
  for (std::size_t agent = 0; agent < searchers.count; ++agent) {
    for (double* const result : faulty[agent] ? results : results.first(0))
      result[agent] = std::numeric_limits<double>::quiet_NaN();
  }
}

void Runner::scan_sums(const Scan& scan, Searchers searchers, Operand second_radius, std::span<double* const> results) {
  const Traversal& traversal = engine_.traversal;
  const auto columns_of = [&](const Scan::Sums& sums) {
    const auto result = [&](int place) { return place >= 0 ? results[place] : nullptr; };
    SumColumns out{result(sums.count), {result(sums.offset[0]), result(sums.offset[1]), result(sums.offset[2])}};
    for (const auto& [place, column] : sums.columns) {
      out.from[out.columns] = engine_.surroundings.published[column].data();
      out.to[out.columns++] = results[place];
    }
    return out;
  };
  SumColumns out = columns_of(scan.sums.front());
  if (scan.sums.size() == 2) {
    SumColumns inner = columns_of(scan.sums.back());
    if (second_radius[0] > searchers.radius[0]) {
      std::swap(out, inner);
      std::swap(searchers.radius, second_radius);
    }
    // Riding along costs a little for every candidate; a pass of its own costs a route.
    const auto is_short = [&](const Target& target) { return searchers.radius[0] <= 1.5 * target.grid->row_height(); };
    if (inner.columns == 0 && second_radius[0] >= 0 && std::ranges::all_of(room_.targets, is_short)) {
      traversal.plan(searchers, room_.targets, scan.self, room_.route);
      return traversal.sum_two(searchers, room_.route, out, second_radius[0], inner);
    }
    const Searchers nearer = searchers_of(second_radius);
    traversal.plan(nearer, room_.targets, scan.self, room_.route);
    traversal.sum(nearer, room_.route, inner);
  }
  traversal.plan(searchers, room_.targets, scan.self, room_.route);
  traversal.sum(searchers, room_.route, out);
}

void Runner::scan(const Scan& scan, std::span<const Operand> args, std::span<double* const> results) {
  const Surroundings& around = engine_.surroundings;
  const Traversal& traversal = engine_.traversal;
  const Searchers searchers = searchers_of(args[0]);
  if (scan.tree >= 0) return scan_nearest(scan, searchers, args, results);

  room_.targets.clear();
  for (const int species : scan.of) {
    room_.targets.push_back(
        {&around.indexes[species].grid, around.first_handle[species], around.first_handle[species + 1]});
  }
  if (!scan.sums.empty()) return scan_sums(scan, searchers, args[1], results);
  traversal.plan(searchers, room_.targets, scan.self, room_.route);
  const PairWork work = begin_pairs(searchers, scan.terms, args, results);
  for (std::size_t group = 0; group * traversal.width < searchers.count;) {
    group =
        traversal.collect(searchers, room_.route, group, blocks_per_flush * pair_block / traversal.width, room_.rows);
    flush(work);
  }
}

// Pairs that stand side by side belong to consecutive agents, each of which then scans with the values of its pair.
void Runner::scan_for_pairs(const Scan& scan, std::span<const Operand> args, std::span<double* const> results,
                            std::size_t count) {
  if (!inner_) inner_ = std::make_unique<Runner>(engine_);
  const Operand handles = args.back();
  const auto first_handle = static_cast<double>(searchers_of({}).first_handle);
  std::vector<Operand> own(args.size());
  // A scan writes past its last agent.
  Buffer<double> room(results.size() * chunk);
  std::vector<double*> found;
  while (found.size() < results.size()) found.push_back(&room[found.size() * chunk]);
  for (std::size_t at = 0; at < count;) {
    const double first = handles[at] - first_handle;
    const auto follows = [&](std::size_t next) {
      const double agent = first + static_cast<double>(next);
      return at + next < count && handles[at + next] - first_handle == agent &&
             agent < static_cast<double>(tile_->count);
    };
    std::size_t agents = 0;
    while (first >= 0 && agents < chunk && follows(agents)) ++agents;
    // A lane past the tile's last agent holds no pair.
    if (agents == 0) {
      for (double* const result : results) result[at] = 0;
      ++at;
      continue;
    }
    for (std::size_t index = 0; index < args.size(); ++index)
      own[index] = {const_cast<double*>(args[index].from(at)), args[index].step};
    const Tile part{*inner_, tile_->species, tile_->population, tile_->begin + static_cast<std::size_t>(first), agents};
    inner_->tile_ = &part;
    inner_->scan(scan, own, found);
    inner_->tile_ = nullptr;
    for (std::size_t index = 0; index < results.size(); ++index) std::copy_n(found[index], agents, results[index] + at);
    at += agents;
  }
}

}  // namespace covey::detail
