// clang-format off
#include "base/simd_targets.h"
#include "engine/lockstep.h"

#include <numeric>

#include "base/overloaded.h"
#include "engine/cell_services.h"
#include "engine/read_log.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/lockstep.cc"
#include <hwy/foreach_target.h>
#include "base/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {
namespace {

constexpr hn::Rebind<std::int32_t, decltype(doubles)> integers;
/// Twice as many as `integers`, on most processors.
constexpr hn::ScalableTag<std::int32_t> packed;
using Packed = hn::Vec<decltype(packed)>;

class Walk {
 public:
  Walk(const Lockstep::Work& work, Lockstep::Room& room, Simd simd)
      : work_(work), room_(room), simd_(simd), slices_in_block_(pair_block / rows_) {}

  void run() {
    const LatticeWindow window = LatticeWindow::of_any_place(lattice_, work_.reach, *work_.kernel.pattern);
    if (!is_stencil_) find_places();
    if (work_.reads != nullptr) note_window(window.steps);
    bind_arguments(std::min(slices_in_block_, static_cast<std::size_t>(window.size())));
    for (std::int64_t z = window.low[2]; z <= window.high[2]; ++z) {
      for (std::int64_t y = window.low[1]; y <= window.high[1]; ++y) {
        const std::int64_t most = window.half_width(y, z);
        if (most >= 0 && !is_stencil_) find_lines(y, z);
        for (std::int64_t x = std::max(window.low[0], -most); x <= std::min(window.high[0], most); ++x) {
          if (is_stencil_ && !call_.search.self && (x | y | z) == 0) continue;
          is_stencil_ ? add_shifted_cells({x, y, z}) : add_slice(x);
          if (++slices_ == slices_in_block_) run_block();
        }
      }
    }
    if (slices_ > 0) run_block();
    for (const auto [how, list] : program_.aggregates) {
      if (how == Combine::list && window.size() > 1) sort_by_row(work_.lists[list]);
    }
  }

 private:
  /// The rows are consecutive cells that look at cells, so each slice is a few stretches of the grid. Rows that are
  /// excused get a result too, which nothing reads.
  bool is_stencil() const {
    const Operand own = call_.args[scan_argument::handle];
    if (call_.cells == nullptr || work_.reads != nullptr || own.is_uniform() || own[0] < first_cell_handle ||
        std::ranges::count(program_.aggregates, Combine::list, &PairProgram::Aggregate::how) > 0)
      return false;
    Mask follows = hn::FirstN(doubles, width);
    for (std::size_t row = 0; row + 1 < rows_; row += width) {
      const std::size_t first = std::min(row, rows_ - 1 - width);
      follows = hn::And(follows, load(own.data + first + 1) == load(own.data + first) + all(1));
    }
    return hn::AllTrue(doubles, follows);
  }

  /// As `Lattice::place_holding`.
  void find_places() {
    for (int axis = 0; axis < lattice_.dimensions; ++axis) {
      const Operand coordinates = call_.args[scan_argument::position + axis];
      const V count = all(static_cast<double>(lattice_.counts[axis]));
      const V beyond = lattice_.wraps[axis] ? all(0) : count - all(1);
      for (std::size_t row = 0; row < rows_; row += width) {
        const V exact = (load(coordinates.from(row)) - all(lattice_.origin[axis])) / all(lattice_.side[axis]);
        const V place = hn::IfThenElse(exact >= count, beyond, hn::IfThenElseZero(exact > all(0), exact));
        hn::StoreU(hn::DemoteTo(integers, place), integers, &room_.places[axis][row]);
      }
    }
    const Operand reaches = call_.args[scan_argument::reach];
    for (std::size_t row = 0; row < rows_; row += width) {
      const V excused = hn::IfThenZeroElse(load(reaches.from(row)) >= all(0), all(-1));
      hn::StoreU(hn::DemoteTo(integers, excused), integers, &room_.excused[row]);
    }
  }

  void note_window(std::int64_t steps) const {
    const Layer layer = work_.reads->layer_within(steps, call_.cells != nullptr ? Layer::cells : Layer::boxes);
    const Operand readers = call_.args[scan_argument::row];
    for (std::size_t row = 0; row < rows_; ++row) {
      if (room_.excused[row] != 0) continue;
      work_.reads->note(static_cast<std::int32_t>(readers[row]), layer,
                        lattice_.index_of({room_.places[0][row], room_.places[1][row], room_.places[2][row]}));
    }
  }

  double* input_room(std::size_t index) const { return &room_.inputs[index * Lockstep::Room::stride]; }

  /// The rows' own values are the same in every slice, and so in every block.
  void bind_arguments(std::size_t slices) {
    room_.inputs.resize(program_.inputs.size() * Lockstep::Room::stride);
    room_.record_ranks.resize(program_.aggregates.size() * tile_size);
    for (std::size_t index = 0; index < program_.inputs.size(); ++index) {
      const auto* const argument = std::get_if<pair_input::Argument>(&program_.inputs[index]);
      Operand values{input_room(index), chunk};
      if (std::holds_alternative<pair_input::OtherHandle>(program_.inputs[index])) values.data = room_.handles.data();
      if (argument != nullptr && (slices == 1 || call_.args[argument->index].is_uniform())) {
        values = call_.args[argument->index];
      } else if (argument != nullptr) {
        for (std::size_t slice = 0; slice < slices; ++slice)
          std::copy_n(call_.args[argument->index].data, rows_, values.data + slice * rows_);
      }
      work_.machine.bind(program_.routine.program.inputs[index], values);
    }
  }

  /// Takes a step along an axis, to a place or to a negative number.
  struct Stepper {
    Packed step, last, lap;

    HWY_INLINE Packed operator()(const std::int32_t* from) const {
      const Packed stepped = hn::LoadU(packed, from) + step;
      const Packed to = stepped + hn::And(hn::BroadcastSignBit(stepped), lap) - hn::IfThenElseZero(stepped > last, lap);
      return hn::Or(to, hn::VecFromMask(packed, to > last));
    }
  };

  static Packed each(std::int64_t number) { return hn::Set(packed, static_cast<std::int32_t>(number)); }

  Stepper stepper(int axis, std::int64_t step) const {
    const std::int64_t count = lattice_.counts[axis];
    return {each(step), each(count - 1), each(lattice_.wraps[axis] ? count : 0)};
  }

  void find_lines(std::int64_t y, std::int64_t z) {
    const Stepper along_y = stepper(1, y), along_z = stepper(2, z);
    for (std::size_t row = 0; row < rows_; row += hn::Lanes(packed)) {
      const Packed to_y = along_y(&room_.places[1][row]), to_z = along_z(&room_.places[2][row]);
      const Packed lacking = hn::Or(hn::BroadcastSignBit(hn::Or(to_y, to_z)), hn::LoadU(packed, &room_.excused[row]));
      const Packed line =
          (hn::AndNot(lacking, to_z) * each(lattice_.counts[1]) + hn::AndNot(lacking, to_y)) * each(lattice_.counts[0]);
      hn::StoreU(hn::Or(line, lacking), packed, &room_.lines[row]);
    }
  }

  /// A slice may write past its end, where the next one writes after it.
  void add_slice(std::int64_t x) {
    const std::size_t first = slices_ * rows_, rows = rows_;
    auto* const others = reinterpret_cast<std::int32_t*>(&room_.others[first]);
    const auto nowhere = static_cast<std::int64_t>(lattice_.size());
    const Stepper along_x = stepper(0, x);
    for (std::size_t row = 0; row < rows; row += hn::Lanes(packed)) {
      const Packed line = hn::LoadU(packed, &room_.lines[row]), place = along_x(&room_.places[0][row]);
      hn::StoreU(hn::IfThenElse(hn::Or(line, place) < each(0), each(nowhere), line + place), packed, others + row);
    }
    if (call_.cells != nullptr) return keep_handles(first, first_cell_handle, 0, static_cast<double>(nowhere));

    const Perception& perception = *call_.sources.perception;
    const std::uint32_t* const residents = perception.residents.firsts();
#pragma GCC unroll 8
    for (std::size_t row = 0; row < rows; ++row) others[row] = static_cast<std::int32_t>(residents[others[row]]);
    keep_handles(first, 0, perception.first_handle[call_.search.of.front()].number(),
                 perception.first_handle[call_.search.of.back() + 1].number());
  }

  /// Of the slice's `others`, takes those from `lowest` to below `end`. Each is `shift` less than its handle.
  void keep_handles(std::size_t first, double shift, double lowest, double end) {
    const auto* const others = reinterpret_cast<const std::int32_t*>(&room_.others[first]);
    double* const handles = &room_.handles[first];
    double none = 0;
    const Operand skipped = call_.search.self ? Operand{&none, 0} : call_.args[scan_argument::handle];
    const auto keep = [&, rows = rows_](const auto& skipped_at) {
      for (std::size_t row = 0; row < rows; row += width) {
        const V other = hn::PromoteTo(doubles, hn::LoadU(integers, others + row)), handle = other + all(shift);
        const Mask wanted = hn::AndNot(handle == skipped_at(row), hn::And(other >= all(lowest), other < all(end)));
        store(hn::IfThenElseZero(wanted, handle), handles + row);
      }
    };
    if (skipped.is_uniform()) return keep([own = skipped[0]](std::size_t) { return all(own); });
    keep([own = skipped.data](std::size_t row) { return load(own + row); });
  }

  /// The slice of a stencil.
  void add_shifted_cells(const Lattice::Place& step) {
    const std::int64_t across = lattice_.counts[0];
    std::size_t pair = slices_ * rows_;
    const auto add = [&](std::int64_t count, std::int64_t first_cell, bool exists) {
      if (count <= 0) return;
      const auto length = static_cast<std::size_t>(count);
      if (exists) room_.stretches[stretches_++] = {pair, length, static_cast<std::size_t>(first_cell)};
      const V stride = all(exists ? static_cast<double>(width) : 0);
      V handle = exists ? hn::Iota(doubles, 0) + all(static_cast<double>(first_cell_handle + first_cell)) : all(0);
      for (std::size_t done = 0; done < length; done += width, handle += stride)
        store(handle, &room_.handles[pair + done]);
      pair += length;
    };
    const auto first = static_cast<std::uint32_t>(call_.args[scan_argument::handle][0] - first_cell_handle);
    for (std::size_t row = 0; row < rows_;) {
      const Lattice::Place place = lattice_.place_of(first + row);
      const std::int64_t count = std::min(static_cast<std::int64_t>(rows_ - row), across - place[0]);
      const std::int64_t y = lattice_.within(place[1] + step[1], 1), z = lattice_.within(place[2] + step[2], 2);
      const std::int64_t line = (z * lattice_.counts[1] + y) * across, begin = place[0] + step[0], end = begin + count;
      for (const std::int64_t lap : {-across, std::int64_t{0}, across}) {
        const std::int64_t from = std::max(begin, lap);
        add(std::min(end, lap + across) - from, line + from - lap, (y | z) >= 0 && (lap == 0 || lattice_.wraps[0]));
      }
      row += count;
    }
  }

  void read_others(PublishedId column, std::size_t pairs, double* out) const {
    if (call_.cells == nullptr)
      return gather(call_.sources.perception->published[column].data(), room_.others.data(), pairs, out);
    const ColumnId own = *call_.plan.published[column].copy_of;
    if (!is_stencil_ || call_.cells->is_computed(own) || call_.cells->read(own).is_uniform())
      return fetch_cells(*call_.cells, own, {room_.handles.data(), chunk}, pairs, false, simd_, out);
    const double* const values = call_.cells->read(own).data;
    std::size_t done = 0;
    for (const auto [pair, length, cell] : std::span(room_.stretches).first(stretches_)) {
      std::fill(out + done, out + pair, 0);
      std::copy_n(values + cell, length, out + pair);
      done = pair + length;
    }
    std::fill(out + done, out + pairs, 0);
  }

  void run_block() {
    const std::size_t pairs = slices_ * rows_;
    for (std::size_t index = 0; index < program_.inputs.size(); ++index) {
      if (const auto* const read = std::get_if<pair_input::Published>(&program_.inputs[index]))
        read_others(read->column, pairs, input_room(index));
    }
    work_.machine.run(pairs, work_.services);
    if (call_.cells == nullptr &&
        std::ranges::count(program_.aggregates, Combine::best, &PairProgram::Aggregate::how) > 0)
      read_others(published::id, pairs, room_.ranks.data());
    for (std::size_t index = 0; index < program_.aggregates.size(); ++index) {
      for (std::size_t slice = 0; slice < slices_; ++slice) reduce(index, slice * rows_);
    }
    slices_ = stretches_ = 0;
  }

  /// As `Scanner::reduce`, for the slice that begins with the pair `first`.
  void reduce(std::size_t aggregate, std::size_t first) {
    const Operand terms = work_.machine.output(aggregate).rest(first);
    double* const results = work_.results[aggregate];
    const double* const handles = &room_.handles[first];
    const auto each_vector = [&, rows = rows_](const auto& take) {
      const std::size_t stride = terms.is_uniform() ? 0 : 1;
      for (std::size_t row = 0; row < rows; row += width)
        store(take(load(results + row), load(terms.data + row * stride), load(handles + row) > all(0), row),
              results + row);
    };
    const auto [how, list] = program_.aggregates[aggregate];
    if (how == Combine::list) add_to_list(terms, first, work_.lists[list]);
    if (how == Combine::sum || how == Combine::list)
      return each_vector([](V sum, V term, Mask there, std::size_t) { return add_where(there, sum, term); });
    if (how != Combine::best) {
      return each_vector([lowest = how == Combine::lowest](V record, V term, Mask there, std::size_t) {
        return hn::IfThenElse(hn::And(there, hn::Or(lowest ? term < record : term > record, hn::IsNaN(term))), term,
                              record);
      });
    }
    double* const records = work_.records + aggregate * tile_size;
    double* const record_ranks = &room_.record_ranks[aggregate * tile_size];
    const double* const ranks = call_.cells != nullptr ? handles : &room_.ranks[first];
    each_vector([&](V best, V term, Mask there, std::size_t row) {
      const V record = load(records + row), record_rank = load(record_ranks + row), rank = load(ranks + row);
      const Mask wins_tie = hn::And(hn::And(term == record, best > all(0)), rank < record_rank);
      const Mask wins = hn::And(there, hn::Or(hn::Or(term > record, wins_tie), hn::IsNaN(term)));
      store(hn::IfThenElse(wins, term, record), records + row);
      store(hn::IfThenElse(wins, rank, record_rank), record_ranks + row);
      return hn::IfThenElse(wins, hn::IfThenElse(hn::IsNaN(term), term, load(handles + row)), best);
    });
  }

  void add_to_list(Operand terms, std::size_t first, std::vector<Pair>& list) const {
    const Vec period = call_.sources.world.space().period();
    for (std::size_t begin = 0; begin < rows_; begin += width) {
      unsigned listed =
          bits_of(hn::And(load(terms.from(begin)) > all(0), load(&room_.handles[first + begin]) > all(0)));
      for (; listed != 0 && begin + std::countr_zero(listed) < rows_; listed &= listed - 1) {
        const auto row = static_cast<std::uint32_t>(begin + std::countr_zero(listed));
        const Handle other(static_cast<std::int64_t>(room_.handles[first + row]));
        const Vec offset = offset_between(call_.position(row), call_.position_of(other), period);
        list.push_back({row, other, dot(offset, offset)});
      }
    }
  }

  /// Keeps the order within each row.
  void sort_by_row(std::vector<Pair>& list) const {
    std::array<std::uint32_t, tile_size + 1> starts{};
    for (const Pair& pair : list) ++starts[pair.agent + 1];
    std::partial_sum(starts.begin(), starts.begin() + static_cast<std::ptrdiff_t>(rows_), starts.begin());
    room_.sorted.resize(list.size());
    for (const Pair& pair : list) room_.sorted[starts[pair.agent]++] = pair;
    list.swap(room_.sorted);
  }

  const Lockstep::Work& work_;
  Lockstep::Room& room_;
  Simd simd_;
  const ScanCall& call_ = work_.call;
  const PairProgram& program_ = work_.kernel.terms;
  const Lattice& lattice_ = call_.sources.world.settings.terrain->lattice();
  const std::size_t rows_ = work_.rows;
  const std::size_t slices_in_block_;
  const bool is_stencil_ = rows_ > width&& is_stencil();
  /// Those of the block that is being filled.
  std::size_t slices_ = 0, stretches_ = 0;
};

/// The longest reach, and how many rows have it; or none of them, if some other row looks at all.
std::pair<double, std::size_t> longest_reach(Operand reaches, std::size_t rows) {
  if (reaches.is_uniform()) return {reaches[0], reaches[0] >= 0 ? rows : 0};
  V longest = all(-1), shortest = all(infinity), looking = all(0);
  for (std::size_t row = 0; row < rows; row += width) {
    const V reach = load(reaches.data + row);
    const Mask looks = hn::And(reach >= all(0), hn::FirstN(doubles, rows - row));
    longest = hn::Max(longest, hn::IfThenElse(looks, reach, longest));
    shortest = hn::Min(shortest, hn::IfThenElse(looks, reach, shortest));
    looking = add_where(looks, looking, all(1));
  }
  const double reach = hn::GetLane(hn::MaxOfLanes(doubles, longest));
  if (reach != hn::GetLane(hn::MinOfLanes(doubles, shortest))) return {reach, 0};
  return {reach, static_cast<std::size_t>(hn::GetLane(hn::SumOfLanes(doubles, looking)))};
}

void walk_in_lockstep(const Lockstep::Work& work, Lockstep::Room& room, Simd simd) { Walk(work, room, simd).run(); }

}  // namespace
}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::detail {

std::optional<double> Lockstep::common_reach(const ScanCall& call, const kernel::Scan& kernel, std::size_t rows,
                                             Simd simd) {
  const std::vector<int>& of = call.search.of;
  const bool lists_values =
      std::ranges::count(kernel.terms.aggregates, Combine::values, &PairProgram::Aggregate::how) > 0;
  if (of.empty() || !kernel.pattern || lists_values || kernel.nearest || PairBatch::reads_offsets(kernel.terms) ||
      call.sources.world.settings.terrain->lattice().size() > most_cells)
    return {};
  if (call.cells == nullptr &&
      (call.sources.perception->residents.is_crowded() || of.back() - of.front() >= std::ssize(of)))
    return {};
  const auto [reach, looking] = COVEY_VERSION_FOR(simd, longest_reach)(call.args[scan_argument::reach], rows);
  // Listing the neighbours of one row costs about as much as stepping along with six.
  return looking >= 4 && 6 * looking >= rows ? std::optional(reach) : std::nullopt;
}

void Lockstep::run(const Work& work, Simd simd) { COVEY_VERSION_FOR(simd, walk_in_lockstep)(work, room_, simd); }

}  // namespace covey::detail
#endif
