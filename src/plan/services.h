#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace covey::detail {

/// What programs ask of the engine, with their arguments and results.
enum class Service : std::uint8_t {
  search,         // radius, k, the agent's values that its pairs read -> the aggregates of the search `subject`
  inner_search,   // in a program over pairs: the same, and last the agent's handle -> the aggregates for each pair
  own_handle,     // -> handle
  fetch,          // handle -> the published column of the fetch `subject`
  lookup,         // id -> handle
  hear,           // -> heard, sender's id, value (3), of the event `subject`
  claim,          // -> the prey's handle, the diet's number from 1
  in_sight,       // position (3), offset (3), whether that leads to a wall -> mask
  surface_ahead,  // position (3), path (3) -> share of the path that is clear, normal (3)
  free_point,     // point (3), a draw -> that point or, if it is not free, another, or NaN (3)
  scan,           // the arguments of `scan_argument`, and then as `search`: for tiles and for pairs alike
  row,            // -> the agent's row in its tile
  sibling,        // -> the number from 0 of the newborn that a `spawn.count` is giving its values
  is_free,        // a cell's handle, row -> mask
  free_cell,      // a draw, row -> a cell's handle
  differences,    // -> for a cell, the sum of its neighbours' differences from it in the column `subject`
  linked,         // the agent's handle, another's -> mask. The subject is a `LinkQuery`
  link_value,     // the same -> a variable of their link, or 0
  wall_point,     // a wall's handle, position (3) -> the nearest point of it (3)
};

/// The first arguments of `Service::scan`. Like `fetch` and `lookup` in a scenario with random order, it takes the row
/// of the agent that it serves, so that the engine can tell who has read what.
namespace scan_argument {
inline constexpr std::size_t reach = 0, k = 1, handle = 2, row = 3, position = 4;
}

constexpr std::string_view name_of(Service service) {
  constexpr std::array names = {"search",      "inner_search", "own_handle", "fetch",         "lookup",
                                "hear",        "claim",        "in_sight",   "surface_ahead", "free_point",
                                "scan",        "row",          "sibling",    "is_free",       "free_cell",
                                "differences", "linked",       "link_value", "wall_point"};
  return names[static_cast<std::size_t>(service)];
}

struct LinkQuery {
  std::uint32_t kind = 0;
  /// It is about the directed link that leads to the agent.
  bool incoming = false;
  std::uint32_t variable = 0;

  std::uint32_t subject() const { return variable << 9U | (incoming ? 0x100U : 0) | kind; }
  static LinkQuery from(std::uint32_t subject) { return {subject & 0xFFU, (subject & 0x100U) != 0, subject >> 9U}; }
};

/// The tag of an `Op::call`.
struct ServiceCall {
  Service service = Service::own_handle;
  std::uint32_t subject = 0;

  std::uint64_t tag() const { return std::uint64_t{subject} << 8U | static_cast<std::uint8_t>(service); }
  static ServiceCall from(std::uint64_t tag) {
    return {static_cast<Service>(tag & 0xFFU), static_cast<std::uint32_t>(tag >> 8U)};
  }
};

}  // namespace covey::detail
