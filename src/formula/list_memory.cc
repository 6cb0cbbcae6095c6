#include "formula/list_memory.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "formula/columns.h"

namespace covey::detail {
namespace {

constexpr double no_list = std::numeric_limits<double>::quiet_NaN();

/// How far an address is past another; 2^52 or more if it is before it, or is no address. From 2^52 on, a double's low
/// bits are its whole number, so this needs no conversion and no test.
std::uint64_t distance_from(double start, double at) {
  return std::bit_cast<std::uint64_t>((at - start) + 0x1p52) - std::bit_cast<std::uint64_t>(0x1p52);
}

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

// The rows of one call mostly read the heap, in any of its segments, or else all read one loop's segment.
void ListMemory::element(Operand addresses, std::size_t count, double* out) const {
  const auto anywhere = [&](double at) {
    const double* const found = find(at, 1);
    return found != nullptr ? *found : no_list;
  };
  if (addresses.is_uniform()) return fill_chunks(out, count, anywhere(addresses[0]));
  const double* const at = addresses.data;
  const std::span<const ListHeap::Segment> segments = heap_->segments();
  const double heap_start = address::of_segment(heap_->first_segment());
  if (!(at[0] >= heap_start)) {
    const auto [first, numbers] = segment_at(at[0]);
    for (std::size_t row = 0; row < count; ++row) {
      const std::uint64_t place = distance_from(first, at[row]);
      out[row] = place < numbers.size() ? numbers[place] : anywhere(at[row]);
    }
    return;
  }
  for (std::size_t row = 0; row < count; ++row) {
    const std::uint64_t distance = distance_from(heap_start, at[row]);
    const std::uint64_t segment = distance >> address::place_bits, place = distance % address::segment_size;
    out[row] = segment < segments.size() && place < segments[segment].size ? segments[segment].numbers()[place]
                                                                           : anywhere(at[row]);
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
