#pragma once

#include <filesystem>
#include <optional>

namespace burnscape {

/// What the control groups of a process allow it, as in a container. Each is the least over its group and all
/// those above it, in version 1 or 2.
struct GroupLimits {
  std::optional<double> memory_bytes;
  std::optional<int> cores;  ///< The quota of processor time, rounded up.
};

/// `root` stands for "/", under which /proc/self/cgroup and /sys/fs/cgroup are read.
GroupLimits group_limits(const std::filesystem::path& root = "/");

/// Returns the machine's memory, or less where a control group or a limit on the address space allows less.
double usable_memory_bytes();

}  // namespace burnscape
