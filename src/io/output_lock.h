#pragma once

#include <deque>
#include <span>
#include <string>

#include "io/output_file.h"

namespace covey::detail {

/// Keeps every other run from writing to a file, for as long as this lives. The lock is on `PATH.covey-lock`, since an
/// output may not exist yet or be replaced by a rename. The system lets go of it however the process ends.
class OutputLock {
 public:
  /// Does nothing for a stream or an empty path. Throws `InputError` if another run has the file.
  explicit OutputLock(const std::string& path);
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;
  ~OutputLock();

 private:
  std::string name_;
  int descriptor_ = -1;
};

using OutputLocks = std::deque<OutputLock>;

/// `check_outputs`, and then a lock on each output. Call it before opening the first.
[[nodiscard]] OutputLocks claim_outputs(std::span<const NamedPath> outputs, std::span<const NamedPath> inputs);

}  // namespace covey::detail
