#pragma once

#include <string>

namespace covey::server {

/// The keys, functions and built-in names of the language, as JSON in the form of viewer/src/editing/vocabulary.ts.
std::string vocabulary_report();

}  // namespace covey::server
