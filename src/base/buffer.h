#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

namespace covey::detail {

/// Column operations work on this many values at a time, so they may read and write this far past the last one.
inline constexpr std::size_t chunk = 16;

constexpr std::size_t round_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit * unit; }

/// Zeroed memory on a cache line's boundary. Throws `std::bad_alloc`, also for more than a 32-bit `size_t` can count.
std::shared_ptr<void> allocate_zeroed(std::uint64_t wanted_bytes);

/// An aligned array with a `chunk` of readable room after its end. Growing keeps the values, and what it adds is
/// unspecified but initialised, so a buffer that swings in size costs nothing.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) { resize(size); }
  Buffer(const Buffer& other) : Buffer(other.size_) { std::copy_n(other.data(), size_, data()); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() = default;

  void resize(std::size_t size) {
    if (size + chunk > capacity_) {
      const std::size_t capacity = round_up(std::max(size + chunk, capacity_ + capacity_ / 2), chunk);
      auto memory = allocate_zeroed(std::uint64_t{capacity} * sizeof(T));
      std::copy_n(data(), size_, static_cast<T*>(memory.get()));
      memory_ = std::move(memory);
      capacity_ = capacity;
    }
    size_ = size;
  }

  void swap(Buffer& other) noexcept {
    memory_.swap(other.memory_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  std::size_t size() const { return size_; }
  T* data() { return static_cast<T*>(memory_.get()); }
  const T* data() const { return static_cast<const T*>(memory_.get()); }
  T& operator[](std::size_t at) { return data()[at]; }
  const T& operator[](std::size_t at) const { return data()[at]; }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0, capacity_ = 0;
};

}  // namespace covey::detail
