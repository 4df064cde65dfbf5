#pragma once

#include <cstdint>
#include <functional>

#include "plan/memory_plan.hpp"

namespace burnscape {

/// A WriteCost holds what the time to write a result depends on, apart from its size.
struct WriteCost {
  int fields = 2;              ///< The number of rasters in the result.
  double pack_s_per_cell = 0;  ///< The time to compress one cell of one raster.
};

/// A JobSize holds the size of a job, and its costs on one core as a short pilot run measured them. The
/// service stores these members under their names (see job_estimate.hpp).
struct JobSize {
  std::int64_t cells = 0;  ///< The cells of the storage tiles that have data.
  double read_s = 0;

  std::int64_t wind_patches = 0;  ///< This is 0 when no wind is solved.
  Box widest_patch;
  double wind_s = 0;

  std::int64_t fires = 0;
  double cells_per_fire = 0;
  double sweep_s = 0;            ///< The time to burn all fires over links that are already built.
  double slowest_cluster_s = 0;  ///< The time of the slowest batch, which cores cannot share.
  double link_s_per_cell = 0;
  int link_sets = 1;           ///< There is a set of links for each distinct wind and moisture.
  double unshared_link_s = 0;  ///< The time to build links if no batch could reuse another's.
  WriteCost write;
};

/// PhaseSeconds holds the wall time of each phase of a run.
struct PhaseSeconds {
  double read = 0;
  double wind = 0;
  double fire = 0;
  double write = 0;

  [[nodiscard]] double total() const { return read + wind + fire + write; }
};

/// Estimates the wall time of a run on CPUs, with `threads` threads on each rank.
PhaseSeconds estimate_seconds(const JobSize& job, int ranks, int threads);
double estimate_write_seconds(WriteCost cost, std::int64_t cells, double fires, int ranks);

/// Estimates one rank's peak memory, which never exceeds its budget.
double estimate_memory_bytes(const JobSize& job, const MemoryPlan& memory, int ranks, int threads);
/// Returns a budget that holds a wind patch and the largest likely fire, and leaves the caches useful room.
std::size_t comfortable_budget(const JobSize& job, const MemoryPlan& memory, int threads);

/// Estimates the peak use of disk, when the checkpoint and the outputs both exist.
double estimate_disk_bytes(const JobSize& job);

/// JobNeeds are what a case costs on the machine that ran its pilots.
struct JobNeeds {
  JobSize size;
  std::size_t held_bytes = 0;  ///< Each rank holds these for the whole run, beside the program itself.
  /// Returns the fewest ranks among which a wind patch fits in memory. Throws if `max_ranks` are too few.
  std::function<int(const MemoryPlan& memory, int max_ranks)> min_ranks;
};

}  // namespace burnscape
