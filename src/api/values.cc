#include "api/values.h"

#include <fmt/format.h>

#include "base/limits.h"
#include "base/text.h"

namespace covey::detail {

void check_value(const Value& value, Type type, int dimensions, const std::string& what) {
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds) throw InputError(fmt::format("{} takes {}", what, wanted));
  };
  const Vec parts = value.vector;
  require((value.type == Type::vector) == (type == Type::vector),
          type == Type::vector ? "a vector" : "a number, not a vector");
  require(!std::isnan(parts.x) && !std::isnan(parts.y) && !std::isnan(parts.z), "a number, not NaN");
  require(dimensions == 3 || parts.z == 0, "a vector with no z in a 2D world");
  require(type != Type::truth || parts.x == 0 || parts.x == 1, "true or false");
  require(type != Type::agent || (parts.x >= nobody && parts.x < limits::id && parts.x == std::floor(parts.x)),
          "an agent's id");
}

ParameterValue checked_parameter(const Schema& schema, std::string_view name, const Value& value) {
  std::vector<std::string> known;
  for (const Schema::Parameter& parameter : schema.parameters) {
    if (parameter.name == name) {
      if (parameter.type == Type::list)
        throw InputError(
            fmt::format("the parameter '{}' takes a list of {} numbers", name, schema.size_of(parameter.list)));
      check_value(value, parameter.type, schema.dimensions, "the parameter '" + parameter.name + "'");
      return {known.size(), value};
    }
    known.push_back(parameter.name);
  }
  throw InputError(fmt::format("there is no parameter '{}'.{}", name, hint_among(name, known)));
}

}  // namespace covey::detail
