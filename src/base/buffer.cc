#include "base/buffer.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include "base/quota.h"

namespace covey::detail {

std::shared_ptr<void> allocate_zeroed(std::size_t bytes) {
  constexpr std::size_t line = 64;
  constexpr std::size_t page = 4096;
  const bool large = bytes >= 16 * page;
  // Asking costs as much as filling a few pages.
  if (bytes >= 256 * page && !fits_in_quota(bytes)) throw std::bad_alloc();
  const std::shared_ptr<void> block(std::calloc(bytes + (large ? page : 0) + line, 1), std::free);
  if (!block) throw std::bad_alloc();
  auto* const base = static_cast<char*>(block.get());
  const auto address = reinterpret_cast<std::uintptr_t>(base);
#ifdef MADV_HUGEPAGE
  if (bytes >= 1024 * page) madvise(base + (round_up(address, page) - address), bytes, MADV_HUGEPAGE);
#endif
  // Large blocks all start at the same place in a page, where columns read side by side would share cache sets.
  const std::size_t stagger = large ? (address / page * 0x9E3779B97F4A7C15U >> 58U) * line : 0;
  return {block, base + (round_up(address, line) - address) + stagger};
}

}  // namespace covey::detail
