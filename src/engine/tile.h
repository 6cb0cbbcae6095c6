#pragma once

#include "engine/population.h"

namespace covey::detail {

class Claims;
class Inbox;
struct Perception;
struct World;

/// Consecutive agents of one species, which one thread runs a program on. A job for the world has one row, and no
/// agents.
struct Tile {
  const Population* population = nullptr;
  int species = 0;
  Slot first;
  std::size_t count = 1;

  Slot slot(std::size_t row) const { return first + row; }
  Id id(std::size_t row) const { return population->id(slot(row)); }
  Vec position(std::size_t row) const { return population->vector(column::position, slot(row)); }
};

/// All that a program may read besides its tile. A stage passes only what its programs can ask for.
struct Sources {
  const World& world;
  const Perception* perception = nullptr;
  const Inbox* inbox = nullptr;
  const Claims* claims = nullptr;
};

}  // namespace covey::detail
