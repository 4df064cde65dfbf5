#pragma once

#include "solvers/spread/spread_engine.hpp"
#include "solvers/spread/window.hpp"

namespace burnscape {

/// A SettledBatch is a batch whose arrival times in its window are final.
template <class Tick>
struct SettledBatch {
  const FireBatch& batch;
  const SpreadProblem& problem;
  const BurnOptions& options;
  const Window<Tick>& window;
  const LaneKernels<Tick>& kernels;
  const EmberKeys& ember_keys;
  std::uint32_t is_fire = 0;
};

/// Adds the batch's counts, sums and records to a tally, and leaves the window's cells as zeros.
template <class Tick>
void accumulate(const SettledBatch<Tick>& settled, Tally& tally);

}  // namespace burnscape
