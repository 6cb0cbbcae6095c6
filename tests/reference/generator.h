#pragma once

#include <cstdint>
#include <string>

namespace covey::test {

enum class Crowd : std::uint8_t {
  /// Up to a few hundred agents.
  small,
  /// Enough agents for threads to share.
  large,
};

enum class Theme : std::uint8_t {
  /// Agents that move along paths, all at once.
  flocks,
  /// Also jumps, gifts and passes, mostly on a grid, and sometimes in random order.
  ground,
  /// Likewise, with every species of agents in random order.
  random_order,
  /// On a grid, and as spare as the classic models.
  classic,
  /// Lists and loops, amid one of the first three themes.
  lists,
  /// Links, and senses by Voronoi cells, by sight and of walls, amid one of the first three. Half have lists too.
  neighbours,
};

/// The text of a valid scenario that cannot fail. The same seed gives the same text with any compiler.
std::string random_scenario(std::uint64_t seed, Crowd crowd, Theme theme);

}  // namespace covey::test
