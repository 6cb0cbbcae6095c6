#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace covey::detail {

/// The shortest text that reads back to the same bits, whatever the locale.
std::string number_text(double value);

/// The text with control codes and broken UTF-8 spelled out, so that it cannot command a terminal.
std::string printable(std::string_view text);

/// The number of characters in UTF-8 text.
std::size_t character_count(std::string_view text);

/// " Did you mean 'x'?" for the known name that is nearest to `name`, or nothing where none is near.
std::string did_you_mean(std::string_view name, std::span<const std::string> known);

/// As `did_you_mean`, but lists the known names where none is near.
std::string hint_among(std::string_view name, std::span<const std::string> known);

}  // namespace covey::detail
