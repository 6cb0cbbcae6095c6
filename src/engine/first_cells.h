#pragma once

#include "base/raster.h"
#include "covey/simulation.h"
#include "engine/population.h"
#include "engine/world.h"
#include "space/space.h"

// The first values that cells are given, in place of those of their formulas. The functions throw `InputError`.
namespace covey::detail {

/// A variable's first values, or one axis of them.
struct CellMap {
  ColumnId column;
  std::shared_ptr<const Raster> raster;
  /// As the scenario has it, and where.
  std::string name;
  SourceSpan span;
};

/// That of a map of these cells. In 3D its layers stand one under another, from the lowest z.
RasterShape map_shape(const Lattice& lattice);
/// Refuses a map of any other.
void check_map_shape(const CellMap& map, const Lattice& lattice);

/// Where a map has no data, a cell goes on lacking the value.
void fill_from_maps(const Schema& schema, std::span<const CellMap> maps, const Lattice& lattice, Population& cells);

/// Takes the state and variables of each entry of the grid's species, for the cell that holds its position.
void fill_from_start(const Schema& schema, std::span<const NewAgent> start, const World& world, const Lattice& lattice,
                     Population& cells);

}  // namespace covey::detail
