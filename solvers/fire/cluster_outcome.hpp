#pragma once

#include "core/tally.hpp"
#include "solvers/fire/fire_model.hpp"

namespace burnscape {

/// What a cluster's fires did, as either back end finds it. Masks have a bit for each lane.
struct ClusterOutcome {
  std::uint32_t is_fire = 0;
  std::uint32_t reached_edge = 0;
  std::array<std::int64_t, cluster_lanes> cells{};
  std::array<std::uint32_t, cluster_lanes> spot_fires{};
  std::map<std::int64_t, std::uint32_t> assets_hit;
  std::vector<std::uint32_t> growth;  ///< By area step and lane: the cells burned since the step before.

  void add_to(Tally& tally, const Cluster& cluster, const FireModel& model, const Products& products) const;
};

AreaSteps area_steps_of(const FireModel& model, const Products& products);

}  // namespace burnscape
