#pragma once

#include <string>
#include <string_view>

#include "covey/value.h"

namespace covey::detail {

/// A value as `true`, a number, or a vector's parts between two `brackets`, such as `"[]"`. An agent is its id.
/// `write_number` turns each number into text.
template <class WriteNumber>
std::string value_text(const Value& value, int dimensions, std::string_view brackets, const WriteNumber& write_number) {
  if (value.type == Type::truth) return value.number() != 0 ? "true" : "false";
  if (value.type != Type::vector) return write_number(value.number());
  std::string text(1, brackets.front());
  for (int axis = 0; axis < dimensions; ++axis) text += (axis > 0 ? ", " : "") + write_number(value.vector[axis]);
  return text + brackets.back();
}

}  // namespace covey::detail
