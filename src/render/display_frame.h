#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "covey/simulation.h"

namespace covey::detail {

/// All agents at one moment, species after species, as exactly as a picture needs them.
struct DisplayFrame {
  std::int64_t step = 0;
  double time = 0;
  int dimensions = 2;
  std::vector<std::size_t> counts;
  /// The corners of the box that holds all the agents but a few strays.
  Vec low, high;

  /// The low and the high 32 bits of each id. The second is empty where all are zero.
  std::vector<std::uint32_t> ids;
  std::vector<std::int32_t> high_ids;
  /// `dimensions` numbers for each agent. A heading is a unit vector times 127, or zero at rest.
  std::vector<float> positions;
  std::vector<std::int8_t> headings;
  /// Empty where all are zero. A state is its index plus 1, or 0 in a species without states.
  std::vector<float> sizes;
  std::vector<std::uint16_t> states;
  /// The field to colour by, if any: a vector's length, and NaN for a species that lacks it.
  std::string field;
  std::vector<float> values;

  std::size_t count() const { return ids.size(); }
  Id id(std::size_t agent) const;
  Vec position(std::size_t agent) const;
  Vec heading(std::size_t agent) const;
};

/// A few predators or leaders among many would be lost, so they are kept in view, drawn larger, and glow.
inline bool is_rare(std::size_t members, std::size_t all) { return members <= 20 && members * 10 <= all; }

/// The numbers for a `DisplayFrame`, as the engine gives them. Copying them is all that the engine must wait for;
/// `pack` can be done beside it.
struct RawFrame {
  std::int64_t step = 0;
  double time = 0;
  int dimensions = 2;
  std::vector<std::size_t> counts;
  std::vector<double> ids, positions, velocities, sizes, states;
  std::string field;
  /// One or `dimensions` numbers for each agent.
  std::vector<double> values;

  /// Reuses the memory of the last copy. `wanted_field` is empty, or one of `Scene::fields`.
  void copy(const Simulation& simulation, const std::string& wanted_field, Order order);
  void pack(DisplayFrame& out) const;
};

DisplayFrame capture_frame(const Simulation& simulation, const std::string& field = {});

}  // namespace covey::detail
