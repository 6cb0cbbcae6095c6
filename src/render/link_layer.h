#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "covey/simulation.h"

namespace covey::detail {

/// The links of one frame. Where there are too many to tell apart, it has a fair sample, which keeps the same links
/// from frame to frame.
struct LinkLayer {
  /// A sample has about this many links at most, and this total length in diagonals of the world.
  static constexpr std::size_t most_links = 250'000;
  static constexpr double most_length = 1500;

  struct Kind {
    /// All that the run has, and those that are in `ends`.
    std::size_t count = 0, drawn = 0;
  };

  /// One for each of `Scenario::links()`.
  std::vector<Kind> kinds;
  /// Two indexes among the frame's agents for each link, kind after kind.
  std::vector<std::uint32_t> ends;
  /// The total length of these links, divided by the area over which they lie.
  double density = 0;
};

/// What a `LinkLayer` needs of the engine.
class RawLinks {
 public:
  void copy(const Simulation& simulation);
  /// `ids` and `positions` are those of the frame's agents, and `spread` is the size of the box that holds them.
  LinkLayer pack(std::span<const double> ids, std::span<const double> positions, Vec spread) const;

 private:
  struct Kind {
    std::size_t count = 0;
    /// The sample is one in this many, a power of two.
    std::uint64_t thinning = 1;
    std::vector<Id> ends;
  };

  std::vector<Kind> kinds_;
  int dimensions_ = 2;
  Vec period_;
};

/// The links that a frame of this run would hold at most.
std::size_t links_drawn(const Simulation& simulation);

}  // namespace covey::detail
