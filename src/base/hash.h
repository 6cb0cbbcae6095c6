#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace covey::detail {

/// XXH64, whose values are fixed by its specification.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// XXH3 as 16 hexadecimal digits, as a sweep's record stores it.
std::string digest(std::string_view bytes);

}  // namespace covey::detail
