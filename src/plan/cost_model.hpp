#pragma once

#include <cstdint>

#include "plan/memory_plan.hpp"

namespace burnscape {

struct WriteCost {
  int fields = 2;              ///< Rasters in the result.
  double pack_s_per_cell = 0;  ///< To compress one of them once.
};

/// What a job holds, and what a pilot found its parts to cost. Seconds are those of one core.
struct JobSize {
  std::int64_t cells = 0;  ///< Of the storage tiles that have data.
  double read_s = 0;

  std::int64_t wind_patches = 0;  ///< 0 when no wind is solved.
  Box widest_patch;
  double wind_s = 0;

  std::int64_t fires = 0;
  double cells_per_fire = 0;
  double sweep_s = 0;            ///< Of all fires, over links already built.
  double slowest_cluster_s = 0;  ///< Which one core burns alone.
  double link_s_per_cell = 0;
  int link_sets = 1;           ///< One for each distinct wind and moisture.
  double unshared_link_s = 0;  ///< If no cluster could use another's links.
  double batch_bytes = 0;      ///< Of the fires that go through changing weather together.
  WriteCost write;
};

struct PhaseSeconds {
  double read = 0;
  double wind = 0;
  double fire = 0;
  double write = 0;

  [[nodiscard]] double total() const { return read + wind + fire + write; }
};

/// On CPUs.
PhaseSeconds estimate_seconds(const JobSize& job, int ranks, int threads);
/// The time to write a map of so many cells and fires.
double estimate_write_seconds(WriteCost cost, std::int64_t cells, double fires, int ranks);

/// The peak of one rank, which keeps to its budget.
double estimate_memory_bytes(const JobSize& job, const MemoryPlan& memory, int ranks, int threads);
/// A budget that holds a patch and the largest likely fire, and leaves the caches room to be of use.
std::size_t comfortable_budget(const JobSize& job, const MemoryPlan& memory, int threads);

/// At its peak, when the checkpoint and the outputs stand side by side.
double estimate_disk_bytes(const JobSize& job);

}  // namespace burnscape
