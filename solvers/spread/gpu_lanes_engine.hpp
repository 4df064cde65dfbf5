#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// A BatchRoom is the device memory that a batch is given. A batch that outgrows it burns again with twice as
/// much.
struct BatchRoom {
  int reach = 384;            ///< How far the window extends beyond the ignitions, in cells.
  std::uint32_t pages = 256;  ///< A page holds the lanes of 16 x 16 cells.
};

/// A GpuBudget is the device memory that an engine may use, and the room in which each batch first tries.
struct GpuBudget {
  std::size_t bytes = 0;
  BatchRoom first_room;
};

/// Returns the lanes engine for a GPU. Batches that do not fit the budget burn on the CPU, and are counted in
/// the tally's `batches_left_to_cpu`. It keeps no arrival times. Its lanes are as wide as `duration_s` needs,
/// which is the longest scenario's unless it is given, and it must get no longer fires.
std::unique_ptr<SpreadEngine> make_gpu_lanes_engine(Gpu& gpu, const GpuBudget& budget,
                                                    const SpreadProblems& problems,
                                                    const BurnOptions& options,
                                                    std::optional<double> duration_s = {});

}  // namespace burnscape
