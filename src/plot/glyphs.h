#pragma once

#include <string>

namespace covey::detail {

/// The characters of a text, each once, that the font of pictures and plots lacks and so draws as empty boxes.
std::string characters_without_glyphs(const std::string& text, bool bold);

}  // namespace covey::detail
