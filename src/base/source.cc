#include "base/source.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace covey::detail {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

std::size_t offset_of(const SourceSpan& span) {
  const std::string& text = span.source->text;
  std::size_t at = 0;
  for (int line = 1; line < span.line && at < text.size(); ++line) {
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  }
  for (int column = 1; column < span.column && at < text.size() && text[at] != '\n'; ++column) {
    ++at;
    while (at < text.size() && continues_character(text[at])) ++at;
  }
  return at;
}

Location location_of(const Source& source, std::size_t at, std::size_t length) {
  const std::string_view text = source.text;
  at = std::min(at, text.size());
  const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
  const std::size_t column = character_count(text.substr(start, at - start));
  const std::size_t room = character_count(line) - std::min(column, character_count(line));
  // An override is no file, so it has no line to go to.
  const int number = source.is_override() ? 0 : 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
  return {source.name, number, static_cast<int>(column) + 1, std::max(static_cast<int>(std::min(length, room)), 1),
          std::string(line)};
}

/// Where the byte `wanted` of a TOML string's value stands, given where the string starts.
std::size_t raw_offset(std::string_view text, std::size_t at, std::size_t wanted) {
  if (at >= text.size() || (text[at] != '"' && text[at] != '\'')) return at + wanted;
  const bool escapes = text[at] == '"';
  const bool many_lines = text.substr(at).starts_with(std::string(3, text[at]));
  at += many_lines ? 3 : 1;
  if (many_lines && text.substr(at).starts_with("\r")) ++at;
  if (many_lines && text.substr(at).starts_with("\n")) ++at;
  for (std::size_t done = 0; at + 1 < text.size();) {
    const bool escape = escapes && text[at] == '\\';
    if (escape && std::string_view(" \t\r\n").find(text[at + 1]) != std::string_view::npos) {
      at = std::min(text.find_first_not_of(" \t\r\n", at + 1), text.size());
    } else if (text[at] == '\r') {
      ++at;
    } else if (done >= wanted) {
      break;
    } else if (escape && (text[at + 1] == 'u' || text[at + 1] == 'U')) {
      const std::string_view digits = text.substr(at + 2, text[at + 1] == 'u' ? 4 : 8);
      unsigned code = 0;
      std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
      done += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
      at += 2 + digits.size();
    } else {
      ++done;
      at += escape ? 2 : 1;
    }
  }
  return at;
}

}  // namespace

Location SourceSpan::locate() const {
  if (!source) return {};
  if (line == 0) return {.file = source->name};
  return location_of(*source, offset_of(*this), length);
}

Location SourceSpan::locate_within(std::size_t begin, std::size_t end) const {
  if (!source || line == 0) return locate();
  const std::string_view text = source->text;
  const std::size_t start = offset_of(*this);
  const std::size_t first = std::min(raw_offset(text, start, begin), text.size());
  return location_of(*source, first, character_count(text.substr(first, raw_offset(text, start, end) - first)));
}

void refuse(const SourceSpan& span, const std::string& cause) { throw InputError(span.locate(), cause); }

}  // namespace covey::detail
