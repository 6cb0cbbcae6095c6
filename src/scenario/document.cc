#include "scenario/document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>

#include "base/encoding.h"
#include "base/limits.h"
#include "base/text.h"

namespace covey::detail {
namespace {

[[noreturn]] void refuse_nesting(const SourceSpan& span) {
  refuse(span, fmt::format("this is nested deeper than the limit of {}", limits::nesting));
}

/// The end of the comment or string that starts at `at`.
std::size_t end_of_quoted(std::string_view text, std::size_t at) {
  const char quote = text[at];
  if (quote == '#') return std::min(text.find('\n', at), text.size());
  const std::string closer(text.substr(at).starts_with(std::string(3, quote)) ? 3 : 1, quote);
  for (at += closer.size(); at < text.size() && !text.substr(at).starts_with(closer); ++at) {
    if (quote == '"' && text[at] == '\\') ++at;
  }
  at += closer.size();
  while (closer.size() == 3 && at < text.size() && text[at] == quote) ++at;
  return std::min(at, text.size());
}

/// Looks for what toml++ does not survive: keys and brackets deep enough to overflow its stack, and, outside strings
/// and comments, letters beyond ASCII, some of which its version 3.3 takes for impossible.
void check_outline(std::string_view text, const std::shared_ptr<const Source>& source) {
  int brackets = 0;
  int dots = 0;
  const auto span_of = [&](std::size_t at) {
    const std::size_t start = text.rfind('\n', at) + 1;
    return SourceSpan{source, 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n')),
                      1 + static_cast<int>(character_count(text.substr(start, at - start)))};
  };
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == '#' || c == '"' || c == '\'') {
      at = end_of_quoted(text, at);
      continue;
    }
    if ((c & 0x80) != 0) {
      const std::string_view rest = text.substr(at);
      const bool curly = std::ranges::any_of(std::array{"“", "”", "„", "‘", "’", "«"},
                                             [&](std::string_view quote) { return rest.starts_with(quote); });
      refuse(span_of(at), curly ? "this is a curly quote, as word processors make. Replace it with a plain \"."
                                : "this character may stand only between quotes. Retype it, or quote the key or text.");
    }
    brackets += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    dots = c == '.' ? dots + 1 : c == '\n' || c == ',' || c == '=' ? 0 : dots;
    if (brackets > limits::nesting || dots > limits::nesting) refuse_nesting(span_of(at));
    ++at;
  }
}

SourceSpan span_of(const toml::source_region& region, const std::shared_ptr<const Source>& source) {
  const int column = static_cast<int>(region.begin.column);
  const int length = region.end.line == region.begin.line ? static_cast<int>(region.end.column) - column : 1;
  return {source, static_cast<int>(region.begin.line), column, length};
}

Node convert(const toml::node& value, const std::shared_ptr<const Source>& source, int depth) {
  Node node;
  node.span = node.key_span = span_of(value.source(), source);
  if (depth > limits::nesting) refuse_nesting(node.span);
  if (const auto* table = value.as_table()) {
    for (const auto& [key, item] : *table) {
      Node& child = node.items.emplace_back(convert(item, source, depth + 1));
      child.key = key.str();
      child.key_span = span_of(key.source(), source);
    }
    std::ranges::sort(node.items, {},
                      [](const Node& item) { return std::pair(item.key_span.line, item.key_span.column); });
  } else if (const auto* list = value.as_array()) {
    node.kind = Node::Kind::list;
    for (const auto& item : *list) node.items.push_back(convert(item, source, depth + 1));
  } else if (const auto* text = value.as_string()) {
    node.kind = Node::Kind::text;
    node.text = text->get();
  } else if (const auto* truth = value.as_boolean()) {
    node.kind = Node::Kind::truth;
    node.number = truth->get() ? 1 : 0;
  } else if (const auto* integer = value.as_integer()) {
    node.kind = Node::Kind::number;
    node.integer = integer->get();
    node.number = static_cast<double>(integer->get());
  } else if (const auto* number = value.as_floating_point()) {
    node.kind = Node::Kind::number;
    node.number = number->get();
  } else {
    refuse(node.span, "a scenario has no use for a date or a time of day. Put text in quotes.");
  }
  return node;
}

std::string_view advice_for(const Location& at, std::string_view description) {
  const std::string_view line = at.line_text;
  const auto says = [&](std::string_view words) { return description.find(words) != std::string_view::npos; };
  if (says("redefine")) return " Keep one of them.";
  if (says("inline table") && std::ranges::count(line, '{') > std::ranges::count(line, '}')) {
    return " A table in braces must close on the same line.";
  }
  if (std::ranges::count(line, '"') % 2 == 1) return " A quote is missing.";
  if (std::ranges::count(line, '[') != std::ranges::count(line, ']')) return " A bracket is missing.";
  if (says("saw ','") && says("key-value")) return " Write a decimal with a point, and a list in [brackets].";
  if (line.find('=') == std::string_view::npos) return " Write 'key = value', and start a comment with #.";
  return " Formulas and words go in double quotes.";
}

/// `text` has its values where `source` has them.
Node parse(std::string_view text, const std::shared_ptr<const Source>& source) {
  check_outline(text, source);
  try {
    return convert(toml::parse(text), source, 0);
  } catch (const toml::parse_error& error) {
    const Location at = span_of(error.source(), source).locate();
    std::string description(error.description());
    if (description.starts_with("Error while parsing ")) description.replace(0, 20, "in this TOML ");
    throw InputError(at, description + "." + std::string(advice_for(at, description)));
  }
}

Node override_value(const Override& change, const std::shared_ptr<const Source>& source) {
  const std::size_t width = character_count(change.key);
  try {
    Node parsed = parse(std::string(width, 'k') + "=" + change.value, source);
    if (parsed.items.size() == 1) return std::move(parsed.items[0]);
  } catch (const InputError&) {
    if (change.value.starts_with('{')) throw;
  }
  return {.kind = Node::Kind::text,
          .span = {source, 1, static_cast<int>(width) + 2, static_cast<int>(character_count(change.value))},
          .text = change.value};
}

Node& entry_of(Node& parent, const std::string& key, const SourceSpan& span) {
  if (parent.kind == Node::Kind::list) {
    std::size_t index = parent.items.size();
    const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
    if (end == key.data() + key.size() && index < parent.items.size()) return parent.items[index];
    refuse(span,
           fmt::format("'{}' is a list of {}. Name an entry by its number, from 0.", parent.key, parent.items.size()));
  }
  if (parent.kind != Node::Kind::table) refuse(span, fmt::format("'{}' is a value, and has no keys", parent.key));
  if (Node* found = parent.find(key)) return *found;
  // A slip in one of these would otherwise define a new one, and change nothing.
  if (parent.key == "parameters" || parent.key == "species") {
    refuse(span, fmt::format("there is no {} '{}'.{}", parent.key == "species" ? "species" : "parameter", key,
                             hint_among(key, parent.keys())));
  }
  return parent.items.emplace_back(Node{.key = key, .key_span = span, .span = span});
}

std::string in_quotes(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += (c >= 0 && c < 0x20) || c == 0x7F ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return out + "\"";
}

std::string key_text(const std::string& key) {
  const bool bare = !key.empty() && std::ranges::all_of(key, [](char c) {
    return c == '_' || c == '-' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
  });
  return bare ? key : in_quotes(key);
}

bool is_table_list(const Node& node) {
  return node.kind == Node::Kind::list && !node.items.empty() &&
         std::ranges::all_of(node.items, [](const Node& item) { return item.kind == Node::Kind::table; });
}

void write_table(const Node& table, const std::string& path, std::string& out) {
  const bool has_sections = path.empty() || path == "species.";
  const auto is_section = [&](const Node& item) {
    return is_table_list(item) || (has_sections && item.kind == Node::Kind::table);
  };
  for (const Node& item : table.items) {
    const bool empty_schedule = path.empty() && item.key == "at" && item.items.empty();
    if (is_section(item) || empty_schedule) continue;
    const bool is_matrix =
        item.text.ends_with('\n') && item.text.find_first_not_of("0123456789+-.,eNAinf\n") == std::string::npos;
    out += key_text(item.key) + " = " +
           (path == "maps." && is_matrix ? "'''\n" + item.text + "'''" : inline_text(item, false)) + "\n";
  }
  for (const Node& item : table.items) {
    if (!is_section(item)) continue;
    const std::string name = path + key_text(item.key);
    if (item.kind == Node::Kind::table) {
      out += name == "at" ? "\n[[at]]\n" : name == "species" ? "" : "\n[" + name + "]\n";
      write_table(item, name + ".", out);
      continue;
    }
    for (const Node& entry : item.items) {
      out += "\n[[" + name + "]]\n";
      write_table(entry, name + ".", out);
    }
  }
}

}  // namespace

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Node::key);
  return found != items.end() ? &*found : nullptr;
}

Node* Node::find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).find(name)); }

std::vector<std::string> Node::keys() const {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Node& item : items) names.push_back(item.key);
  return names;
}

Node parse_document(const std::shared_ptr<const Source>& source) { return parse(source->text, source); }

void apply_override(Node& document, const Override& change) {
  const auto source = std::make_shared<const Source>(Source{"--set", change.key + "=" + change.value});
  const SourceSpan key_span{source, 1, 1, static_cast<int>(character_count(change.key))};
  if (to_utf8(source->text) != source->text) refuse(key_span, "this is not UTF-8 text");
  if (change.key.empty() || change.value.empty()) refuse(key_span, "write KEY=VALUE, as in vision=20");
  if (std::ranges::count(change.key, '.') > limits::nesting) refuse_nesting(key_span);

  const Node* const parameters = document.find("parameters");
  const bool is_wording = change.key == "title" || change.key == "about" || change.key == "subject";
  const bool top_level = change.key.find('.') != std::string::npos ||
                         (is_wording && (parameters == nullptr || parameters->find(change.key) == nullptr));
  const std::string path = top_level ? change.key : "parameters." + change.key;
  Node* node = &document;
  for (std::size_t begin = 0; begin <= path.size();) {
    const std::size_t end = std::min(path.find('.', begin), path.size());
    const std::string key = path.substr(begin, end - begin);
    const bool parameter = begin > 0 && path.substr(0, begin) == "parameters.";
    node = &entry_of(*node, key, key_span);
    begin = end + 1;
    if (parameter && begin > path.size() && node->kind == Node::Kind::table) node = &entry_of(*node, "value", key_span);
  }
  Node value = override_value(change, source);
  value.key = node->key;
  value.key_span = node->key_span;
  *node = std::move(value);
}

std::optional<double> number_of(const Override& change) {
  if (change.value.empty() || change.value.find_first_not_of("0123456789+-.eE_") != std::string::npos) return {};
  const Node value =
      override_value(change, std::make_shared<const Source>(Source{"--set", change.key + "=" + change.value}));
  return value.kind == Node::Kind::number ? std::optional(value.number) : std::nullopt;
}

std::string inline_text(const Node& value, bool sorted) {
  if (value.kind == Node::Kind::text) return in_quotes(value.text);
  if (value.kind == Node::Kind::truth) return value.number != 0 ? "true" : "false";
  if (value.kind == Node::Kind::number) {
    if (value.integer) return std::to_string(*value.integer);
    return value.number == 0 && std::signbit(value.number) ? "-0.0" : number_text(value.number);
  }
  std::vector<std::string> parts;
  const bool table = value.kind == Node::Kind::table;
  parts.reserve(value.items.size());
  for (const Node& item : value.items)
    parts.push_back((table ? key_text(item.key) + " = " : "") + inline_text(item, sorted));
  if (table && sorted) std::ranges::sort(parts);
  return table ? fmt::format("{{ {} }}", fmt::join(parts, ", ")) : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string document_text(const Node& document) {
  std::string out;
  write_table(document, "", out);
  return out;
}

}  // namespace covey::detail
