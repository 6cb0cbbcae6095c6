#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "covey/scenario.h"
#include "engine/population.h"

namespace covey::detail {

struct LinkEnds {
  Id from = 0, to = 0;

  friend auto operator<=>(const LinkEnds&, const LinkEnds&) = default;
};

/// The ends as a set holds them: first the one of the species `from` or, where that does not tell, the one that a
/// directed link leads from or the lower id. `a_is_from` says whether `a` is of that species.
inline LinkEnds ends_of(const LinkInfo& kind, Id a, Id b, bool a_is_from) {
  const bool swaps = kind.from != kind.to ? !a_is_from : !kind.directed && b < a;
  return swaps ? LinkEnds{b, a} : LinkEnds{a, b};
}

/// Links that are to be made, in any order and with any repeats.
struct NewLinks {
  std::vector<LinkEnds> ends;
  /// Where links have variables, for each link: its precedence among repeats, the lowest first, and then its values.
  std::vector<double> details;
};

/// The links of one kind, ascending.
class LinkSet {
 public:
  explicit LinkSet(std::size_t variables) : variables_(variables) {}

  std::size_t size() const { return ends_.size(); }
  std::span<const LinkEnds> ends() const { return ends_; }
  std::size_t variables() const { return variables_; }
  std::span<const double> values(std::size_t link) const {
    return std::span(values_).subspan(link * variables_, variables_);
  }
  std::uint64_t version() const { return version_.now(); }

  /// Those that are there already stay as they are. Throws `std::bad_alloc`, and then has changed nothing.
  void add(NewLinks links);
  void remove(std::vector<LinkEnds> links);
  void remove_those_of(std::span<const Id> ids);

 private:
  template <class Test>
  void remove_if(const Test& is_gone);

  std::size_t variables_;
  std::vector<LinkEnds> ends_;
  std::vector<double> values_;
  Version version_;
};

/// Sorts links, and drops repeats.
void sort_links(std::vector<LinkEnds>& links);
/// Throws `std::bad_alloc` unless so many more bytes can be filled.
void require_memory(std::size_t bytes);

}  // namespace covey::detail
