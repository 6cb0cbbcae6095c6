#pragma once

#include <string>

namespace covey::server {

/// A JSON Schema (draft-07) of scenario files. It checks keys, words and kinds of value, but not formulas or names.
std::string scenario_json_schema();

}  // namespace covey::server
