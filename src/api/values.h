#pragma once

#include "engine/settings.h"

// Checks of the values that hosts give. They throw `InputError`.
namespace covey::detail {

/// A number may stand for a truth value, and for an agent, where it is one. `what` names the value in a message.
void check_value(const Value& value, Type type, int dimensions, const std::string& what);

ParameterValue checked_parameter(const Schema& schema, std::string_view name, const Value& value);

}  // namespace covey::detail
