#pragma once

#include <vector>

#include "engine/perception.h"

namespace covey::detail {

/// What an eater has won the right to try.
struct Claim {
  Handle prey;
  /// From 1; 0 for no meal.
  std::uint32_t diet = 0;
};

/// The result of matching eaters to prey. It is empty outside the stages that match and eat.
class Claims {
 public:
  /// Makes room for all handles.
  void open(std::size_t handles) {
    by_eater_.resize(handles);
    holders_.resize(handles);
  }
  void grant(Handle eater, Claim claim) {
    by_eater_[eater.number()] = claim;
    eaters_.push_back(eater);
  }
  /// Threads may withdraw the claims of different eaters at once.
  void withdraw(Handle eater) { by_eater_[eater.number()] = {}; }
  void close() {
    for (const Handle eater : eaters_) withdraw(eater);
    eaters_.clear();
  }

  const Claim& operator[](Handle eater) const { return by_eater_[eater.number()]; }
  bool eats(Handle eater) const { return (*this)[eater].diet != 0; }
  /// All that were granted one, in no fixed order.
  const std::vector<Handle>& eaters() const { return eaters_; }
  /// For the matching, which leaves it 0: the number of the eater that holds this prey so far.
  std::uint32_t& holder_of(Handle prey) { return holders_[prey.number()]; }

 private:
  Buffer<Claim> by_eater_;
  Buffer<std::uint32_t> holders_;
  std::vector<Handle> eaters_;
};

}  // namespace covey::detail
