#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>

namespace covey::detail {

/// What Linux's control groups allow a process, as a container, Slurm or systemd sets them. Infinity is no limit.
struct Quota {
  double processors = std::numeric_limits<double>::infinity();
  double bytes = std::numeric_limits<double>::infinity();
};

/// The tightest limits of this process's groups and of all groups above them, in cgroup 1 and 2. `root` holds `proc`.
Quota read_quota(const std::filesystem::path& root = "/");

/// Read once. Tests may change it.
Quota& process_quota();

/// The processors that this process may use.
int usable_processors();

/// Whether the process can fill so many more bytes. Past its quota an allocation succeeds, and the kernel then kills
/// it.
bool fits_in_quota(std::size_t bytes);

}  // namespace covey::detail
