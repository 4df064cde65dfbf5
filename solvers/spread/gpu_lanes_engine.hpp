#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// The room that a cluster is given. One that outgrows it burns again with twice as much.
struct BatchRoom {
  int reach = 384;            ///< In cells, beyond the ignitions.
  std::uint32_t pages = 256;  ///< Of 16 x 16 cells.
};

struct GpuBudget {
  std::size_t bytes = 0;
  BatchRoom first_room;
};

/// The travel-time engine on a GPU. What does not fit the budget burns on the CPU, and is counted in the
/// tally's `batches_left_to_cpu`. It keeps no arrival times.
std::unique_ptr<SpreadEngine> make_gpu_lanes_engine(Gpu& gpu, const GpuBudget& budget,
                                                    SpreadProblems problems, const BurnOptions& options);

}  // namespace burnscape
