#pragma once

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

}  // namespace covey::detail
