#include "engine/neighbour_search.h"

#include <algorithm>

#include "base/invariant.h"
#include "base/overloaded.h"
#include "engine/interpreter.h"
#include "engine/pair_loop.h"

namespace covey::detail {

namespace {

/// Where every target has so few members that all are candidates, lists their ranges once for all groups.
bool find_shared_candidates(const Searchers& searchers, std::span<const Target> targets, bool self, Candidates& found) {
  found.ranges.resize(std::max(found.ranges.size(), targets.size()));
  std::uint32_t used = 0;
  for (const auto& [grid, begin, end] : targets) {
    if (end - begin > Grid::few) return false;
    const bool own = !self && begin <= searchers.first_handle && searchers.first_handle < end;
    if (begin < end) found.ranges[used++] = {begin, end, UINT8_MAX, searchers.wraps(), own};
  }
  found.starts[0] = 0;
  found.starts[1] = used;
  return true;
}

}  // namespace

NeighbourSearch::NeighbourSearch(Simd simd, Interpreter& interpreter, PairLists& lists)
    : simd_(simd), traversal_(traversal_for(simd)), interpreter_(interpreter), lists_(lists) {}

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
  match(
      search.kernel, [](const kernel::Scan&) { invariant(false, "a scan has a service of its own"); },
      [&](const auto& kernel) { run_kernel(query, kernel); });
}

void NeighbourSearch::choose_targets(const Query& query) {
  const Perception& perception = query.perception;
  targets_.clear();
  for (const int species : query.search.of)
    targets_.push_back({&perception.grids[species].grid, perception.first_handle[species].number(),
                        perception.first_handle[species + 1].number()});
}

const Candidates& NeighbourSearch::find_candidates(const Query& query, const Searchers& searchers,
                                                   const Traversal& traversal) {
  const std::optional<JointGridId> joint = query.search.joint_grid;
  if (joint && query.perception.joint_grids[*joint].is_in_use()) {
    query.perception.joint_grids[*joint].find_candidates(searchers, query.search.self, traversal.width, candidates_);
  } else {
    traversal.find_candidates(searchers, targets_, query.search.self, candidates_);
  }
  return candidates_;
}

Machine& NeighbourSearch::bind_pairs(const Query& query, const PairProgram& program) {
  const Searchers& searchers = query.searchers;
  const auto& published = query.perception.published;
  Machine& machine = interpreter_.machine_of(program.routine, query.world);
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
    if (how == Combine::lowest || how == Combine::highest || how == Combine::values) {
      std::fill_n(results[index], padded, neutral_of(how));
    } else {
      std::memset(results[index], 0, padded * sizeof(double));
    }
    if (leaves_list(how)) lists_[list].clear();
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

void NeighbourSearch::run_kernel(const Query& query, const kernel::FusedSums& kernel) {
  if (const auto& tally = query.search.tally; tally && query.perception.tallies[tally->id].is_in_use()) {
    const double* const ids = query.tile.population->read(column::id).from(query.tile.first.number());
    return query.perception.tallies[tally->id].count(query.searchers, ids, query.search.self, query.results[0]);
  }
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
      return traversal_.sum_two(outer, find_candidates(query, outer, traversal_), outer_sums, inner.radius[0],
                                inner_sums);
    traversal_.sum(inner, find_candidates(query, inner, traversal_), inner_sums);
  }
  traversal_.sum(outer, find_candidates(query, outer, traversal_), outer_sums);
}

bool NeighbourSearch::run_generated(const Query& query, const PairProgram& program) {
  const Searchers& searchers = query.searchers;
  const bool self = query.search.self;
  const auto describe = [&] {
    return loop_over_pairs(program, searchers.dimensions,
                           !self && std::ranges::binary_search(query.search.of, query.tile.species));
  };
  // Generating a loop takes as long as it saves for this many agents, if each has few neighbours.
  constexpr double agents_to_repay = 4000, agents_like_a_call = 5;
  const host::MachineCode* const code =
      program.generated.get((static_cast<double>(searchers.count) + agents_like_a_call) / agents_to_repay, describe);
  if (code == nullptr || code->functions.empty()) return false;

  // The loop only reads these.
  const auto column = [](const double* values) { return Operand{const_cast<double*>(values), chunk}; };  // NOLINT
  const auto published = [&](PublishedId id) { return column(query.perception.published[id].data()); };
  std::array<double, pair_memory::size> memory;
  std::fill_n(&memory[pair_memory::first_handle], LaneCode::width, searchers.first_handle);
  const Program& terms = program.routine.program;
  const std::size_t first_result = pair_operand::first_register + terms.registers.size();
  operands_.resize(std::max(operands_.size(), first_result + query.results.size()));
  for (int axis = 0; axis < searchers.dimensions; ++axis) {
    operands_[pair_operand::position + axis] = column(searchers.position[axis]);
    operands_[pair_operand::candidate_position + axis] = column(searchers.candidates[axis]);
    std::fill_n(&memory[pair_memory::period + axis * LaneCode::width], LaneCode::width, searchers.period[axis]);
  }
  operands_[pair_operand::radius] = searchers.radius;
  operands_[pair_operand::candidate_id] = published(published::id);
  for (std::size_t index = 0; index < program.inputs.size(); ++index) {
    Operand& input = operands_[pair_operand::first_register + terms.inputs[index].to];
    if (const auto* from = std::get_if<pair_input::Published>(&program.inputs[index])) input = published(from->column);
    if (const auto* from = std::get_if<pair_input::Argument>(&program.inputs[index])) input = query.args[from->index];
  }
  for (std::size_t index = 0; index < query.results.size(); ++index)
    operands_[first_result + index] = column(query.results[index]);

  const bool shared = !query.search.joint_grid && find_shared_candidates(searchers, targets_, self, candidates_);
  if (!shared) find_candidates(query, searchers, traversal_for(simd_ == Simd::avx512 ? Simd::avx2 : simd_));
  const LaneArguments arguments{operands_.data(),          memory.data(),   searchers.count, candidates_.ranges.data(),
                                candidates_.starts.data(), shared ? 0U : 1U};
  return code->functions[0](&arguments);
}

void NeighbourSearch::run_kernel(const Query& query, const kernel::PairLists& kernel) {
  choose_targets(query);
  if (generates_code(simd_) && !interpreter_.list_memory().is_probing() && run_generated(query, kernel.terms)) return;
  find_candidates(query, query.searchers, traversal_);
  const PairWork work = begin_pairs(query, kernel.terms, query.results);
  for (std::size_t group = 0; group * traversal_.width < query.searchers.count;) {
    group = traversal_.collect(query.searchers, candidates_, group, blocks_per_flush * pair_block / traversal_.width,
                               rows_);
    flush(work);
  }
}

}  // namespace covey::detail
