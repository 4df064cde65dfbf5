#pragma once

#include "solvers/spread/period_stepper.hpp"
#include "solvers/spread/spread_engine.hpp"

namespace burnscape {

/// A cluster's fires at the end of their last period.
struct GrownBatch {
  const FireBatch& batch;
  std::span<GrowingFire> fires;
  Box window;
  const SpreadProblem& problem;
  const BurnOptions& options;
  LandTiles& land;
};

/// Adds all that is wanted of them to a tally.
void accumulate(const GrownBatch& grown, Tally& tally);

}  // namespace burnscape
