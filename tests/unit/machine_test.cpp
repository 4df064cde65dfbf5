#include "launch/machine_limits.hpp"
#include "launch/slurm.hpp"
#include "tests/support/files.hpp"

namespace burnscape::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Machine : public ::testing::Test {
 protected:
  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((scratch / name).parent_path());
    scratch.write(name, text);
  }
  /// Puts a shell script first on the PATH, under the name of one of SLURM's commands.
  void stand_in(const std::string& command, const std::string& script) const {
    scratch.write(command, "#!/bin/sh\n" + script);
    fs::permissions(scratch / command, fs::perms::owner_all);
    setenv("PATH", ((scratch / ".").string() + ":" + path).c_str(), 1);
  }
  void TearDown() override { setenv("PATH", path.c_str(), 1); }

  Scratch scratch;
  std::string path = std::getenv("PATH");
};

TEST_F(Machine, TheTightestLimitOfACgroupAndItsParentsApplies) {
  EXPECT_FALSE(group_limits(scratch / ".").memory_bytes);
  write("proc/self/cgroup", "0::/jobs/7/task\n");
  write("sys/fs/cgroup/jobs/memory.max", "9000000000\n");
  write("sys/fs/cgroup/jobs/7/memory.max", "2000000000\n");
  write("sys/fs/cgroup/jobs/7/task/memory.max", "max\n");
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  write("sys/fs/cgroup/jobs/7/cpu.max", "max 100000\n");
  EXPECT_EQ(group_limits(scratch / ".").memory_bytes, 2e9);
  EXPECT_EQ(group_limits(scratch / ".").cores, 3);
}

TEST_F(Machine, AContainerUnderCgroupV1FindsItsLimitsAtTheRoot) {
  write("proc/self/cgroup", "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(group_limits(scratch / ".").memory_bytes, 1e9);
  EXPECT_EQ(group_limits(scratch / ".").cores, 2);
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_FALSE(group_limits(scratch / ".").cores);
}

TEST_F(Machine, EveryJobThatIsNotCompletingIsAlive) {
  stand_in("squeue", R"(case "$*$SQUEUE_PARTITION" in *--states*|*other) exit;; esac
printf '7|SIGNALING|a\n8|COMPLETING|b\n9|RESV_DEL_HOLD|a|b\n')");
  const auto jobs = Slurm({"SQUEUE_PARTITION=other"}).queued_jobs();
  ASSERT_EQ(jobs.size(), 2);
  EXPECT_EQ(jobs.at("7"), "a");
  EXPECT_EQ(jobs.at("9"), "a|b");
}

TEST_F(Machine, SbatchKeepsTheAccountAndDoesNotWait) {
  stand_in(
      "sbatch",
      R"(echo "$* $SBATCH_ACCOUNT wait=$SBATCH_WAIT" >"$0.said"; echo 'sbatch: warning 12'; echo '34;east')");
  EXPECT_EQ(Slurm({"SBATCH_ACCOUNT=fire", "SBATCH_WAIT=1"}).submit(scratch / "job.sh", {"--partition=main"}),
            "34");
  EXPECT_THAT(read_file(scratch / "sbatch.said"),
              ::testing::AllOf(HasSubstr("--partition=main"), HasSubstr("job.sh fire wait=\n")));
}

}  // namespace
}  // namespace burnscape::test
