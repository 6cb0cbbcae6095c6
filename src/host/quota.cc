#include "host/quota.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace covey::detail {
namespace {

/// A line of /proc/self/mountinfo that shows a tree of control groups.
struct GroupMount {
  /// The group at the top of the mount, and the folder that shows it.
  std::filesystem::path group, folder;
  /// Such as `rw,cpu,cpuacct`; empty for cgroup 2, which has one tree for all controllers.
  std::string controllers;

  /// `wanted` is as in /proc/self/cgroup.
  bool shows(const std::string& wanted) const {
    return ("," + controllers + ",").find("," + wanted + ",") != std::string::npos;
  }
};

std::vector<GroupMount> group_mounts(const std::filesystem::path& root) {
  std::vector<GroupMount> mounts;
  std::ifstream file(root / "proc/self/mountinfo");
  for (std::string line; std::getline(file, line);) {
    std::istringstream text(line);
    const std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
    // After six or more fields come a dash, the type, the source and the options.
    if (words.size() < 10 || !words.end()[-3].starts_with("cgroup")) continue;
    mounts.push_back({words[3], root / words[4].substr(1), words.end()[-3] == "cgroup2" ? "" : words.back()});
  }
  return mounts;
}

/// A group without a limit has `max` in cgroup 2, and -1 or a huge number in cgroup 1.
void tighten_by_group(const std::filesystem::path& folder, Quota& quota) {
  double time = 0, period = 0, bytes = 0;
  if (!(std::ifstream(folder / "cpu.max") >> time >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> time;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (!(std::ifstream(folder / "memory.max") >> bytes)) std::ifstream(folder / "memory.limit_in_bytes") >> bytes;
  if (time > 0 && period > 0) quota.processors = std::min(quota.processors, time / period);
  if (bytes > 0) quota.bytes = std::min(quota.bytes, bytes);
}

}  // namespace

Quota read_quota(const std::filesystem::path& root) {
  Quota quota;
  const std::vector<GroupMount> mounts = group_mounts(root);
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, group);) {
    for (const GroupMount& mount : mounts) {
      if (!mount.shows(controllers)) continue;
      std::filesystem::path folder = mount.folder;
      tighten_by_group(folder, quota);
      for (const std::filesystem::path& name : std::filesystem::path(group).lexically_relative(mount.group)) {
        // The process's group is not below what this mount shows.
        if (name == "..") break;
        tighten_by_group(folder /= name, quota);
      }
    }
  }
  return quota;
}

Quota& process_quota() {
  static Quota quota = read_quota();
  return quota;
}

}  // namespace covey::detail
