#include "server/request_target.h"

#include <algorithm>
#include <charconv>
#include <string>

namespace covey::server {
namespace {

/// Takes what stands before the first separator, and the separator, off the text.
std::string_view take_before(char separator, std::string_view& text) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

/// A `%` without two hexadecimal digits stands for itself.
std::string percent_decoded(std::string_view text, char plus_means) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char* digits = text.data() + at + 1;
    unsigned char byte = 0;
    if (text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at] == '+' ? plus_means : text[at];
    }
  }
  return decoded;
}

}  // namespace

void read_target(std::string_view target, HttpRequest& request) {
  std::string_view rest = take_before('#', target);
  request.path = percent_decoded(take_before('?', rest), '+');
  while (!rest.empty()) {
    std::string_view value = take_before('&', rest);
    const std::string_view name = take_before('=', value);
    if (!name.empty()) request.query.emplace(percent_decoded(name, ' '), percent_decoded(value, ' '));
  }
}

}  // namespace covey::server
