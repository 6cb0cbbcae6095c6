#pragma once

#include <cstddef>

namespace covey::detail {

/// A padded column, or one `chunk` of a value that holds for all rows.
struct Operand {
  double* data = nullptr;
  /// `chunk` for a column, 0 for a single value.
  std::size_t step = 0;

  bool is_uniform() const { return step == 0; }
  double operator[](std::size_t row) const { return data[step != 0 ? row : 0]; }
  /// Where up to a vector's worth of values from `row` on can be loaded.
  const double* from(std::size_t row) const { return data + (step != 0 ? row : 0); }
  /// The rows from `row` on.
  Operand rest(std::size_t row) const { return {data + (step != 0 ? row : 0), step}; }
};

}  // namespace covey::detail
