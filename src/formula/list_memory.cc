#include "formula/list_memory.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formula/columns.h"

namespace covey::detail {
namespace {

constexpr double no_list = std::numeric_limits<double>::quiet_NaN();

bool has_nan(const double* numbers, std::size_t count) {
  int found = 0;
  for (const double number : std::span(numbers, count)) found |= std::isnan(number) ? 1 : 0;
  return found != 0;
}

}  // namespace

std::uint32_t ListMemory::take_segment() {
  if (spare_.empty()) {
    own_.emplace_back();
    return static_cast<std::uint32_t>(own_.size());
  }
  const std::uint32_t taken = spare_.back();
  spare_.pop_back();
  return taken;
}

void ListMemory::give_back(std::uint32_t segment) {
  own_[segment - 1] = {};
  spare_.push_back(segment);
}

double* ListMemory::room_in(std::uint32_t segment, std::size_t numbers) {
  own_[segment - 1].resize(numbers);
  return own_[segment - 1].data();
}

ListMemory::Stretch ListMemory::segment_at(double at) const {
  if (!(at >= 0 && at < address::of_segment(address::end_of_segments))) return {};
  const auto segment = static_cast<std::uint64_t>(static_cast<std::int64_t>(at)) >> address::place_bits;
  if (segment - 1 >= own_.size()) return {address::of_segment(segment), heap_->segment(segment)};
  return {address::of_segment(segment), {own_[segment - 1].data(), own_[segment - 1].size()}};
}

const double* ListMemory::find(double at, std::size_t numbers) const {
  const auto [first, there] = segment_at(at);
  if (there.empty()) return nullptr;
  const auto place = static_cast<std::size_t>(static_cast<std::int64_t>(at - first));
  return place + numbers <= there.size() ? there.data() + place : nullptr;
}

// Most rows read from the same segment as the row before.
void ListMemory::element(Operand addresses, std::size_t count, double* out) const {
  if (addresses.is_uniform()) {
    const double* const found = find(addresses[0], 1);
    return fill_chunks(out, count, found != nullptr ? *found : no_list);
  }
  double first = 0, size = 0;
  const double* numbers = nullptr;
  for (std::size_t row = 0; row < count; ++row) {
    const double at = addresses.data[row];
    if (!(at >= first && at - first < size)) [[unlikely]] {
      const Stretch next = segment_at(at);
      if (!(at - next.first < static_cast<double>(next.numbers.size())) || next.numbers.empty()) {
        out[row] = no_list;
        continue;
      }
      first = next.first;
      size = static_cast<double>(next.numbers.size());
      numbers = next.numbers.data();
    }
    out[row] = numbers[static_cast<std::int64_t>(at - first)];
  }
}

void ListMemory::whole(Operand lists, std::size_t numbers, std::size_t count, double* out) const {
  for (std::size_t row = 0; row < count; ++row) {
    const double* const found = find(lists[row], numbers);
    out[row] = found == nullptr || has_nan(found, numbers) ? no_list : lists[row];
  }
}

void ListMemory::keep(Operand lists, Operand guard, std::size_t numbers, std::size_t count, double* out) const {
  const auto is_new = [&](double at) {
    return at >= address::of_segment(1) && at < address::of_segment(address::first_heap_segment);
  };
  std::size_t wanted = 0;
  for (std::size_t row = 0; row < count; ++row) wanted += guard[row] == 1 && is_new(lists[row]) ? 1 : 0;
  // All rows share the one copy of a list that is the same for all.
  if (lists.is_uniform()) wanted = std::min<std::size_t>(wanted, 1);
  ListHeap::Room room = wanted > 0 ? heap_->allocate(wanted * numbers) : ListHeap::Room{};
  double copy = no_list;
  for (std::size_t row = 0; row < count; ++row) {
    const double at = lists[row];
    if (guard[row] != 1 || !is_new(at)) {
      out[row] = guard[row] == 1 ? at : 0;
      continue;
    }
    if (wanted > 0) {
      --wanted;
      const double* const found = find(at, numbers);
      copy = found == nullptr || has_nan(found, numbers) ? no_list : room.address;
      if (found != nullptr) std::copy_n(found, numbers, room.numbers);
      room = {room.address + static_cast<double>(numbers), room.numbers + numbers};
    }
    out[row] = copy;
  }
}

void ListMemory::place(Operand indices, Operand lengths, std::uint64_t site, std::size_t count, double* out) const {
  for (std::size_t row = 0; row < count; ++row) {
    const double index = indices[row], length = lengths[row];
    out[row] = index < 0 ? index + length : index;
    if (std::isnan(index) || (index >= -length && index < length && index == std::floor(index))) continue;
    const BadIndex bad{site, index, length};
    probe_->met.insert(bad);
    if (probe_->met.size() > IndexProbe::most_met) probe_->met.erase(std::prev(probe_->met.end()));
    out[row] = probe_->last_unforgiven && bad <= *probe_->last_unforgiven ? no_list : 0;
  }
}

}  // namespace covey::detail
