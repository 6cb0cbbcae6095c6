#include "engine/first_cells.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/fields.h"

namespace covey::detail {

RasterShape map_shape(const Lattice& lattice) {
  return {static_cast<std::size_t>(lattice.counts[0]), static_cast<std::size_t>(lattice.counts[1] * lattice.counts[2])};
}

void check_map_shape(const CellMap& map, const Lattice& lattice) {
  const RasterShape found = map.raster->shape, wanted = map_shape(lattice);
  if (found == wanted) return;
  const auto text = [](RasterShape shape) {
    return fmt::format("{} column{} and {} row{}", shape.columns, shape.columns == 1 ? "" : "s", shape.rows,
                       shape.rows == 1 ? "" : "s");
  };
  const bool turned = found == RasterShape{wanted.rows, wanted.columns};
  const bool one_more = found.columns - wanted.columns <= 1 && found.rows - wanted.rows <= 1;
  refuse(map.span,
         fmt::format(
             "the map '{}' has {}, and the grid has {}{}. {}", map.name, text(found), text(wanted),
             lattice.dimensions == 3 ? fmt::format(", in {} layers of {}", lattice.counts[2], lattice.counts[1]) : "",
             turned     ? "A row runs along x, so transpose the map, or swap the world's sides."
             : one_more ? "Take any numbering of rows and columns out of the map, or change world.size."
                        : "Change the map, world.size or the cells' side."));
}

void fill_from_maps(const Schema& schema, std::span<const CellMap> maps, const Lattice& lattice, Population& cells) {
  const auto columns = static_cast<std::size_t>(lattice.counts[0]), rows = static_cast<std::size_t>(lattice.counts[1]);
  for (const CellMap& map : maps) {
    check_map_shape(map, lattice);
    double* const values = cells.write(map.column);
    for (std::size_t row = 0; row < map.raster->shape.rows; ++row) {
      const std::size_t from_below = row / rows * rows + (rows - 1 - row % rows);
      std::copy_n(&map.raster->values[row * columns], columns, values + from_below * columns);
    }
    if (schema.columns[map.column].kind != ValueKind::mask) continue;
    for (double& value : std::span(values, cells.count())) {
      if (!std::isnan(value)) value = value != 0 ? 1 : 0;
    }
  }
  // A vector is lacking as a whole, which its first axis shows.
  for (const VariableId id : schema.species[*schema.grid].variables) {
    const Schema::Variable& variable = schema.variables[id];
    if (variable.type != Type::vector || std::ranges::count(maps, variable.column, &CellMap::column) == 0) continue;
    for (const Slot slot : cells.slots()) {
      const Vec value = cells.vector(variable.column, slot);
      if (std::isnan(value.y) || std::isnan(value.z)) cells.set(variable.column, slot, std::nan(""));
    }
  }
}

void fill_from_start(const Schema& schema, std::span<const NewAgent> start, const World& world, const Lattice& lattice,
                     Population& cells) {
  const Space& space = world.space();
  std::vector<bool> given;
  for (std::size_t index = 0; index < start.size(); ++index) {
    const NewAgent& cell = start[index];
    if (cell.species != schema.grid) continue;
    if (!cell.position) throw AgentError(index, "a cell needs a position, which tells which cell it is", "position");
    const Vec position = wrapped(*cell.position, space.period());
    if (!space.contains(position)) throw AgentError(index, "there is no cell here, outside the world", "position");
    const Slot slot(lattice.index_holding(position));
    given.resize(cells.count());
    if (given[slot.number()])
      throw AgentError(index, "this cell has been given its values already. Are the cells of another size?",
                       "position");
    given[slot.number()] = true;
    give_values(schema, world,
                {.species = cell.species,
                 .size = cell.size,
                 .state = cell.state,
                 .variables = cell.variables,
                 .lists = cell.lists},
                index, cells, slot);
  }
}

}  // namespace covey::detail
