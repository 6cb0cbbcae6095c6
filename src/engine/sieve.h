#pragma once

#include <span>
#include <vector>

#include "engine/interval.h"
#include "engine/tile.h"
#include "plan/plan.h"
#include "space/tree.h"

// A search for the k nearest that pass a filter would look at everyone where few pass. Bounds on the filter let it pass
// over the agents, and whole nodes of the tree, that cannot.
namespace covey::detail {

/// Bounds a filter, given bounds on the inputs of its program. At first they may be anything.
class FilterBounds {
 public:
  explicit FilterBounds(const kernel::Nearest& kernel)
      : kernel_(kernel),
        inputs_(kernel.filter->inputs.size(), ValueRange::anything()),
        terms_(kernel.filter_terms.size()) {}

  /// Of the inputs that are published columns: for one agent, or as `bounds` has them for each input.
  void set_other(const Perception& perception, std::uint32_t handle);
  void set_others(std::span<const ValueRange> bounds);
  /// Of the offset and the distance, from a point of one box to a point of the other.
  void set_places(const Box& from, const Box& to, Vec period);
  /// Of the searchers' own values, by the arguments of the search's call.
  template <class Bounds>
  void set_own(const Bounds& of_argument) {
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      if (const auto* const own = std::get_if<pair_input::Argument>(&kernel_.filter->inputs[index]))
        inputs_[index] = of_argument(own->index);
    }
  }

  ValueRange compute();
  bool may_pass() { return compute().high > 0; }

 private:
  const kernel::Nearest& kernel_;
  std::vector<ValueRange> inputs_, terms_;
};

/// Whether bounds can tell one pair from another. They cannot where a filter rests only on draws or on sight.
bool can_sift(const kernel::Nearest& kernel);

/// The index of one filtered search. It is part of a perception.
class Sieve {
 public:
  /// Once the search's tree is built and its columns are published.
  void build(const kernel::Nearest& kernel, const Perception& perception, Workers& workers);

 private:
  friend class SiftedSearch;

  void thin_out(const kernel::Nearest& kernel, const Perception& perception, Workers& workers);
  void bound_nodes(const kernel::Nearest& kernel, const Perception& perception, Workers& workers);

  /// The agents that may pass for someone. It is built only if others cannot.
  Tree some_;
  bool thinned_ = false;
  /// For each input of the filter, its bounds over all agents; and the same for each node, unless no input is of them.
  std::vector<ValueRange> of_all_, of_nodes_;
};

/// One tile's use of a sieve.
class SiftedSearch final : Tree::Test {
 public:
  /// `args` are those of the search's call.
  SiftedSearch(const Sieve& sieve, const kernel::Nearest& kernel, const Perception& perception,
               std::span<const Operand> args);

  /// False only if the filter is a number for every agent that searches, with any other.
  bool may_give_nan(const Tile& tile, Operand radius);
  /// It holds all who may pass.
  const Tree& tree() const { return sieve_.thinned_ ? sieve_.some_ : everyone_; }
  /// Whether the filter is about the other agent alone, so that the tree holds just those who pass.
  bool all_pass() const;
  /// The nearest of those who may pass for the agent in this row.
  void nearest(std::size_t row, const Tree::Search& search, Tree::Indexes& found);

 private:
  bool may_admit_any(std::size_t node) override;
  bool admits(const Tree::Point& point) override;

  const Sieve& sieve_;
  const kernel::Nearest& kernel_;
  const Perception& perception_;
  const Tree& everyone_;
  std::span<const Operand> args_;
  FilterBounds bounds_;
  /// Where the agent of the search under way stands.
  Box from_;
  std::vector<Tree::Found> found_;
};

}  // namespace covey::detail
