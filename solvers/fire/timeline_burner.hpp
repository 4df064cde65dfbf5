#pragma once

#include "kernels/gpu.hpp"
#include "solvers/fire/burner.hpp"

namespace burnscape {

/// Of all threads together, where the memory allows. Such a batch takes a few seconds.
double clusters_in_batch(double duration_s);

/// The travel-time engine for models with timelines: on a GPU, or without one on threads.
///
/// A batch of neighbouring clusters goes through the periods together. So they share each period's link
/// times, and no period's are kept beyond its end.
std::unique_ptr<Burner> make_timeline_burner(Gpu* gpu, std::size_t gpu_bytes, FireModels models,
                                             const BurnOptions& options);

}  // namespace burnscape
