#pragma once

#include <functional>
#include <string>

namespace covey::detail {

/// Gives the next part of a file at each call, and an empty one at its end. Throws `InputError`, without a location.
using NextBlock = std::function<std::string()>;

/// Opens a file, or standard input for `-`, and unpacks it if it is in gzip. Throws as `NextBlock` does.
/// The WebAssembly build, which has no zlib, has its own version in apps/wasm.
NextBlock open_bytes(const std::string& path);

}  // namespace covey::detail
