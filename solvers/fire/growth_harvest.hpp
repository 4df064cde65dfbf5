#pragma once

#include "solvers/fire/burner.hpp"
#include "solvers/fire/period_engine.hpp"

namespace burnscape {

/// A cluster's fires at the end of their last period.
struct GrownCluster {
  const Cluster& cluster;
  std::span<GrowingFire> fires;
  Box window;
  const FireModel& model;
  const BurnOptions& options;
  LandTiles& land;
};

/// Adds all that is wanted of them to a tally.
void harvest(const GrownCluster& grown, Tally& tally);

}  // namespace burnscape
