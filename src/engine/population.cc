#include "engine/population.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "base/invariant.h"
#include "formula/columns.h"

namespace covey::detail {
namespace {

bool same_bits(double a, double b) { return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b); }

/// Counts the ids below each in a bitmap, which needs no sort.
void rank_by_bitmap(const double* ids, std::size_t count, double lowest, std::size_t span, std::uint32_t* ranks) {
  std::vector<std::uint64_t> present(span / 64 + 1);
  const auto bit = [&](std::size_t slot) { return static_cast<std::size_t>(static_cast<Id>(ids[slot] - lowest)); };
  for (std::size_t slot = 0; slot < count; ++slot) present[bit(slot) / 64] |= std::uint64_t{1} << bit(slot) % 64;
  std::vector<std::uint32_t> before(present.size());
  for (std::size_t word = 1; word < present.size(); ++word)
    before[word] = before[word - 1] + std::popcount(present[word - 1]);
  for (std::size_t slot = 0; slot < count; ++slot) {
    const std::size_t own = bit(slot);
    ranks[slot] = before[own / 64] + std::popcount(present[own / 64] & ((std::uint64_t{1} << own % 64) - 1));
  }
}

/// It drops repeats too.
void sort_from_last(std::vector<Slot>& slots, std::size_t count) {
  if (slots.size() < count / 256) {
    std::ranges::sort(slots, std::greater{});
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    return;
  }
  std::vector<std::uint64_t> present(count / 64 + 1);
  for (const Slot slot : slots) present[slot.number() / 64] |= std::uint64_t{1} << slot.number() % 64;
  slots.clear();
  for (std::size_t word = 0; word < present.size(); ++word) {
    for (std::uint64_t bits = present[word]; bits != 0; bits &= bits - 1)
      slots.emplace_back(word * 64 + std::countr_zero(bits));
  }
  std::ranges::reverse(slots);
}

}  // namespace

Buffer<double>& Population::Column::store(std::size_t count) {
  if (stored) return values;
  values.resize(count);
  std::fill_n(values.data(), count, single[0]);
  stored = true;
  return values;
}

void Population::Column::compact() {
  const double* const first = values.data();
  if (!stored || values.size() == 0) return;
  if (!std::all_of(first, first + values.size(), [&](double value) { return same_bits(value, *first); })) return;
  single.fill(*first);
  values = {};
  stored = false;
}

Population::Population(const Schema& schema) : dimensions_(schema.dimensions), columns_(schema.columns.size()) {
  for (const ColumnId column : columns_.ids()) {
    columns_[column].single.fill(schema.columns[column].absent);
    columns_[column].stored = is_always_stored(column);
  }
}

Population Population::newborn(const Schema& schema, int species, std::size_t count) {
  Population population(schema);
  population.count_ = count;
  const auto lack = [&](ColumnId column) {
    population.columns_[column].single.fill(std::numeric_limits<double>::quiet_NaN());
  };
  for (const BuiltInColumn& each : built_in_columns) {
    if (each.role != BuiltInColumn::Role::set_at_start) continue;
    for (int axis = 0; axis < schema.width(each.type); ++axis) lack(each.first + axis);
  }
  std::ranges::for_each(schema.species[species].variable_columns, lack);
  for (ColumnId column; population.is_always_stored(column); ++column) {
    population.columns_[column].stored = false;
    population.columns_[column].store(count);
  }
  return population;
}

Population Population::cells(const Schema& schema, const Lattice& lattice) {
  Population population(schema);
  population.count_ = lattice.size();
  population.lattice_ = lattice;
  for (Column& column : population.columns_) column.stored = false;
  population.columns_[column::heading].single.fill(1);
  std::vector<ColumnId> lacking = schema.species[*schema.grid].variable_columns;
  lacking.push_back(column::state);
  for (const ColumnId column : lacking)
    population.columns_[column].single.fill(std::numeric_limits<double>::quiet_NaN());
  return population;
}

double Population::computed(ColumnId column, Slot slot) const {
  if (column == column::id) return static_cast<double>(first_cell_id + slot.number());
  if (column == column::index) return slot.number();
  const auto axis = static_cast<int>(column - (column < column::home ? column::position : column::home));
  return axis < dimensions_ ? lattice_->centre(lattice_->place_of(slot.number())[axis], axis) : 0;
}

void Population::compute(ColumnId column, Slot first, std::size_t count, double* out) const {
  const bool counts_up = column == column::id || column == column::index;
  const bool is_x = column == column::position || column == column::home;
  const auto across = static_cast<std::size_t>(lattice_->counts[0]);
  for (std::size_t done = 0; done < count;) {
    const Slot slot = first + done;
    const auto place = static_cast<std::int32_t>(slot.number() % across);
    const auto run = static_cast<std::int32_t>(std::min(count - done, across - place));
    double start = computed(column, slot);
    double* const to = out + done;
    if (counts_up) {
      count_up(start, 1, run, to);
    } else if (is_x) {
      count_up(place + 0.5, lattice_->side.x, run, to);
    } else {
      copy_out({&start, 0}, run, to);
    }
    done += run;
  }
}

void Population::store_computed(ColumnId column) const {
  if (!columns_[column].stored) compute(column, Slot(0), count_, columns_[column].store(count_).data());
}

std::optional<Slot> Population::slot_of(Id wanted) const {
  if (lattice_) {
    const Id index = wanted - first_cell_id;
    return wanted >= first_cell_id && index < static_cast<Id>(count_) ? std::optional(Slot(index)) : std::nullopt;
  }
  const double* const ids = read(column::id).data;
  const double* const found = std::find(ids, ids + count_, static_cast<double>(wanted));
  return found != ids + count_ ? std::optional(Slot(found - ids)) : std::nullopt;
}

Points Population::positions() const {
  return {{read(column::position).data, read(column::position + 1).data,
           dimensions_ == 3 ? read(column::position + 2).data : nullptr},
          count_,
          dimensions_};
}

std::vector<Id> Population::ids() const {
  std::vector<Id> all(count_);
  for (const Slot slot : slots()) all[slot.number()] = id(slot);
  return all;
}

std::span<double> Population::addresses(ColumnId column) {
  Column& own = columns_[column];
  return own.stored ? std::span(own.values.data(), count_) : std::span<double>(own.single);
}

const std::uint32_t* Population::ranks(Simd simd, Workers& workers) const {
  const std::size_t count = count_;
  ranks_.resize(count);
  std::uint32_t* const ranks = ranks_.data();
  if (ranked_order_ == order_.now() || count == 0) return ranks;
  if (lattice_) {
    std::iota(ranks, ranks + count, 0);
    ranked_order_ = order_.now();
    return ranks;
  }
  double* const ids = read(column::id).data;
  const Box range = bounds_of({{ids, ids, ids}, count, 1}, simd, workers);
  const double lowest = range.low.x;
  const auto span = static_cast<std::size_t>(range.high.x - lowest) + 1;
  if (span == count) {
    workers.for_blocks(count, [=](std::size_t begin, std::size_t end) {
      for (std::size_t slot = begin; slot < end; ++slot) ranks[slot] = static_cast<std::int32_t>(ids[slot] - lowest);
    });
  } else if (span / 64 <= 2 * count) {
    rank_by_bitmap(ids, count, lowest, span, ranks);
  } else {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    workers.sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return ids[a] < ids[b]; });
    for (std::uint32_t rank = 0; rank < count; ++rank) ranks[order[rank]] = rank;
  }
  ranked_order_ = order_.now();
  return ranks;
}

void Population::touch_order() {
  order_.touch();
  layout_.touch();
}

Points Population::write_positions() {
  for (int axis = 0; axis < dimensions_; ++axis) write(column::position + axis);
  return positions();
}

void Population::set(ColumnId column, Slot slot, double value) {
  invariant(slot.number() < count_, "a slot is within its population");
  if (!same_bits(at(column, slot), value)) write(column)[slot.number()] = value;
}

void Population::set(ColumnId first, Slot slot, Vec value) {
  for (int axis = 0; axis < dimensions_; ++axis) set(first + axis, slot, value[axis]);
}

void Population::set_state(Slot slot, double state) {
  if (at(column::state, slot) != state) set(column::state_moves, slot, 0.0);
  set(column::state, slot, state);
}

void Population::swap_values(ColumnId column, Buffer<double>& values) {
  columns_[column].values.swap(values);
  columns_[column].stored = true;
  contents_.touch();
}

void Population::compact() {
  for (const ColumnId id : columns_.ids()) {
    if (!is_always_stored(id)) columns_[id].compact();
  }
}

void Population::append(Population&& others) {
  if (others.count_ == 0) return;
  others.compact();
  if (others.lattice_) lattice_ = others.lattice_;
  for (const ColumnId id : columns_.ids()) {
    Column& own = columns_[id];
    Column& more = others.columns_[id];
    if (count_ == 0) {
      own = std::move(more);
    } else if (own.stored || more.stored || !same_bits(own.single[0], more.single[0])) {
      Buffer<double>& all = own.store(count_);
      all.resize(count_ + others.count_);
      copy_out(more.operand(), others.count_, &all[count_]);
    }
  }
  count_ += others.count_;
  contents_.touch();
  touch_order();
}

void Population::remove(std::vector<Slot> slots) {
  if (slots.empty()) return;
  sort_from_last(slots, count_);
  for (std::size_t each = 0; notes_departures_ && each < slots.size(); ++each) departed_.push_back(id(slots[each]));
  for (Column& column : columns_) {
    if (!column.stored) continue;
    std::size_t last = count_;
    for (const Slot slot : slots) column.values[slot.number()] = column.values[--last];
    column.values.resize(last);
  }
  count_ -= slots.size();
  contents_.touch();
  touch_order();
}

void Population::permute(const std::uint32_t* order, Buffer<double>& spare, bool swap, Workers& workers) {
  if (count_ <= 1) return;
  for (Column& column : columns_) {
    if (!column.stored) continue;
    spare.resize(count_);
    const double* const from = column.values.data();
    double* const to = spare.data();
    workers.for_blocks(
        count_, [=](std::size_t begin, std::size_t end) { gather(from, order + begin, end - begin, to + begin); });
    if (swap) {
      column.values.swap(spare);
    } else {
      std::copy_n(to, count_, column.values.data());
    }
  }
  touch_order();
}

}  // namespace covey::detail
