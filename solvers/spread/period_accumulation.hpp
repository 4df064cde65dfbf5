#pragma once

#include "solvers/spread/gpu_period_stepper.hpp"
#include "solvers/spread/land_tiles.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// A GrownBatch is a batch's fires at the end of their last period.
struct GrownBatch {
  const FireBatch& batch;
  std::span<GrowingFire> fires;
  Box window;
  const SpreadProblem& problem;
  const BurnOptions& options;
  LandTiles& land;
};

/// Adds the batch's counts, sums and records to a tally.
void accumulate(const GrownBatch& grown, Tally& tally);

}  // namespace burnscape
