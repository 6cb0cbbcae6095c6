#include "host/read_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <vector>

#include "covey/error.h"

namespace covey::detail {

std::string read_file(const std::string& path, std::size_t limit) {
  const auto refuse = [&](const std::string& cause) { return InputError(Location{.file = path}, cause); };
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) throw refuse("cannot be read: " + std::generic_category().message(errno));
  std::string bytes;
  std::vector<char> block(1U << 16U);
  while (const std::size_t got = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), got);
    if (bytes.size() > limit) throw refuse(fmt::format("is larger than the limit of {} MiB", limit >> 20U));
  }
  if (std::ferror(file.get()) != 0) throw refuse("cannot be read: " + std::generic_category().message(errno));
  return bytes;
}

}  // namespace covey::detail
