#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Returns the most batches that all threads together burn as groups, if memory allows. So many take a few
/// seconds.
double batches_in_group(double duration_s);

/// Returns the period engine, for weather that changes. It runs on a GPU or, if `gpu` is null, on threads.
///
/// A group of neighbouring batches goes through the periods together. So its fires share each period's link
/// times, and none are kept beyond the period's end.
std::unique_ptr<SpreadEngine> make_period_engine(Gpu* gpu, std::size_t gpu_bytes, SpreadProblems problems,
                                                 const BurnOptions& options);

}  // namespace burnscape
