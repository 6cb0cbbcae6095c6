#pragma once

#include <string_view>
#include <vector>

#include "plan/schema.h"

// What the writer and the reader of saved runs agree on.
namespace covey::detail {

inline constexpr std::string_view saved_run_mark = "covey-run";
inline constexpr std::int64_t newest_saved_format = 2;

/// What is added to a stored column so that states count from 0 within their species.
inline double shift_of(const Schema::Species& species, ColumnId column) {
  return column != column::state ? -0.0 : species.states == 0 ? -1 : -species.first_state;
}

inline std::vector<ColumnId> saved_columns(const Schema& schema, int species) {
  std::vector<ColumnId> columns = schema.kept_columns(species);
  if (species == schema.grid) std::erase_if(columns, is_fixed_in_cells);
  return columns;
}

}  // namespace covey::detail
