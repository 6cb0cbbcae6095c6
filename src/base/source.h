#pragma once

#include <memory>
#include <string>

#include "covey/error.h"

namespace covey::detail {

/// A scenario file, or one `--set`.
struct Source {
  std::string name;
  std::string text;

  bool is_override() const { return name.starts_with("--"); }
};

/// Where a key or a value stands. It is turned into a `Location` only when a message needs one.
struct SourceSpan {
  std::shared_ptr<const Source> source;
  int line = 0, column = 0, length = 1;

  Location locate() const;
  /// The location of the bytes `[begin, end)` of the string that stands here, allowing for its quotes and escapes.
  Location locate_within(std::size_t begin, std::size_t end) const;
};

[[noreturn]] void refuse(const SourceSpan& span, const std::string& cause);

}  // namespace covey::detail
