#pragma once

#include <set>
#include <unordered_map>

#include "compiler/ir.h"

namespace covey::detail {

/// Finds the terms that can never be NaN. Checks of them are needless, and so is carrying a NaN through tests of them.
class NanAnalysis {
 public:
  /// The checks on every store keep NaN out of the columns of living agents. A newborn's has it for "not set yet".
  ///
  /// Terms that are `checked` count as numbers. That suits a program whose results are thrown away if a check fails.
  NanAnalysis(const Ir& ir, bool of_living, std::span<const IrJob::Check> checked = {});

  bool is_number(Ref ref);

 private:
  bool follows_for(const Term& term) const;

  const Ir& ir_;
  bool of_living_;
  /// Each term with its guard.
  std::set<std::pair<Ref, Ref>> checked_;
  std::unordered_map<Ref, bool> known_;
};

}  // namespace covey::detail
