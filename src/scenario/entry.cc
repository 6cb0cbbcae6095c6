#include "scenario/entry.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/limits.h"
#include "base/text.h"
#include "formula/number_format.h"

namespace covey::detail {
namespace {

std::string_view described(Node::Kind kind) {
  constexpr std::array<std::string_view, 5> words = {"a table", "a list", "text", "a number", "true or false"};
  return words[static_cast<int>(kind)];
}

Expr expression_of(const Node& node) {
  if (node.kind == Node::Kind::text) return parse_formula(node.text, node.span);
  if (node.kind == Node::Kind::table) {
    refuse(node.span, "expected a number, a [vector] or a formula in quotes here, not a table");
  }
  if (std::isnan(node.number)) refuse(node.span, "nan is not a number that a scenario can use");
  Expr expr{.kind = node.kind == Node::Kind::list    ? Expr::Kind::vector
                    : node.kind == Node::Kind::truth ? Expr::Kind::truth
                                                     : Expr::Kind::number,
            .value = node.number,
            .span = node.span};
  for (const Node& item : node.items) expr.args.push_back(expression_of(item));
  return expr;
}

}  // namespace

void Entry::expect(Node::Kind kind, std::string_view wanted) const {
  if (node_ == nullptr || node_->kind == kind) return;
  refuse(node_->kind == Node::Kind::table || kind == Node::Kind::table ? node_->key_span : node_->span,
         fmt::format("'{}' must be {}, not {}", path_, wanted, described(node_->kind)));
}

Entry Entry::child(const Node* node, std::string_view name) const {
  Entry entry = *this;
  entry.node_ = node;
  entry.path_ += path_.empty() ? "" : ".";
  entry.path_ += name;
  entry.site_ = site_within(site_, name);
  return entry;
}

Entry Entry::holding(const Node& node) const {
  Entry entry = *this;
  entry.node_ = &node;
  return entry;
}

Entry Entry::operator[](std::string_view name) const {
  expect(Node::Kind::table, "a table, as in { key = value }");
  return child(node_ != nullptr ? node_->find(name) : nullptr, name);
}

const Entry& Entry::only(const KeyTable& table) const {
  expect(Node::Kind::table, "a table, as in { key = value }");
  if (node_ == nullptr) return *this;
  for (const Node& item : node_->items) {
    const auto is_its_key = [&](const Key& key) { return key.name == item.key; };
    if (std::ranges::any_of(table.own, is_its_key) || std::ranges::any_of(table.shared, is_its_key)) continue;
    std::vector<std::string> known;
    for (const Key& key : table.all()) known.emplace_back(key.name);
    refuse(item.key_span,
           fmt::format("there is no key '{}' {}.{}", item.key,
                       path_.empty() ? "at the top of a scenario" : "in " + path_, hint_among(item.key, known)));
  }
  return *this;
}

std::vector<Entry> Entry::members(std::size_t limit) const {
  expect(Node::Kind::table, "a table, as in { name = value }");
  std::vector<Entry> entries;
  if (node_ == nullptr) return entries;
  if (node_->items.size() > limit) {
    refuse(node_->items[limit].key_span, fmt::format("'{}' has more entries than the limit of {}", path_, limit));
  }
  for (const Node& item : node_->items) entries.push_back(child(&item, item.key));
  return entries;
}

// An entry of a list is known by its content, so that adding or moving another changes none of its draws.
std::vector<Entry> Entry::each() const {
  std::vector<Entry> entries;
  if (node_ == nullptr) return entries;
  const bool list = node_->kind == Node::Kind::list;
  std::map<Site, std::uint64_t> twins;
  for (const Node& item : list ? std::span(node_->items) : std::span(node_, 1)) {
    Entry entry = holding(item);
    if (list) entry.path_ += "." + std::to_string(entries.size());
    const Site content = site_within(site_, inline_text(item, true));
    entry.site_ = site_within(content, "", twins[content]++);
    entries.push_back(std::move(entry));
  }
  return entries;
}

Entry Entry::required(std::string_view name, std::string_view example) const {
  Entry entry = (*this)[name];
  if (!entry)
    refuse(node_->key_span, fmt::format("'{}' needs the key '{}', as in {} = {}", path_, name, name, example));
  return entry;
}

FormulaPtr Entry::formula_of(Expr expr) const {
  number_calls(expr);
  return std::make_shared<const Formula>(Formula{
      std::move(expr), path_, site_, node_->kind == Node::Kind::text ? node_->text : inline_text(*node_, false)});
}

FormulaPtr Entry::formula() const { return node_ != nullptr ? formula_of(expression_of(*node_)) : nullptr; }

FormulaPtr Entry::name_or_formula(bool (*is_whole_name)(std::string_view)) const {
  expect(Node::Kind::text, "a name in quotes");
  if (node_ == nullptr || !is_whole_name(node_->text)) return formula();
  return formula_of({.kind = Expr::Kind::name, .text = node_->text, .span = node_->span});
}

std::vector<Definition> Entry::definitions() const {
  std::vector<Definition> found;
  for (const Entry& member : members(limits::entries)) found.push_back({member.key(), member.formula()});
  return found;
}

SaySpec Entry::say() const {
  SaySpec say;
  if (node_ == nullptr) return say;
  const std::string whole = text();
  if (whole.size() > limits::formula_bytes) {
    refuse(node_->span, fmt::format("this text is longer than the limit of {} characters", limits::formula_bytes));
  }
  const auto fail = [&](std::size_t begin, std::size_t end, const std::string& cause) {
    throw InputError(node_->span.locate_within(begin, end), cause);
  };
  Expr values{.kind = Expr::Kind::vector, .span = node_->span};
  say.texts.emplace_back();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const char c = whole[at];
    const bool brace = c == '{' || c == '}';
    if (!brace || whole[at + 1] == c) {
      say.texts.back() += c;
      at += brace ? 1 : 0;
      continue;
    }
    const std::size_t end = whole.find('}', at);
    if (c == '}') fail(at, at + 1, "this '}' closes nothing. Write '}}' for the sign itself.");
    if (end == std::string::npos)
      fail(at, at + 1, "this '{' is never closed. Add a '}', or write '{{' for the sign itself.");
    const std::size_t colon = std::min(whole.find(':', at), end);
    values.args.push_back(parse_formula(std::string_view(whole).substr(at + 1, colon - at - 1), node_->span, at + 1));
    say.formats.push_back(colon < end ? whole.substr(colon + 1, end - colon - 1) : "");
    if (!is_number_format(say.formats.back()))
      fail(colon + 1, end, "this is no number format. Try .2f, .3g, d or .0%.");
    say.texts.emplace_back();
    at = end;
  }
  say.formula = formula_of(std::move(values));
  return say;
}

std::string Entry::text() const {
  expect(Node::Kind::text, "text in quotes");
  return node_ != nullptr ? node_->text : "";
}

Name Entry::name() const {
  expect(Node::Kind::text, "a name in quotes");
  if (node_->text.empty()) refuse(node_->span, fmt::format("'{}' needs a name between these quotes", path_));
  return {node_->text, node_->span};
}

std::optional<Name> Entry::optional_name() const { return node_ != nullptr ? std::optional(name()) : std::nullopt; }

std::vector<Name> Entry::names() const {
  std::vector<Name> found;
  for (const Entry& entry : each()) found.push_back(entry.name());
  if (node_ != nullptr && found.empty()) refuse(node_->span, fmt::format("'{}' needs at least one name", path_));
  return found;
}

bool Entry::flag(bool otherwise) const {
  expect(Node::Kind::truth, "true or false, without quotes");
  return node_ != nullptr ? node_->number != 0 : otherwise;
}

int Entry::choice(std::string_view what, std::span<const std::string> words) const {
  if (node_ == nullptr) return 0;
  const std::string word = name().text;
  const auto found = std::ranges::find(words, word);
  if (found == words.end())
    refuse(node_->span, fmt::format("there is no {} '{}'.{}", what, word, hint_among(word, words)));
  return static_cast<int>(found - words.begin());
}

int Entry::choice(const Words& words) const {
  return choice(words.what, std::vector<std::string>(words.list.begin(), words.list.end()));
}

}  // namespace covey::detail
