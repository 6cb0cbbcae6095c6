#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

namespace covey::detail {

/// An index into one kind of list. Those of different tags do not convert to one another, nor to or from integers.
template <class Tag>
class Index {
 public:
  constexpr Index() = default;
  constexpr explicit Index(std::integral auto number) : number_(static_cast<std::uint32_t>(number)) {}

  constexpr std::uint32_t number() const { return number_; }
  constexpr Index& operator++() { return *this = *this + 1; }
  constexpr Index operator+(std::integral auto offset) const { return Index(number_ + offset); }
  friend constexpr std::uint32_t operator-(Index a, Index b) { return a.number_ - b.number_; }
  friend constexpr auto operator<=>(const Index&, const Index&) = default;

 private:
  std::uint32_t number_ = 0;
};

/// The indices from `first` up to but not including `last`, for a `for` loop.
template <class Id>
struct IndexRange {
  struct Iterator {
    Id id;

    Id operator*() const { return id; }
    void operator++() { ++id; }
    bool operator==(const Iterator&) const = default;
  };

  Id first, last;

  Iterator begin() const { return {first}; }
  Iterator end() const { return {last}; }
};

/// A vector that takes only its own kind of index.
template <class Id, class T>
class IndexedVector {
 public:
  IndexedVector() = default;
  explicit IndexedVector(std::size_t size) : items_(size) {}

  T& operator[](Id id) { return items_[id.number()]; }
  const T& operator[](Id id) const { return items_[id.number()]; }
  Id add(T item) {
    items_.push_back(std::move(item));
    return Id(items_.size() - 1);
  }
  /// The index of an equal item, which is added if there is none.
  Id find_or_add(const T& item) {
    for (const Id id : ids()) {
      if ((*this)[id] == item) return id;
    }
    return add(item);
  }

  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  IndexRange<Id> ids() const { return {Id(0), Id(items_.size())}; }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::vector<T> items_;
};

}  // namespace covey::detail
