#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace covey {

namespace detail {
class OutputLock;
}

/// A file and how messages name it, such as `{"--tracks", "t.csv"}`. An empty path stands for no file.
struct NamedPath {
  std::string role, path;
};

/// Throws `InputError` if an output cannot be created, or is the same file as an input or another output. It touches
/// no file, so call it before opening the first.
void check_outputs(std::span<const NamedPath> outputs, std::span<const NamedPath> inputs = {});

/// Keeps every other run that claims these files from writing to them, for as long as this or a copy lives.
/// A `SweepFile` claims its own.
class [[nodiscard]] OutputClaim {
 public:
  /// Calls `check_outputs` first. Throws `InputError` too if another run has one of the outputs.
  explicit OutputClaim(std::span<const NamedPath> outputs, std::span<const NamedPath> inputs = {});

 private:
  std::vector<std::shared_ptr<detail::OutputLock>> locks_;
};

}  // namespace covey
