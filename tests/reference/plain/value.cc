#include "value.h"

#include <algorithm>
#include <cmath>

#include "covey/error.h"

namespace covey::plain {

Value list_of(Items items, int dimensions) {
  const auto is_number = [](const Value& item) { return item.type == Type::number || item.type == Type::truth; };
  if (std::ssize(items) == dimensions && std::ranges::all_of(items, is_number))
    return Vec{items[0].number(), items[1].number(), dimensions == 3 ? items[2].number() : 0};
  Value list(Type::list, {});
  list.items = std::make_shared<const Items>(std::move(items));
  return list;
}

Items items_of(const Value& value, int dimensions) {
  if (value.items) return *value.items;
  Items parts{value.vector.x, value.vector.y, value.vector.z};
  parts.resize(dimensions);
  return parts;
}

Value item_at(const Value& list, double index, int dimensions) {
  const double count = list.items ? static_cast<double>(list.items->size()) : dimensions;
  if (index != std::floor(index) || index < -count || index >= count) throw RunError("an index is out of range");
  const auto place = static_cast<int>(index < 0 ? index + count : index);
  return list.items ? (*list.items)[place] : list.vector[place];
}

Items flattened(const Value& list, const ListInfo& shape, int dimensions) {
  Items level{list};
  for (std::size_t depth = 0; depth < shape.lengths.size(); ++depth) {
    Items next;
    for (const Value& each : level) std::ranges::copy(items_of(each, dimensions), std::back_inserter(next));
    level = std::move(next);
  }
  return level;
}

Value shaped(const std::vector<Vec>& innermost, const ListInfo& shape, int dimensions) {
  std::size_t used = 0;
  const auto part = [&](const auto& inner, std::size_t depth) -> Value {
    if (depth == shape.lengths.size()) return {shape.type, innermost.at(used++)};
    Items items;
    while (items.size() < shape.lengths[depth]) items.push_back(inner(inner, depth + 1));
    return list_of(std::move(items), dimensions);
  };
  return part(part, 0);
}

bool are_equal(const Value& a, const Value& b, int dimensions) {
  if (!a.items && !b.items) return a.vector == b.vector;
  return std::ranges::equal(items_of(a, dimensions), items_of(b, dimensions),
                            [&](const Value& one, const Value& two) { return are_equal(one, two, dimensions); });
}

}  // namespace covey::plain
