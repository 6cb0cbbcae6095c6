#include "base/buffer.h"

#include <cstdint>
#include <cstdlib>
#include <new>

#include "base/host.h"

namespace covey::detail {

std::shared_ptr<void> allocate_zeroed(std::uint64_t wanted_bytes) {
  if (wanted_bytes > std::uint64_t{PTRDIFF_MAX}) throw std::bad_alloc();
  const auto bytes = static_cast<std::size_t>(wanted_bytes);
  constexpr std::size_t line = 64;
  constexpr std::size_t page = 4096;
  const bool large = bytes >= 16 * page;
  // Asking the host takes as long as filling a few pages, so small blocks go unchecked.
  if (bytes >= 256 * page && !host::has_memory_for(bytes)) throw std::bad_alloc();
  const std::shared_ptr<void> block(std::calloc(bytes + (large ? page : 0) + line, 1), std::free);
  if (!block) throw std::bad_alloc();
  auto* const base = static_cast<char*>(block.get());
  const auto address = reinterpret_cast<std::uintptr_t>(base);
  if (bytes >= 1024 * page) host::prefer_huge_pages(base + (round_up(address, page) - address), bytes);
  // calloc starts all large blocks at one offset in a page, so columns that are read side by side would compete for the
  // same cache sets. A hash of the address shifts each by up to 63 lines.
  const std::size_t stagger = large ? (address / page * 0x9E3779B97F4A7C15U >> 58U) * line : 0;
  return {block, base + (round_up(address, line) - address) + stagger};
}

}  // namespace covey::detail
