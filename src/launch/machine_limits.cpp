#include "launch/machine_limits.hpp"
#include "base/text.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace burnscape {
namespace {

namespace fs = std::filesystem;

/// Applies the limits of one cgroup. For no limit, version 2 writes "max", and version 1 -1 or a huge number.
void add_limits(const fs::path& group, GroupLimits& limits) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(group / name) >> bytes && bytes > 0 && bytes < 0x1p62)
      limits.memory_bytes = std::min(bytes, limits.memory_bytes.value_or(bytes));
  }
  double quota = 0;
  double period = 0;
  const bool is_read = std::ifstream(group / "cpu.max") >> quota >> period ||
                       (std::ifstream(group / "cpu.cfs_quota_us") >> quota &&
                        std::ifstream(group / "cpu.cfs_period_us") >> period);
  if (!is_read || quota <= 0 || period <= 0) return;
  const auto cores = static_cast<int>(std::min(1e6, std::ceil(quota / period)));
  limits.cores = std::min(cores, limits.cores.value_or(cores));
}

}  // namespace

GroupLimits group_limits(const fs::path& root) {
  GroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is number:controllers:path. Version 2 names no controllers, and is mounted at the top.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    fs::path group = root / "sys/fs/cgroup" / controllers;
    add_limits(group, limits);
    for (const fs::path& step : fs::path(path).relative_path()) add_limits(group /= step, limits);
  }
  return limits;
}

double usable_memory_bytes(const GroupLimits& limits) {
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min(
      {physical, limits.memory_bytes.value_or(physical), static_cast<double>(address_space.rlim_cur)});
}

double number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? parse_number(text).value_or(0) : 0;
}

int default_threads(int core_share, int ranks_on_node) {
  if (const char* asked = std::getenv("OMP_NUM_THREADS"))
    return std::max(1, static_cast<int>(std::strtol(asked, nullptr, 10)));
  return std::max(1, std::min(core_share, group_limits().cores.value_or(INT32_MAX) / ranks_on_node));
}

double memory_share_bytes(int ranks_on_node) {
  constexpr double usable_share = 0.85;
  double node_bytes = usable_memory_bytes();
  for (const double mebibytes :
       {number_in("SLURM_MEM_PER_NODE"), number_in("SLURM_MEM_PER_CPU") * number_in("SLURM_CPUS_ON_NODE")}) {
    if (mebibytes > 0) node_bytes = std::min(node_bytes, mebibytes * 0x1p20);
  }
  return std::floor(usable_share * node_bytes / ranks_on_node);
}

}  // namespace burnscape
