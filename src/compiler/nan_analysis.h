#pragma once

#include "compiler/ir.h"

namespace covey::detail {

/// Finds the terms that can never be NaN. Checks of them are needless, and so is carrying a NaN through tests of them.
class NanAnalysis {
 public:
  /// The checks on every store keep NaN out of the columns of living agents. A newborn's has it for "not set yet".
  NanAnalysis(const Ir& ir, bool of_living) : ir_(ir), of_living_(of_living) {}

  bool is_number(Ref ref);

 private:
  bool follows_for(const Term& term) const;

  const Ir& ir_;
  bool of_living_;
  /// For the graph's first terms.
  std::vector<bool> known_;
};

}  // namespace covey::detail
