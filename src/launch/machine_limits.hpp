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

}  // namespace burnscape
