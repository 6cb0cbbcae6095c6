// clang-format off
#include "base/simd_targets.h"
#include "engine/pairs.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/pairs.cc"
#include <hwy/foreach_target.h>
#include "base/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace covey::detail::HWY_NAMESPACE {
namespace {

/// The rows of one group that fall in a block, as indices among the block's pairs.
struct Piece {
  std::size_t agent, begin, end;
  /// The number of its first row within the group.
  double first_row;
  bool across;
};

class Block {
 public:
  Block(const PairWork& work, const PairRows& rows) : work_(work), rows_(rows) {}

  void run(std::uint32_t begin, std::uint32_t end) {
    count_ = (end - begin) * width;
    handles_ = rows_.lane(0) + begin;
    while (rows_.groups[group_].end <= begin) ++group_;
    piece_count_ = 0;
    for (std::size_t index = group_; index < rows_.groups.size() && rows_.groups[index].begin < end; ++index) {
      const PairRows::Group& group = rows_.groups[index];
      const std::uint32_t first = std::max(group.begin, begin);
      pieces_[piece_count_++] = {group.agent, (first - begin) * width, (std::min(group.end, end) - begin) * width,
                                 static_cast<double>(first - group.begin), group.across};
    }
    work_.searchers.dimensions == 2 ? fill_inputs<2>() : fill_inputs<3>();
    work_.machine.run(count_, work_.services);
    reduce();
  }

 private:
  static constexpr std::size_t together = PairInputs::first_copy - PairInputs::spare;

  double* room(std::size_t column) const { return work_.inputs.column(column); }
  std::span<const Piece> pieces() const { return {pieces_.data(), piece_count_}; }
  /// Positive in the lanes that have a neighbour in the piece's first row.
  HWY_INLINE V rows_left(const Piece& piece) const { return load(&rows_.counts[piece.agent]) - all(piece.first_row); }

  HWY_INLINE std::array<std::size_t, width> others_at(std::size_t at) const {
    std::array<std::size_t, width> others;
    COVEY_EACH(lane, width) others[lane] = handles_[lane * lane_stride_ + at / width];
    return others;
  }

  /// Fills in the distances of the pairs one chunk before `out`, which points into the first column. For the first
  /// chunk of a block, that reads and writes the padding between columns.
  static HWY_INLINE void take_root(double* out) {
    store(hn::Sqrt(load(out + (PairInputs::squared * PairInputs::stride - chunk))),
          out + (PairInputs::distance * PairInputs::stride - chunk));
  }

  // One loop fills the offsets, the distances and the first two copies, so that the processor can load while it takes a
  // square root. Each root is of a square from one chunk earlier, so it never waits for the present loads.
  template <int Dimensions, bool Copies, bool Careful>
  HWY_INLINE void fill_piece(const Piece piece) const {
    const Searchers& searchers = work_.searchers;
    const PairInputs& inputs = work_.inputs;
    const std::array<const double*, 3> candidates = searchers.candidates;
    const bool wants_distance = inputs.wants_distance;
    const Vec period = searchers.period;
    std::array<V, Dimensions> position;
    COVEY_EACH(axis, Dimensions) position[axis] = load(searchers.position[axis] + piece.agent);
    std::array<V, 2> own;
    std::array<const double*, 2> of_others;
    COVEY_EACH(index, Copies ? 2 : 0) {
      own[index] = load(inputs.own[index] + piece.agent);
      of_others[index] = inputs.of_others[index];
    }
    const std::size_t lane_stride = lane_stride_;
    const RawHandle* row = handles_ + piece.begin / width;
    V left = rows_left(piece);
    for (double *out = room(0) + piece.begin, *const end = room(0) + piece.end; out < end; out += width, ++row) {
      std::array<std::size_t, width> others;
      COVEY_EACH(lane, width) others[lane] = row[lane * lane_stride];
      std::array<V, Dimensions> offset;
      COVEY_EACH(axis, Dimensions) {
        offset[axis] = pick(candidates[axis], others) - position[axis];
        if constexpr (Careful)
          offset[axis] = hn::IfThenElseZero(left > all(0), nearest_image(offset[axis], period[axis]));
        store(offset[axis], out + axis * PairInputs::stride);
      }
      if constexpr (Careful) left -= all(1);
      store(squared_length<Dimensions>(offset), out + PairInputs::squared * PairInputs::stride);
      if (wants_distance) take_root(out);
      COVEY_EACH(index, Copies ? 2 : 0) {
        store(pick(of_others[index], others), out + PairInputs::column_of_other(index) * PairInputs::stride);
        store(own[index], out + PairInputs::column_of_own(index) * PairInputs::stride);
      }
    }
  }

  template <int Dimensions, bool Copies>
  HWY_NOINLINE void fill_pieces() const {
    // A lane with no neighbour left holds any handle. Its offset is set to zero, or a line of sight could be costly to
    // follow.
    const bool blank = !work_.program.routine.program.calls.empty();
    for (const Piece& piece : pieces()) {
      piece.across || blank ? fill_piece<Dimensions, Copies, true>(piece)
                            : fill_piece<Dimensions, Copies, false>(piece);
    }
  }

  template <int Dimensions>
  void fill_inputs() const {
    const PairInputs& inputs = work_.inputs;
    inputs.own.empty() ? fill_pieces<Dimensions, false>() : fill_pieces<Dimensions, true>();
    const std::size_t count = count_;
    for (std::size_t at = count; at < count + chunk && inputs.wants_distance; at += width) take_root(room(0) + at);
    for (std::size_t index = 2; index < inputs.of_others.size(); index += 2) {
      const std::array from = {inputs.of_others[index], inputs.of_others[index + 1]};
      const std::array to = {room(PairInputs::column_of_other(index)), room(PairInputs::column_of_other(index + 1))};
      for (std::size_t at = 0; at < count; at += width) {
        const auto others = others_at(at);
        COVEY_EACH(each, 2) store(pick(from[each], others), to[each] + at);
      }
    }
    for (std::size_t index = 2; index < inputs.own.size(); index += 2) {
      const std::array to = {room(PairInputs::column_of_own(index)), room(PairInputs::column_of_own(index + 1))};
      for (const Piece piece : pieces()) {
        const V first = load(inputs.own[index] + piece.agent);
        const V second = load(inputs.own[index + 1] + piece.agent);
        for (std::size_t at = piece.begin; at < piece.end; at += width) {
          store(first, to[0] + at);
          store(second, to[1] + at);
        }
      }
    }
    double* const handles = room(PairInputs::handle);
    for (std::size_t at = 0; at < (inputs.wants_handle ? count : 0); at += width) {
      const auto others = others_at(at);
      COVEY_EACH(lane, width) handles[at + lane] = static_cast<RawHandle>(others[lane]);
    }
  }

  template <std::size_t Count>
  void add_up(const std::array<std::size_t, together>& which) const {
    std::array<const double*, Count> terms;
    std::array<double*, Count> results;
    COVEY_EACH(index, Count) {
      const Operand term = work_.machine.output(which[index]);
      terms[index] = term.is_uniform() ? room(PairInputs::spare + index) : term.data;
      if (term.is_uniform()) std::fill_n(room(PairInputs::spare + index), count_, term[0]);
      results[index] = work_.results[which[index]];
    }
    for (const Piece piece : pieces()) {
      std::array<V, Count> sums;
      COVEY_EACH(index, Count) sums[index] = load(results[index] + piece.agent);
      V left = rows_left(piece);
      for (std::size_t at = piece.begin; at < piece.end; at += width, left -= all(1)) {
        const Mask present = left > all(0);
        COVEY_EACH(index, Count) sums[index] = add_where(present, sums[index], load(terms[index] + at));
      }
      COVEY_EACH(index, Count) store(sums[index], results[index] + piece.agent);
    }
  }

  void count(double* results) const {
    for (const Piece& piece : pieces()) store(load(&rows_.counts[piece.agent]), results + piece.agent);
  }

  /// A NaN, once met, stays.
  void extreme(Operand terms, double* results, bool lowest) const {
    for (const Piece& piece : pieces()) {
      V record = load(results + piece.agent);
      V left = rows_left(piece);
      for (std::size_t at = piece.begin; at < piece.end; at += width, left -= all(1)) {
        const V term = load(terms.from(at));
        const Mask better = hn::Or(lowest ? term < record : term > record, hn::IsNaN(term));
        record = hn::IfThenElse(hn::And(left > all(0), better), term, record);
      }
      store(record, results + piece.agent);
    }
  }

  void best(Operand terms, double* results, double* records) const {
    for (const Piece& piece : pieces()) {
      V handle = load(results + piece.agent);
      V record = load(records + piece.agent);
      V record_id = load(records + tile_size + piece.agent);
      V left = rows_left(piece);
      for (std::size_t at = piece.begin; at < piece.end; at += width, left -= all(1)) {
        const V term = load(terms.from(at));
        const V id = load(room(PairInputs::column_of_other(0)) + at);
        const Mask ahead = hn::Or(hn::Or(term > record, hn::IsNaN(term)), hn::And(term == record, id < record_id));
        const Mask better = hn::And(left > all(0), ahead);
        handle = hn::IfThenElse(better, load(room(PairInputs::handle) + at), handle);
        record = hn::IfThenElse(better, term, record);
        record_id = hn::IfThenElse(better, id, record_id);
      }
      store(hn::IfThenElse(hn::IsNaN(record), record, handle), results + piece.agent);
      store(record, records + piece.agent);
      store(record_id, records + tile_size + piece.agent);
    }
  }

  void list(Operand terms, Combine how, std::vector<Pair>& pairs) const {
    const Operand noted = how == Combine::values ? terms : Operand{room(PairInputs::squared), chunk};
    for (const Piece& piece : pieces()) {
      V left = rows_left(piece);
      for (std::size_t at = piece.begin; at < piece.end; at += width, left -= all(1)) {
        for (unsigned lanes = bits_of(hn::And(left > all(0), load(terms.from(at)) > all(neutral_of(how)))); lanes != 0;
             lanes &= lanes - 1) {
          const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
          pairs.push_back({static_cast<std::uint32_t>(piece.agent + lane),
                           Handle(handles_[lane * lane_stride_ + at / width]), noted[at + lane]});
        }
      }
    }
  }

  void reduce() const {
    static constexpr std::array adders = {&Block::add_up<1>, &Block::add_up<2>, &Block::add_up<3>, &Block::add_up<4>};
    std::array<std::size_t, together> sums{};
    std::size_t waiting = 0;
    double* records = work_.records;
    for (std::size_t index = 0; index < work_.program.aggregates.size(); ++index) {
      const auto [how, list_number] = work_.program.aggregates[index];
      const Operand terms = work_.machine.output(index);
      if (leaves_list(how)) list(terms, how, work_.lists[list_number]);
      if (how == Combine::best) {
        best(terms, work_.results[index], std::exchange(records, records + 2 * tile_size));
      } else if (how != Combine::sum && how != Combine::list) {
        extreme(terms, work_.results[index], how == Combine::lowest);
      } else {
        if (terms.is_uniform() && terms[0] == 1) {
          count(work_.results[index]);
        } else {
          sums[waiting++] = index;
        }
        if (waiting == together) (this->*adders[std::exchange(waiting, 0) - 1])(sums);
      }
    }
    if (waiting > 0) (this->*adders[waiting - 1])(sums);
  }

  const PairWork& work_;
  const PairRows& rows_;
  const RawHandle* handles_ = nullptr;
  const std::size_t lane_stride_ = rows_.capacity;
  std::size_t count_ = 0, group_ = 0, piece_count_ = 0;
  std::array<Piece, pair_block / width> pieces_;
};

void reduce_rows(const PairWork& work, const PairRows& rows) {
  constexpr auto most = static_cast<std::uint32_t>(pair_block / width);
  Block block(work, rows);
  for (std::uint32_t begin = 0; begin < rows.used; begin += most) block.run(begin, std::min(begin + most, rows.used));
}

}  // namespace
}  // namespace covey::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace covey::detail {

void reduce_pairs(Simd simd, const PairWork& work, const PairRows& rows) {
  COVEY_VERSION_FOR(simd, reduce_rows)(work, rows);
}

}  // namespace covey::detail
#endif
