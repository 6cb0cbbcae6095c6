#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/encoding.h"

namespace covey::detail {
namespace {

/// Adds UTF-8 text to `shown`, with its control codes spelled out.
void append_escaped(std::string_view text, std::string& shown) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    // U+0080 to U+009F are control codes too. In UTF-8 each is 0xC2 and then its own number.
    const bool high_control = text[at] == '\xC2' && static_cast<unsigned char>(text[at + 1]) < 0xA0;
    if (high_control) ++at;
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '\n') {
      shown += "\\n";
    } else if (high_control || byte < 0x20 || byte == 0x7F) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text[at];
    }
  }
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
  for (;;) {
    const std::size_t valid = valid_utf8_length(text);
    append_escaped(text.substr(0, valid), shown);
    if (valid == text.size()) return shown;
    shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[valid]));
    text.remove_prefix(valid + 1);
  }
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

}  // namespace covey::detail
