#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "base/host.h"
#include "host/quota.h"

namespace covey::detail::host {

// Past a control group's limit an allocation still succeeds, and the kernel kills the process when it fills the pages.
bool has_memory_for(std::size_t bytes) {
  if (std::isinf(process_quota().bytes)) return true;
  // Pages of files do not count, since the kernel drops them before it kills.
  double mapped = 0, resident = 0, of_files = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files;
  const double held = (resident - of_files) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return held + static_cast<double>(bytes) <= process_quota().bytes;
}

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(start, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace covey::detail::host
