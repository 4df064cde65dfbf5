#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// The stepped automaton: on a GPU a cluster at a time, or without one on threads over clusters. A cluster
/// that needs more than `gpu_bytes` burns on the CPU.
std::unique_ptr<SpreadEngine> make_automaton_engine(Gpu* gpu, std::size_t gpu_bytes, SpreadProblems problems,
                                                    const BurnOptions& options);

}  // namespace burnscape
