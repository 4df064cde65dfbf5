#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Returns a GPU's engine for weather that changes. A group of neighbouring batches goes through the periods
/// together, and so shares each period's metrics. Batches that do not fit the device or the host's budget
/// burn on the CPU, and are counted in the tally's `batches_left_to_cpu`.
std::unique_ptr<SpreadEngine> make_gpu_period_engine(Gpu& gpu, std::size_t gpu_bytes,
                                                     const SpreadProblems& problems,
                                                     const BurnOptions& options);

}  // namespace burnscape
