#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "covey/error.h"

// The binary form of saved runs and checkpoints. Integers and doubles take 8 bytes, lowest first. A text is its length,
// and then its bytes.
namespace covey::detail {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in memory");

class ByteWriter {
 public:
  std::string bytes;

  void integer(std::integral auto value) { append(static_cast<std::int64_t>(value)); }
  void number(double value) { append(value); }
  void text(std::string_view value) {
    integer(value.size());
    bytes += value;
  }
  /// Writes what `write()` does as a text.
  template <class Write>
  void with_length(const Write& write) {
    integer(0);
    const std::size_t start = bytes.size();
    write();
    const std::uint64_t length = bytes.size() - start;
    std::memcpy(&bytes[start - sizeof length], &length, sizeof length);
  }

 private:
  void append(auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
};

class ByteReader {
 public:
  /// Throws `cut_short` where the bytes end too soon.
  ByteReader(std::string_view bytes, InputError cut_short) : rest_(bytes), cut_short_(std::move(cut_short)) {}

  bool at_end() const { return rest_.empty(); }
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw cut_short_;
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }
  std::int64_t integer() { return next<std::int64_t>(); }
  double number() { return next<double>(); }
  std::string_view text() { return take(next<std::uint64_t>()); }
  /// The length of a list whose entries take at least this many bytes.
  std::size_t count(std::size_t bytes_each) {
    const auto value = next<std::uint64_t>();
    if (value > rest_.size() / bytes_each) throw cut_short_;
    return static_cast<std::size_t>(value);
  }
  /// A reader of the next text.
  ByteReader part() { return {text(), cut_short_}; }

 private:
  template <class T>
  T next() {
    T value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view rest_;
  InputError cut_short_;
};

}  // namespace covey::detail
