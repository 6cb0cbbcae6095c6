#include "io/quote.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace covey::detail {
namespace {

/// A sign, digits with a point, and an exponent: nothing that a spreadsheet would calculate with.
bool is_signed_number(std::string_view text) {
  const auto skip = [&](std::string_view allowed, std::size_t most) {
    const std::size_t count = std::min({text.find_first_not_of(allowed), text.size(), most});
    text.remove_prefix(count);
    return count > 0;
  };
  const std::size_t any = text.size();
  if (!skip("+-", 1) || !skip("0123456789.", any)) return false;
  if (skip("eE", 1)) {
    skip("+-", 1);
    if (!skip("0123456789", any)) return false;
  }
  return text.empty();
}

bool starts_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return false;
  return std::string_view("=+-@").find(text[first]) != std::string_view::npos && !is_signed_number(text);
}

}  // namespace

std::string inert_text(std::string_view text) { return (starts_formula(text) ? "'" : "") + printable(text); }

std::string csv_text(std::string_view text) {
  std::string cell = inert_text(text);
  // Spreadsheets in many countries split at semicolons, which would let a formula start in mid cell.
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string json_text(std::string_view text) {
  std::string quoted = "\"";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool upper_control = byte == 0xC2 && at + 1 < text.size() && static_cast<unsigned char>(text[at + 1]) < 0xA0;
    if (upper_control) ++at;
    if (upper_control || byte < 0x20 || byte == 0x7F) {
      quoted += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[at]));
      continue;
    }
    if (byte == '"' || byte == '\\') quoted += '\\';
    quoted += text[at];
  }
  return quoted + '"';
}

std::string json_number(double value) { return std::isfinite(value) ? number_text(value) : "null"; }

}  // namespace covey::detail
