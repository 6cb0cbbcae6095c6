#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/limits.h"
#include "base/text.h"
#include "covey/scenario.h"
#include "host/read_file.h"

namespace covey {

Scenario Scenario::load(const std::string& path_or_name, const std::vector<Override>& overrides) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path_or_name, ignored);
  const std::vector<std::string> names = bundled();
  if (std::ranges::binary_search(names, path_or_name) && (!exists(status) || is_directory(status))) {
    return from_text(bundled_text(path_or_name), path_or_name, overrides);
  }
  if (status.type() == std::filesystem::file_type::not_found) {
    const std::string file = path_or_name + ".toml";
    const std::string stem = path_or_name.substr(0, path_or_name.rfind('.'));
    throw InputError(fmt::format(
        "there is no file or bundled scenario '{}'.{}", path_or_name,
        std::filesystem::exists(file, ignored) ? " Did you mean '" + file + "'?" : detail::hint_among(stem, names)));
  }
  return from_text(detail::read_file(path_or_name, detail::limits::scenario_bytes), path_or_name, overrides);
}

}  // namespace covey
