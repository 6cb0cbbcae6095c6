#include "host/quota.h"

#include <gmock/gmock.h>

#include <limits>
#include <map>
#include <utility>

#include "covey/simulation.h"
#include "science/scratch_folder.h"

namespace covey::detail {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();
constexpr const char* version_2_mount = "35 24 0:30 / /sys/fs/cgroup rw,nosuid shared:9 - cgroup2 cgroup2 rw\n";

class ControlGroups : public ScratchFolder {
 protected:
  /// The processors and bytes that are read from a folder with just these files.
  std::pair<double, double> quota_among(const std::map<std::string, std::string>& files) const {
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
      file(text, name);
    }
    const Quota quota = read_quota(path(""));
    return {quota.processors, quota.bytes};
  }
};

TEST_F(ControlGroups, TheTightestOfANestedGroupAndThoseAboveItHolds) {
  EXPECT_EQ(quota_among({{"proc/self/cgroup", "0::/slurm/job_7/step_0\n"},
                         {"proc/self/mountinfo", version_2_mount},
                         {"sys/fs/cgroup/slurm/cpu.max", "800000 100000\n"},
                         {"sys/fs/cgroup/slurm/memory.max", "9000\n"},
                         {"sys/fs/cgroup/slurm/job_7/cpu.max", "250000 100000\n"},
                         {"sys/fs/cgroup/slurm/job_7/memory.max", "max\n"},
                         {"sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "max 100000\n"},
                         {"sys/fs/cgroup/slurm/job_7/step_0/memory.max", "4000\n"},
                         {"sys/fs/cgroup/slurm/job_8/cpu.max", "100000 100000\n"}}),
            std::pair(2.5, 4000.0));
}

TEST_F(ControlGroups, InVersion1EachControllerHasItsOwnGroup) {
  EXPECT_EQ(quota_among({{"proc/self/cgroup", "5:cpuset:/b\n4:memory:/b\n3:cpu,cpuacct:/a\n0::/\n"},
                         {"proc/self/mountinfo",
                          "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                          "37 36 0:33 / /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
                          "40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"},
                         {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                         {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                         {"sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_quota_us", "150000\n"},
                         {"sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_period_us", "50000\n"},
                         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
                         {"sys/fs/cgroup/memory/a/memory.limit_in_bytes", "1\n"},
                         {"sys/fs/cgroup/memory/b/memory.limit_in_bytes", "7000\n"}}),
            std::pair(3.0, 7000.0));
}

TEST_F(ControlGroups, AContainerSeesItsOwnGroupAtTheTop) {
  EXPECT_EQ(quota_among({{"proc/self/cgroup", "0::/docker/c0ffee/inner\n"},
                         {"proc/self/mountinfo", "35 24 0:30 /docker/c0ffee /sys/fs/cgroup ro - cgroup2 none rw\n"},
                         {"sys/fs/cgroup/cpu.max", "50000 100000\n"},
                         {"sys/fs/cgroup/inner/memory.max", "600\n"}}),
            std::pair(0.5, 600.0));
}

TEST_F(ControlGroups, WithoutAnyThereIsNoLimit) { EXPECT_EQ(quota_among({}), std::pair(no_limit, no_limit)); }

class UnderQuota : public testing::Test {
 protected:
  ~UnderQuota() override { process_quota() = real_; }

 private:
  Quota real_ = process_quota();
};

TEST_F(UnderQuota, HalfAProcessorIsOneThread) {
  process_quota().processors = 0.5;
  EXPECT_EQ(available_threads(), 1);
}

TEST_F(UnderQuota, AgentsThatDoNotFitAreRefusedWithAMessage) {
  // Their ids alone take 1.6 MB.
  const Scenario crowd = Scenario::from_text("species.dot.count = 200000");
  EXPECT_EQ(Simulation(crowd, {.threads = 1}).count(), 200'000);
  process_quota().bytes = 1.5e6;
  EXPECT_THAT([&] { Simulation(crowd, {.threads = 1}).count(); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("not enough memory")));
}

}  // namespace
}  // namespace covey::detail
