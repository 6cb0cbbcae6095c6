#include "engine/scanner.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

#include "engine/interpreter.h"
#include "engine/read_log.h"

namespace covey::detail {
namespace {

bool reads_changing_values(const Plan& plan, const PairProgram& program) {
  return std::ranges::any_of(program.inputs, [&](const PairInput& input) {
    const auto* const read = std::get_if<pair_input::Published>(&input);
    return read != nullptr && !is_fixed_in_cells(*plan.published[read->column].copy_of);
  });
}

/// The handle of the row's own agent, where the search leaves that out.
std::uint32_t handle_to_skip(const ScanCall& call, std::size_t row) {
  return call.search.self
             ? 0
             : static_cast<std::uint32_t>(static_cast<std::int64_t>(call.args[scan_argument::handle][row]));
}

std::size_t reader_of(const ScanCall& call, std::size_t row) {
  return static_cast<std::size_t>(call.args[scan_argument::row][row]);
}

}  // namespace

void Scanner::begin(std::size_t count) {
  const PairProgram& terms = kernel_->terms;
  const World& world = call_->sources.world;
  lattice_ =
      call_->cells != nullptr ? &world.settings.terrain->lattice() : &call_->sources.perception->residents.lattice();
  terms_ = &interpreter_.machine_of(terms.routine, world);
  measures_ = (kernel_->cuts && !kernel_->nearest) || terms.needs_measuring();
  const bool notes_cells =
      call_->sources.reads != nullptr && (reads_changing_values(call_->plan, terms) ||
                                          (kernel_->filter && reads_changing_values(call_->plan, *kernel_->filter)));
  cell_reads_ = notes_cells ? call_->sources.reads : nullptr;
  records_.resize(std::max(records_.size(), terms.aggregates.size() * tile_size));
  for (std::size_t index = 0; index < terms.aggregates.size(); ++index) {
    const auto [how, list] = terms.aggregates[index];
    fill_chunks(results_[index], count, how == Combine::best ? 0 : neutral_of(how));
    if (how == Combine::best) fill_chunks(&records_[index * tile_size], count, -infinity);
    if (leaves_list(how)) lists_[list].clear();
  }
  spoilt_.clear();
}

LatticeWindow Scanner::window_of(std::size_t row, double reach) const {
  const Vec position = call_->position(row);
  return kernel_->pattern ? LatticeWindow::of_steps(*lattice_, position, reach, *kernel_->pattern)
                          : LatticeWindow::of_radius(*lattice_, position, reach);
}

template <class Flush>
void Scanner::list_cells(std::size_t row, const LatticeWindow& window, PairBatch& batch, const Flush& flush) {
  const std::uint32_t skipped = handle_to_skip(*call_, row);
  std::uint32_t* const handles = batch.handles();
  std::size_t count = batch.count();
  window.for_each_run(*lattice_, [&](std::uint32_t first, std::uint32_t length) {
    if (cell_reads_ != nullptr) cell_reads_->note(reader_of(*call_, row), Layer::cells, first, length);
    for (std::uint32_t handle = first_cell_handle + first, end = handle + length; handle < end; ++handle) {
      handles[count] = handle;
      count += handle != skipped ? 1 : 0;
      if (count < pair_block) continue;
      batch.end_span(row, std::exchange(count, 0));
      flush();
    }
  });
  batch.end_span(row, count);
}

template <class Flush>
void Scanner::list_agents(std::size_t row, const LatticeWindow& window, PairBatch& batch, const Flush& flush) {
  const Perception& perception = *call_->sources.perception;
  const Residents& residents = perception.residents;
  ReadLog* const reads = call_->sources.reads;
  const std::vector<int>& of = call_->search.of;
  const std::uint32_t skipped = handle_to_skip(*call_, row);
  const std::uint32_t lowest = perception.first_handle[of.front()].number();
  const std::uint32_t span = perception.first_handle[of.back() + 1].number() - lowest;
  const bool has_gaps = of.back() - of.front() >= std::ssize(of);
  std::uint32_t* const handles = batch.handles();
  std::size_t count = batch.count();
  // It has no branch on whether a box is empty, which a processor could not foresee.
  const auto offer = [&](std::uint32_t handle) {
    handles[count] = handle;
    bool wanted = static_cast<int>(handle - lowest < span) & static_cast<int>(handle != skipped);
    if (has_gaps) wanted = wanted && std::ranges::binary_search(of, perception.species_of(Handle(handle)));
    count += wanted ? 1 : 0;
    if (count < pair_block) return;
    batch.end_span(row, std::exchange(count, 0));
    flush();
  };
  if (!kernel_->pattern && window.size() > static_cast<std::int64_t>(2 * residents.first_count() + 8)) {
    if (reads != nullptr) reads->note(reader_of(*call_, row), Layer::summary, summary::any_box);
    for (const Handle member : residents.members())
      offer(residents.box_of(member) != Residents::nowhere ? member.number() : 0);
  } else {
    const std::uint32_t *const firsts = residents.firsts(), *const nexts = residents.nexts();
    window.for_each_run(*lattice_, [&](std::uint32_t first, std::uint32_t length) {
      if (reads != nullptr) reads->note(reader_of(*call_, row), Layer::boxes, first, length);
      for (std::uint32_t handle : std::span(firsts + first, length)) {
        offer(handle);
        while ((handle = nexts[handle]) != 0) offer(handle);
      }
    });
  }
  batch.end_span(row, count);
}

/// As `list_agents` for all rows, where each looks only in its own box, among species that follow one another.
void Scanner::list_own_boxes(std::size_t rows) {
  const Perception& perception = *call_->sources.perception;
  std::array<std::uint32_t, tile_size> boxes;
  for (std::size_t row = 0; row < rows; ++row) boxes[row] = lattice_->index_holding(call_->position(row));
  for (std::size_t row = 0; call_->sources.reads != nullptr && row < rows; ++row)
    call_->sources.reads->note(reader_of(*call_, row), Layer::boxes, boxes[row]);
  const std::uint32_t *const firsts = perception.residents.firsts(), *const nexts = perception.residents.nexts();
  const std::uint32_t lowest = perception.first_handle[call_->search.of.front()].number();
  const std::uint32_t span = perception.first_handle[call_->search.of.back() + 1].number() - lowest;
  std::uint32_t* const handles = batch_.handles();
  std::size_t count = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t skipped = handle_to_skip(*call_, row);
    std::uint32_t handle = firsts[boxes[row]];
    for (bool goes_on = true; goes_on; goes_on = (handle = nexts[handle]) != 0) {
      handles[count] = handle;
      count += static_cast<int>(handle - lowest < span) & static_cast<int>(handle != skipped);
      if (count < pair_block) continue;
      batch_.end_span(row, std::exchange(count, 0));
      reduce_batch();
    }
    batch_.end_span(row, count);
  }
}

/// As `list` for all rows, where all at the other ends are there. It has no branch on whether a row looks, or on its
/// number of links, which a processor could not foresee.
void Scanner::list_all_links(const LinkIndex& index, std::size_t rows) {
  const Operand reaches = call_->args[scan_argument::reach], own = call_->args[scan_argument::handle];
  std::array<std::uint32_t, tile_size> looking;
  std::size_t lookers = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    looking[lookers] = row;
    lookers += reaches[row] >= 0 ? 1 : 0;
  }
  std::size_t pairs = batch_.count();
  for (const std::uint32_t row : std::span(looking).first(lookers)) {
    const std::span<const std::uint32_t> others = index.neighbours(own[row]);
    if (others.empty() || others.size() > chunk || pairs + others.size() >= pair_block) {
      batch_.add(row, others, [&] { reduce_batch(); });
      pairs = batch_.count();
      continue;
    }
    std::memcpy(batch_.handles() + pairs, others.data(), chunk * sizeof(std::uint32_t));
    pairs += others.size();
    batch_.end_filled_span(row, pairs);
  }
}

/// Adds the row's candidates to a batch, and calls `flush` whenever that is full, which must clear it.
template <class Flush>
void Scanner::list(std::size_t row, double reach, PairBatch& batch, const Flush& flush) {
  if (call_->cells != nullptr) return list_cells(row, window_of(row, reach), batch, flush);
  if (looks_in_boxes()) list_agents(row, window_of(row, reach), batch, flush);
  if (kernel_->finding.among != Neighbours::near) batch.add(row, finder_.agents(*call_, *kernel_, row), flush);
  if (kernel_->finding.walls) batch.add(row, finder_.walls(*call_, row, reach), flush);
}

// As the other kernels do it: a NaN stays, and of equal terms the lowest id is best.
void Scanner::reduce(std::size_t aggregate, Operand terms) {
  const Combine how = kernel_->terms.aggregates[aggregate].how;
  const std::uint32_t* const handles = batch_.handles();
  const Perception& perception = *call_->sources.perception;
  const auto each_pair = [&](const auto& take) {
    std::uint32_t begin = 0;
    for (const auto [row, end] : batch_.spans()) {
      double result = results_[aggregate][row];
      for (std::uint32_t pair = std::exchange(begin, end); pair < end; ++pair)
        result = take(result, terms[pair], row, pair);
      results_[aggregate][row] = result;
    }
  };
  switch (how) {
    case Combine::sum:
      if (const Program& program = kernel_->terms.routine.program;
          program.gives_mask[aggregate] && program.gives_number[aggregate])
        return batch_.add_counts(terms, results_[aggregate]);
      return each_pair([](double sum, double term, auto, auto) { return sum + term; });
    case Combine::lowest:
      return each_pair([](double low, double term, auto, auto) { return term < low || std::isnan(term) ? term : low; });
    case Combine::highest:
      return each_pair(
          [](double high, double term, auto, auto) { return term > high || std::isnan(term) ? term : high; });
    case Combine::best:
      return each_pair([&](double best, double term, std::uint32_t row, std::uint32_t pair) {
        double& record = records_[aggregate * tile_size + row];
        if (std::isnan(term)) return record = term;
        if (term == record && best > 0 &&
            perception.id_of(Handle(handles[pair])) < perception.id_of(Handle(static_cast<std::int64_t>(best))))
          return static_cast<double>(handles[pair]);
        const double winner = term > record ? handles[pair] : best;
        record = std::max(record, term);
        return winner;
      });
    case Combine::list:
      return each_pair([&, &list = lists_[kernel_->terms.aggregates[aggregate].list]](
                           double count, double term, std::uint32_t row, std::uint32_t pair) {
        if (term > 0) list.push_back({row, Handle(handles[pair]), batch_.squared_distances()[pair]});
        return count + term;
      });
    case Combine::values:
      return each_pair([&, &list = lists_[kernel_->terms.aggregates[aggregate].list]](
                           double high, double term, std::uint32_t row, std::uint32_t pair) {
        if (term > -infinity) list.push_back({row, Handle(handles[pair]), term});
        return term > high || std::isnan(term) ? term : high;
      });
  }
}

void Scanner::reduce_batch() {
  const bool is_cut = kernel_->cuts && !kernel_->nearest;
  if (measures_) batch_.measure(*call_, is_cut ? &call_->args[scan_argument::reach] : nullptr);
  if (batch_.count() > 0) {
    batch_.run(*call_, kernel_->terms, *terms_, interpreter_);
    for (std::size_t index = 0; index < kernel_->terms.aggregates.size(); ++index) reduce(index, terms_->output(index));
  }
  batch_.clear();
}

/// Moves those of `candidates_` that are within the radius and pass the filter to `nearest_`.
void Scanner::keep_candidates(std::size_t row, double radius) {
  const Operand radii{&radius, 0};
  candidates_.measure(*call_, &radii);
  double one = 1;
  Operand passes{&one, 0};
  if (kernel_->filter && candidates_.count() > 0) {
    Machine& filter = interpreter_.machine_of(kernel_->filter->routine, call_->sources.world);
    candidates_.run(*call_, *kernel_->filter, filter, interpreter_);
    passes = filter.output(0);
  }
  for (std::size_t pair = 0; pair < candidates_.count(); ++pair) {
    const std::uint32_t handle = candidates_.handles()[pair];
    if (std::isnan(passes[pair])) spoilt_.push_back(row);
    if (passes[pair] > 0)
      nearest_.push_back(
          {candidates_.squared_distances()[pair], call_->sources.perception->id_of(Handle(handle)), handle});
  }
  candidates_.clear();
}

/// Looks twice as far each time, until enough pass or nobody is left out.
void Scanner::find_nearest(std::size_t row) {
  const double reach = call_->args[scan_argument::reach][row], most = call_->args[scan_argument::k][row];
  nearest_.clear();
  if (!(most > 0)) return;
  const Vec side = lattice_->side;
  for (double tried = std::max({side.x, side.y, lattice_->dimensions == 3 ? side.z : 0});; tried *= 2) {
    const bool is_last = kernel_->pattern || !looks_in_boxes() || tried >= reach ||
                         window_of(row, tried).size() == static_cast<std::int64_t>(lattice_->size());
    const auto keep = [&] { keep_candidates(row, kernel_->pattern ? infinity : is_last ? reach : tried); };
    nearest_.clear();
    list(row, is_last ? reach : tried, candidates_, keep);
    keep();
    if (is_last || static_cast<double>(nearest_.size()) >= most) break;
  }
  const auto kept = static_cast<std::ptrdiff_t>(std::min(most, static_cast<double>(nearest_.size())));
  std::partial_sort(nearest_.begin(), nearest_.begin() + kept, nearest_.end(), [](const Near& a, const Near& b) {
    return std::tie(a.squared_distance, a.id) < std::tie(b.squared_distance, b.id);
  });
  nearest_.resize(kept);
}

void Scanner::run(const ScanCall& call, std::span<double* const> results, std::size_t count) {
  call_ = &call;
  kernel_ = &std::get<kernel::Scan>(call.search.kernel);
  results_ = results;
  begin(count);
  if (const std::optional<double> reach = Lockstep::common_reach(call, *kernel_, count, simd_)) {
    ReadLog* const reads = call.cells != nullptr ? cell_reads_ : call.sources.reads;
    return lockstep_.run(
        {call, *kernel_, *terms_, interpreter_, results, records_.data(), lists_, reads, count, *reach}, simd_);
  }
  const std::vector<int>& of = call.search.of;
  const Operand reaches = call.args[scan_argument::reach];
  const bool stays_in_box = kernel_->pattern && !kernel_->nearest && reaches.is_uniform() && reaches[0] == 0 &&
                            call.cells == nullptr && !of.empty() && of.back() - of.front() < std::ssize(of);
  if (stays_in_box) list_own_boxes(count);
  const bool takes_all_links = is_by_links(kernel_->finding.among) && !kernel_->nearest && !kernel_->in_random_order &&
                               !call.sources.perception->links_of(kernel_->finding).has_gaps();
  if (takes_all_links) list_all_links(call.sources.perception->links_of(kernel_->finding), count);
  for (std::size_t row = 0; row < count && !stays_in_box && !takes_all_links; ++row) {
    const double reach = reaches[row];
    if (!(reach >= 0)) continue;
    if (!kernel_->nearest) {
      list(row, reach, batch_, [&] { reduce_batch(); });
      continue;
    }
    find_nearest(row);
    for (std::span<const Near> left = nearest_; !left.empty();) {
      const std::size_t before = batch_.count(), more = std::min(left.size(), pair_block - before);
      for (std::size_t each = 0; each < more; ++each) batch_.handles()[before + each] = left[each].handle;
      batch_.end_span(row, before + more);
      left = left.subspan(more);
      if (batch_.count() == pair_block) reduce_batch();
    }
  }
  reduce_batch();
  for (const std::size_t row : spoilt_) {
    for (std::size_t index = 0; index < kernel_->terms.aggregates.size(); ++index)
      results[index][row] = std::numeric_limits<double>::quiet_NaN();
  }
  call_ = nullptr;
}

}  // namespace covey::detail
