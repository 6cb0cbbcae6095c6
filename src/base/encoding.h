#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// How bytes become text. Files come as UTF-8, as UTF-16 in either byte order, or as Windows-1252.
namespace covey::detail {

/// The length of the longest start of `bytes` that is UTF-8.
std::size_t valid_utf8_length(std::string_view bytes);

/// A whole file, or a line, as UTF-8 without a byte-order mark. Bytes that are neither UTF-16 nor UTF-8 are read as
/// Windows-1252. Whatever stands for no character becomes U+FFFD.
std::string to_utf8(std::string_view bytes);

/// Prepares a file that is read in blocks for being split into lines, each of which then goes through `to_utf8`.
class BlockDecoder {
 public:
  /// Turns the next block of a UTF-16 file into UTF-8. A block of any other file comes back as it is.
  std::string decode(std::string block);

 private:
  bool started_ = false;
  /// iconv's name for the file's kind of UTF-16, or null.
  const char* utf16_ = nullptr;
  /// The start of a character that the last block ended in.
  std::string unfinished_;
};

}  // namespace covey::detail
