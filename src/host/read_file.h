#pragma once

#include <cstddef>
#include <string>

namespace covey::detail {

/// Throws `InputError` if the file cannot be read or is longer than `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

}  // namespace covey::detail
