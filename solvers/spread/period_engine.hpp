#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Of all threads together, where the memory allows. Such a batch takes a few seconds.
double batches_in_group(double duration_s);

/// The travel-time engine for models with timelines: on a GPU, or without one on threads.
///
/// A batch of neighbouring clusters goes through the periods together. So they share each period's link
/// times, and no period's are kept beyond its end.
std::unique_ptr<SpreadEngine> make_period_engine(Gpu* gpu, std::size_t gpu_bytes, SpreadProblems problems,
                                                 const BurnOptions& options);

}  // namespace burnscape
