#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "covey/value.h"

namespace covey::detail {

/// A set of ids that tells the rank of each: by a bitmap where they lie close enough together, and else by a search.
class IdRanks {
 public:
  static constexpr std::uint32_t absent = UINT32_MAX;

  IdRanks() = default;
  /// The ids are distinct, in any order. `questions` is about how many will be asked, which may repay a larger bitmap.
  IdRanks(std::vector<Id> ids, std::size_t questions);

  std::size_t size() const { return size_; }
  bool contains(Id id) const { return rank(id) != absent; }
  std::uint32_t rank(Id id) const {
    if (words_.empty()) {
      const auto found = std::ranges::lower_bound(sorted_, id);
      return found != sorted_.end() && *found == id ? static_cast<std::uint32_t>(found - sorted_.begin()) : absent;
    }
    const std::uint64_t bit = static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(lowest_);
    if (bit / 64 >= words_.size()) return absent;
    const auto [bits, before] = words_[bit / 64];
    const std::uint64_t own = std::uint64_t{1} << bit % 64;
    return (bits & own) != 0 ? before + std::popcount(bits & (own - 1)) : absent;
  }

 private:
  struct Word {
    std::uint64_t bits = 0;
    std::uint32_t before = 0;
  };

  std::size_t size_ = 0;
  Id lowest_ = 0;
  std::vector<Word> words_;
  std::vector<Id> sorted_;
};

inline IdRanks::IdRanks(std::vector<Id> ids, std::size_t questions) : size_(ids.size()) {
  if (ids.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(ids);
  const auto words = static_cast<std::size_t>(highest - lowest) / 64 + 1;
  if (words > ids.size() + questions / 8) {
    std::ranges::sort(ids);
    sorted_ = std::move(ids);
    return;
  }
  lowest_ = lowest;
  words_.resize(words);
  for (const Id id : ids) words_[(id - lowest) / 64].bits |= std::uint64_t{1} << (id - lowest) % 64;
  for (std::size_t word = 1; word < words; ++word)
    words_[word].before = words_[word - 1].before + std::popcount(words_[word - 1].bits);
}

}  // namespace covey::detail
