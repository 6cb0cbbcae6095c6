#pragma once

#include <string>

#include "scenario/entry.h"

namespace covey::detail {

/// The names that `read_color` knows, in lower case.
std::vector<std::string> color_names();

/// Every word that `read_color_map` accepts.
std::vector<std::string> color_map_words();

/// `#rrggbb` for `#rgb`, `#rrggbb` or a colour's name; `otherwise` where the key is absent.
std::string read_color(const Entry& entry, const std::string& otherwise);

/// The colours of the map with this name, or of the usual map where the key is absent. None for `"distinct"`.
std::vector<std::string> read_color_map(const Entry& entry);

/// The colour of a species that names none.
std::string default_color(std::size_t species);

}  // namespace covey::detail
