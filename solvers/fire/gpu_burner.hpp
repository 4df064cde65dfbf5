#pragma once

#include "kernels/gpu.hpp"
#include "solvers/fire/burner.hpp"

namespace burnscape {

/// The room that a cluster is given. One that outgrows it burns again with twice as much.
struct ClusterRoom {
  int reach = 384;            ///< In cells, beyond the ignitions.
  std::uint32_t pages = 256;  ///< Of 16 x 16 cells.
};

struct GpuBudget {
  std::size_t bytes = 0;
  ClusterRoom first_room;
};

/// The travel-time engine on a GPU. What does not fit the budget burns on the CPU, and is counted in the
/// tally's `clusters_left_to_cpu`. It keeps no arrival times.
std::unique_ptr<Burner> make_gpu_burner(Gpu& gpu, const GpuBudget& budget, FireModels models,
                                        const BurnOptions& options);

}  // namespace burnscape
