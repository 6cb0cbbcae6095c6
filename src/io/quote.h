#pragma once

#include <string>
#include <string_view>

namespace covey::detail {

/// A user's text as a table shows it. Control codes are spelled out, and an apostrophe goes before anything that a
/// spreadsheet would take for a formula. A plain number, such as `-1.5`, stays as it is.
std::string inert_text(std::string_view text);

/// That text as one CSV cell.
std::string csv_text(std::string_view text);

/// A JSON string, quotes included, with no control code left raw.
std::string json_text(std::string_view text);

/// As `number_text`, but `null` for what JSON cannot hold.
std::string json_number(double value);

}  // namespace covey::detail
