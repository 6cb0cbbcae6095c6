#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/source.h"
#include "covey/scenario.h"

namespace covey::detail {

/// A TOML value, with its table's keys in file order and where everything was written.
struct Node {
  enum class Kind : std::uint8_t { table, list, text, number, truth };

  Kind kind = Kind::table;
  /// Empty in a list.
  std::string key;
  SourceSpan key_span, span;
  std::string text;
  double number = 0;
  /// Where the number was written as an integer, which may have more bits than `number`.
  std::optional<std::int64_t> integer;
  std::vector<Node> items;

  const Node* find(std::string_view name) const;
  Node* find(std::string_view name);
  std::vector<std::string> keys() const;
};

/// Throws `InputError`.
Node parse_document(const std::shared_ptr<const Source>& source);

void apply_override(Node& document, const Override& change);
/// The override's value, if that is a plain number.
std::optional<double> number_of(const Override& change);

/// The value on one line. With `sorted`, two values that differ only in layout or in the order of keys read the same.
std::string inline_text(const Node& value, bool sorted);

/// A whole file, to which `[[at]]` entries can be appended.
std::string document_text(const Node& document);

}  // namespace covey::detail
