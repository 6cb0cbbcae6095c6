#include "formula/list_heap.h"

#include <algorithm>
#include <new>
#include <utility>

#include "base/buffer.h"
#include "base/host.h"
#include "base/limits.h"

namespace covey::detail {
namespace {

/// They hold up to 137 GB.
constexpr std::size_t most_heap_segments = 1024;

}  // namespace

ListHeap::ListHeap(const ListHeap& other)
    : first_(other.first_), segment_count_(other.segment_count_.load()), size_(other.size_) {
  if (other.segments_.empty()) return;
  segments_.reserve(most_heap_segments);
  segments_.assign(other.segments_.begin(), other.segments_.end());
  table_ = segments_.data();
}

ListHeap::Room ListHeap::allocate(std::size_t numbers) const {
  const std::scoped_lock lock(allocating_);
  if (numbers > left_) {
    constexpr std::size_t least = 4096, worth_asking = 1U << 20U;
    const std::size_t size = std::min<std::size_t>(std::max({numbers, size_ / 4, least}), address::segment_size);
    if (segments_.size() == most_heap_segments ||
        (size >= worth_asking && !host::has_memory_for(size * sizeof(double))))
      throw std::bad_alloc();
    if (segments_.empty()) {
      segments_.reserve(most_heap_segments);
      table_ = segments_.data();
    }
    segments_.push_back({allocate_zeroed(size * sizeof(double)), size});
    segment_count_.store(segments_.size(), std::memory_order_release);
    left_ = size;
  }
  const Segment& last = segments_.back();
  const std::size_t place = last.size - left_;
  left_ -= numbers;
  size_ += numbers;
  return {address::of_segment(first_ + segments_.size() - 1) + static_cast<double>(place),
          static_cast<double*>(last.memory.get()) + place};
}

double ListHeap::add(std::span<const double> numbers) const {
  const Room room = allocate(numbers.size());
  std::ranges::copy(numbers, room.numbers);
  return room.address;
}

std::span<const double> ListHeap::segment(std::uint64_t number) const {
  static const std::vector<double> zeros(limits::list_numbers);
  if (number == 0) return zeros;
  if (number - first_ >= segment_count_.load(std::memory_order_acquire)) return {};
  const Segment& found = table_[number - first_];
  return {static_cast<const double*>(found.memory.get()), found.size};
}

std::span<const double> ListHeap::list(double at, std::size_t numbers) const {
  const auto whole = static_cast<std::uint64_t>(at);
  return segment(whole >> address::place_bits).subspan(whole % address::segment_size, numbers);
}

void ListHeap::swap(ListHeap& other) noexcept {
  std::swap(first_, other.first_);
  segments_.swap(other.segments_);
  std::swap(table_, other.table_);
  segment_count_ = other.segment_count_.exchange(segment_count_);
  std::swap(size_, other.size_);
  std::swap(left_, other.left_);
}

std::unique_ptr<const ListHeap> ListHeap::start_afresh() {
  auto old = std::make_unique<const ListHeap>(*this);
  first_ += segments_.size();
  if (first_ + most_heap_segments > address::end_of_segments) first_ = address::first_heap_segment;
  segments_.clear();
  segment_count_ = 0;
  size_ = left_ = 0;
  return old;
}

}  // namespace covey::detail
