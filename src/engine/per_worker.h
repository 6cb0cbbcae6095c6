#pragma once

#include <iterator>
#include <vector>

namespace covey::detail {

/// A list that each thread adds to on its own, with no lock.
template <class T>
class PerWorker {
 public:
  explicit PerWorker(int threads) : parts_(threads) {}

  std::vector<T>& operator[](int worker) { return parts_[worker].items; }

  /// Moves all into one list, which lasts until `clear`. Its order depends on the threads, so whoever reads it must
  /// sort it, or do what no order changes.
  std::vector<T>& gathered() {
    std::vector<T>& all = parts_.front().items;
    for (auto part = parts_.begin() + 1; part != parts_.end(); ++part) {
      all.insert(all.end(), std::make_move_iterator(part->items.begin()), std::make_move_iterator(part->items.end()));
      part->items.clear();
    }
    return all;
  }

  void clear() {
    for (Part& part : parts_) part.items.clear();
  }

 private:
  /// On a cache line of its own.
  struct alignas(64) Part {
    std::vector<T> items;
  };
  std::vector<Part> parts_;
};

}  // namespace covey::detail
