#pragma once

#include <filesystem>
#include <optional>

namespace burnscape {

/// GroupLimits holds what the control groups (cgroups, version 1 or 2) of a process allow, as in a container.
/// Each limit is the minimum over the process's group and all its ancestors.
struct GroupLimits {
  std::optional<double> memory_bytes;
  std::optional<int> cores;  ///< The quota of processor time, rounded up.
};

/// Reads this process's limits from proc/self/cgroup and sys/fs/cgroup under `root`.
GroupLimits group_limits(const std::filesystem::path& root = "/");

/// Returns the machine's memory, or less where a control group or a limit on the address space allows less.
double usable_memory_bytes(const GroupLimits& limits = group_limits());

/// Returns the number in an environment variable, or 0.
double number_in(const char* variable);

/// Returns `OMP_NUM_THREADS` or else a rank's share of the cores, within any container's quota.
int default_threads(int core_share, int ranks_on_node);
/// Returns a rank's share of the memory that the machine, its control group and SLURM allow.
double memory_share_bytes(int ranks_on_node);
/// No default budget is less. Some clusters allot a token amount by default, and do not enforce it.
inline constexpr double min_default_bytes = 400e6;

}  // namespace burnscape
