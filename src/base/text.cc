#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <memory>
#include <numeric>
#include <system_error>
#include <vector>

#include "covey/error.h"

namespace covey::detail {
namespace {

unsigned byte_at(std::string_view text, std::size_t at) { return static_cast<unsigned char>(text[at]); }

/// The length of the UTF-8 sequence that starts the text, or 0 if it is broken.
std::size_t sequence_length(std::string_view text) {
  const unsigned lead = byte_at(text, 0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return 0;
  unsigned code = lead & (0xFFU >> (length + 1));
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte_at(text, at) & 0xC0U) != 0x80) return 0;
    code = code << 6U | (byte_at(text, at) & 0x3FU);
  }
  const bool shortest = length == 2 || code >= (length == 3 ? 0x800U : 0x10000U);
  return shortest && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

void append_utf8(std::string& text, unsigned code) {
  const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<unsigned, 4> lead = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(lead[more] | code >> (6 * more));
  for (unsigned part = more; part-- > 0;) text += static_cast<char>(0x80U | (code >> (6 * part) & 0x3FU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    return byte_at(bytes, at + (big_endian ? 0 : 1)) << 8U | byte_at(bytes, at + (big_endian ? 1 : 0));
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    unsigned code = unit(at);
    if (code >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37) {
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit(at + 2) & 0x3FFU));
      at += 2;
    }
    append_utf8(text, code >> 11U == 0x1B ? 0xFFFD : code);
  }
  return text;
}

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view upper = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const unsigned code = byte_at(bytes, at);
    append_utf8(text, code >= 0x80 && code < 0xA0 ? upper[code - 0x80] : code);
  }
  return text;
}

/// Insertions, deletions, replacements and swaps of neighbours, whatever the case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](char x, char y) { return (x | 0x20) == (y | 0x20); };
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
    before.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

std::string number_text(double value) { return std::isnan(value) ? "nan" : fmt::format("{}", value); }

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    const unsigned lead = byte_at(text, 0);
    const bool control = lead < 0x20 || lead == 0x7F || (length == 2 && lead == 0xC2 && byte_at(text, 1) < 0xA0);
    if (length == 0 || control) {
      shown += lead == '\n' ? "\\n" : fmt::format("\\x{:02x}", length == 2 ? byte_at(text, 1) : lead);
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return shown;
}

std::size_t character_count(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string did_you_mean(std::string_view name, std::span<const std::string> known) {
  constexpr std::size_t longest = 64;
  const std::string* best = nullptr;
  // In half edits. Between two short words, a second edit makes another word rather than a slip.
  std::size_t least = name.size() <= 5 ? 4 : name.size() <= 8 ? 6 : 8;
  for (const std::string& candidate : known) {
    if (name.size() > longest || candidate.size() > longest) continue;
    std::size_t distance = 2 * edit_distance(name, candidate);
    if (distance >= 2 * std::max(name.size(), candidate.size())) continue;
    const bool shortened = candidate.starts_with(name) || candidate.ends_with("_" + std::string(name));
    const bool lengthened = name.starts_with(candidate + "_");
    if (name.size() >= 3 && (shortened || lengthened)) distance = std::min<std::size_t>(distance, 3);
    if (distance < least) {
      least = distance;
      best = &candidate;
    }
  }
  return best != nullptr ? " Did you mean '" + *best + "'?" : "";
}

std::string hint_among(std::string_view name, std::span<const std::string> known) {
  constexpr std::size_t most = 20;
  std::string hint = did_you_mean(name, known);
  if (!hint.empty() || known.empty()) return hint;
  return fmt::format(" Choose from: {}{}.", fmt::join(known.first(std::min(known.size(), most)), ", "),
                     known.size() > most ? " and more" : "");
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return from_utf16(bytes, bytes[0] == 0);
  return is_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
}

std::string read_file(const std::string& path, std::size_t limit) {
  const auto refuse = [&](const std::string& cause) { return InputError(Location{.file = path}, cause); };
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) throw refuse("cannot be read: " + std::generic_category().message(errno));
  std::string bytes;
  std::vector<char> block(1U << 16U);
  while (const std::size_t got = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), got);
    if (bytes.size() > limit) throw refuse(fmt::format("is larger than the limit of {} MiB", limit >> 20U));
  }
  if (std::ferror(file.get()) != 0) throw refuse("cannot be read: " + std::generic_category().message(errno));
  return bytes;
}

}  // namespace covey::detail
