#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/encoding.h"
#include "covey/error.h"
#include "io/file_bytes.h"

namespace covey::detail {

/// Reads a text file of any length line by line as UTF-8, whatever its encoding and line ends, and through gzip.
class LineReader {
 public:
  static constexpr std::size_t longest_line = std::size_t{16} << 20U;

  /// `-` is standard input. Throws `InputError`, as does `next`.
  explicit LineReader(const std::string& path);

  /// Puts the next line, without its end, in `line`. Returns false after the last.
  bool next(std::string& line);
  /// The file as messages name it.
  const std::string& name() const { return name_; }
  /// The number of the line that `next` gave last.
  std::int64_t number() const { return number_; }

 private:
  std::string read_block();
  bool refill();
  [[noreturn]] void refuse(const std::string& cause, std::int64_t line = 0) const;

  std::string name_;
  NextBlock next_block_;
  BlockDecoder decoder_;
  std::string block_;
  std::size_t at_ = 0;
  std::int64_t number_ = 0;
  bool started_ = false, after_return_ = false;
};

/// A whole line of a file. `Location` cannot hold the line numbers of the very longest files.
Location line_location(const std::string& file, std::int64_t line);

}  // namespace covey::detail
