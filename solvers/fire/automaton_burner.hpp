#pragma once

#include "kernels/gpu.hpp"
#include "solvers/fire/burner.hpp"

namespace burnscape {

/// The stepped automaton: on a GPU a cluster at a time, or without one on threads over clusters. A cluster
/// that needs more than `gpu_bytes` burns on the CPU.
std::unique_ptr<Burner> make_automaton_burner(Gpu* gpu, std::size_t gpu_bytes, FireModels models,
                                              const BurnOptions& options);

}  // namespace burnscape
