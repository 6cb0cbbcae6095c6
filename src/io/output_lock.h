#pragma once

#include <string>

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

}  // namespace covey::detail
