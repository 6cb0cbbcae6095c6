#include "scenario/like.h"

#include <fmt/format.h>

#include "base/limits.h"

namespace covey::detail {
namespace {

/// Which of the three forms of move a key belongs to, or 0.
int form_of(const Node& key) {
  return key.key == "heading" || key.key == "speed" ? 1 : key.key == "velocity" ? 2 : key.key == "acceleration" ? 3 : 0;
}

void merge(Node& inherited, const Node& own, int depth, bool holds_moves) {
  const bool is_move = holds_moves || (depth == 1 && own.key == "move");
  for (const Node& item : own.items) {
    if (is_move && form_of(item) != 0) {
      std::erase_if(inherited.items,
                    [&](const Node& old) { return form_of(old) != 0 && form_of(old) != form_of(item); });
    }
  }
  for (const Node& item : own.items) {
    Node* const old = inherited.find(item.key);
    if (old == nullptr) {
      inherited.items.push_back(item);
    } else if (old->kind == Node::Kind::table && item.kind == Node::Kind::table) {
      merge(*old, item, depth + 1, depth == 1 && own.key == "states");
    } else {
      *old = item;
    }
  }
  inherited.key = own.key;
  inherited.key_span = own.key_span;
}

/// Long text counts for as much as the keys that could stand in its room.
std::size_t size_of(const Node& node) {
  std::size_t size = 1 + node.text.size() / 8;
  for (const Node& item : node.items) size += size_of(item);
  return size;
}

}  // namespace

std::vector<Node> with_inherited_keys(const std::vector<Entry>& species, std::span<const std::string> names) {
  std::vector<std::optional<Node>> merged(species.size());
  std::vector<bool> begun(species.size());
  std::size_t total = 0;
  const auto resolve = [&](const auto& self, std::size_t index) -> const Node& {
    std::optional<Node>& result = merged[index];
    if (result) return *result;
    const Entry like = species[index]["like"];
    if (begun[index]) {
      refuse(like.node().span,
             fmt::format("'{}' is like itself, directly or through others. Remove one 'like'.", names[index]));
    }
    begun[index] = true;
    const std::size_t own_size = size_of(species[index].node());
    const Node* const parent = like ? &self(self, like.choice("species", names)) : nullptr;
    total += own_size + (parent != nullptr ? size_of(*parent) : 0);
    if (total > limits::species_keys) {
      refuse(species[index].key().span,
             fmt::format(
                 "{}the species up to here are larger than the limit of {} keys, counting 8 bytes of text as a key",
                 parent != nullptr ? "with 'like' written out, " : "", limits::species_keys));
    }
    Node& node = result.emplace(parent != nullptr ? *parent : species[index].node());
    if (parent != nullptr) merge(node, species[index].node(), 0, false);
    return node;
  };
  std::vector<Node> tables;
  tables.reserve(species.size());
  for (std::size_t index = 0; index < species.size(); ++index) tables.push_back(resolve(resolve, index));
  return tables;
}

}  // namespace covey::detail
