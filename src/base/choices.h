#pragma once

#include <compare>
#include <cstdint>

// The words of a scenario that reach the engine as they were written.
namespace covey::detail {

/// Those among whom a sense chooses. `links` are those that lead from the agent, or all of an undirected kind.
enum class Neighbours : std::uint8_t { near, voronoi, visible, links, incoming_links };

constexpr bool is_by_links(Neighbours among) {
  return among == Neighbours::links || among == Neighbours::incoming_links;
}

/// How a sense finds its candidates.
struct Finding {
  Neighbours among = Neighbours::near;
  /// The kind of link that it follows.
  int link = 0;
  /// The walls are candidates too.
  bool walls = false;

  friend auto operator<=>(const Finding&, const Finding&) = default;
};

/// Which cells are within n of a cell: by the most steps along one axis, by the steps along all axes, or along one axis
/// alone.
enum class Pattern : std::uint8_t { square, diamond, cross };

/// Which prey an eater tries first.
enum class Pick : std::uint8_t { nearest, first, random };

}  // namespace covey::detail
