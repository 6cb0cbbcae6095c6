#include "base/encoding.h"

#include <iconv.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "covey/error.h"

namespace covey::detail {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

/// One of iconv's conversions.
class Converter {
 public:
  Converter(const char* from, const char* to) : handle_(iconv_open(to, from)) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1)
      throw RunError(std::string("this system's iconv cannot convert ") + from + " to " + to);
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  /// Takes characters off `bytes` and adds them to `text`, up to any that `bytes` ends in the middle of. Returns false
  /// if it stops earlier, at bytes that stand for no character.
  bool convert(std::string_view& bytes, std::string& text) {
    char* in = const_cast<char*>(bytes.data());
    std::size_t in_left = bytes.size();
    std::array<char, 1U << 15U> buffer;
    int error = 0;
    do {
      char* out = buffer.data();
      std::size_t out_left = buffer.size();
      error = iconv(handle_, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) ? errno : 0;
      text.append(buffer.data(), out);
    } while (error == E2BIG);
    bytes.remove_prefix(bytes.size() - in_left);
    return error != EILSEQ;
  }

  /// As `convert`, but goes on past each bad code unit, of `unit` bytes, with U+FFFD in its stead.
  std::string convert_leniently(std::string_view& bytes, std::size_t unit) {
    std::string text;
    for (; !convert(bytes, text); bytes.remove_prefix(unit)) text += replacement_character;
    return text;
  }

 private:
  iconv_t handle_;
};

/// If the bytes start a UTF-16 file, takes off any byte-order mark and gives iconv's name for the encoding.
const char* detect_utf16(std::string_view& bytes) {
  if (bytes.size() < 2) return nullptr;
  const bool marked = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  // Without a mark, the zero half of the first character shows the byte order.
  if (!marked && (bytes[0] == 0) == (bytes[1] == 0)) return nullptr;
  const bool big_endian = bytes[0] == (marked ? '\xFE' : '\0');
  if (marked) bytes.remove_prefix(2);
  return big_endian ? "UTF-16BE" : "UTF-16LE";
}

/// The first run of bytes that are not ASCII, or an empty one at the end. ASCII is the same in UTF-8 and Windows-1252,
/// so only such runs go to iconv, and most programs never wait for it to load its tables.
std::string_view first_non_ascii(std::string_view bytes) {
  const auto is_ascii = [](char byte) { return (byte & 0x80) == 0; };
  const auto first = std::ranges::find_if_not(bytes, is_ascii);
  return {first, std::find_if(first, bytes.end(), is_ascii)};
}

std::string from_windows_1252(std::string_view bytes) {
  thread_local Converter converter("WINDOWS-1252", "UTF-8");
  std::string text;
  while (!bytes.empty()) {
    std::string_view run = first_non_ascii(bytes);
    const std::size_t ascii = run.data() - bytes.data();
    text += bytes.substr(0, ascii);
    bytes.remove_prefix(ascii + run.size());
    if (!run.empty()) text += converter.convert_leniently(run, 1);
  }
  return text;
}

}  // namespace

std::size_t valid_utf8_length(std::string_view bytes) {
  return static_cast<std::size_t>(utf8::find_invalid(bytes.begin(), bytes.end()) - bytes.begin());
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (const char* const utf16 = detect_utf16(bytes)) {
    std::string text = Converter(utf16, "UTF-8").convert_leniently(bytes, 2);
    // Half of a surrogate pair is a bad character; an odd last byte is dropped.
    if (bytes.size() >= 2) text += replacement_character;
    return text;
  }
  return valid_utf8_length(bytes) == bytes.size() ? std::string(bytes) : from_windows_1252(bytes);
}

std::string BlockDecoder::decode(std::string block) {
  block.insert(0, unfinished_);
  std::string_view rest = block;
  if (!std::exchange(started_, true)) utf16_ = detect_utf16(rest);
  if (utf16_ == nullptr) return block;
  std::string text = Converter(utf16_, "UTF-8").convert_leniently(rest, 2);
  unfinished_ = rest;
  return text;
}

}  // namespace covey::detail
