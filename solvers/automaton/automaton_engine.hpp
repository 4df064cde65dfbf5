#pragma once

#include "kernels/device/gpu.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// Returns the engine of the stepped automaton. It burns one batch at a time on a GPU or, if `gpu` is null,
/// one on each thread. A batch that needs more than `gpu_bytes` burns on the CPU.
std::unique_ptr<SpreadEngine> make_automaton_engine(Gpu* gpu, std::size_t gpu_bytes,
                                                    const SpreadProblems& problems,
                                                    const BurnOptions& options);

}  // namespace burnscape
