#pragma once

#include <span>

#include "scenario/keys.h"
#include "scenario/spec.h"

namespace covey::detail {

/// A value of the document, or its absence, with the key path that leads to it. Reading it as the wrong thing throws
/// `InputError`.
class Entry {
 public:
  explicit Entry(const Node& document) : node_(&document) {}

  explicit operator bool() const { return node_ != nullptr; }
  const Node& node() const { return *node_; }
  Name key() const { return {node_->key, node_->key_span}; }

  /// The key of a table.
  Entry operator[](std::string_view name) const;
  /// Refuses any other key.
  const Entry& only(const KeyTable& table) const;
  /// The entries of a table whose keys the user chooses.
  std::vector<Entry> members(std::size_t limit) const;
  /// The entries of a list, or a single value as a list of one.
  std::vector<Entry> each() const;
  /// Refuses this table unless it has the key.
  Entry required(std::string_view name, std::string_view example) const;
  /// The same path with another value: for defaults, and for values that are inherited.
  Entry holding(const Node& node) const;

  FormulaPtr formula() const;
  /// As `formula`, but text that `is_whole_name` accepts is one name, whatever signs it holds.
  FormulaPtr name_or_formula(bool (*is_whole_name)(std::string_view)) const;
  std::vector<Definition> definitions() const;
  SaySpec say() const;
  std::string text() const;
  Name name() const;
  std::optional<Name> optional_name() const;
  std::vector<Name> names() const;
  bool flag(bool otherwise) const;
  /// The index of this word among `words`; 0 if it is absent.
  int choice(std::string_view what, std::span<const std::string> words) const;
  int choice(const Words& words) const;

 private:
  void expect(Node::Kind kind, std::string_view wanted) const;
  Entry child(const Node* node, std::string_view name) const;
  FormulaPtr formula_of(Expr expr) const;

  const Node* node_;
  std::string path_;
  Site site_ = 0;
};

}  // namespace covey::detail
