#pragma once

#include <utility>

#include "covey/error.h"

namespace covey::detail {

/// A `RunError` that keeps the location of the formula at fault, so that an editor can mark it.
class FormulaError : public RunError {
 public:
  explicit FormulaError(InputError fault) : RunError(fault.what()), fault_(std::move(fault)) {}

  const InputError& fault() const { return fault_; }

 private:
  InputError fault_;
};

}  // namespace covey::detail
