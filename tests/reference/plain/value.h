#pragma once

#include <memory>
#include <vector>

#include "covey/value.h"

namespace covey::plain {

/// A public `Value`, or a list. Types are found only as formulas run, so the number zero may stand for a zero vector.
struct Value : covey::Value {
  using covey::Value::Value;

  /// Only of a list.
  std::shared_ptr<const std::vector<Value>> items;
};
using Items = std::vector<Value>;

inline Value truth(bool holds) { return {Type::truth, {holds ? 1.0 : 0.0}}; }
inline Value agent_value(Id id) { return {Type::agent, {static_cast<double>(id)}}; }
inline Id id_in(const Value& value) { return static_cast<Id>(value.number()); }

/// As many numbers as the world has axes make a vector, which is how each can stand for the other.
Value list_of(Items items, int dimensions);
/// The items of a list, or the parts of a vector.
Items items_of(const Value& value, int dimensions);
/// Throws `RunError` unless the index is one that Python would take.
Value item_at(const Value& list, double index, int dimensions);

/// A list's innermost items in order, and the list that has them.
Items flattened(const Value& list, const ListInfo& shape, int dimensions);
Value shaped(const std::vector<Vec>& innermost, const ListInfo& shape, int dimensions);

bool are_equal(const Value& a, const Value& b, int dimensions);

}  // namespace covey::plain
