#pragma once

#include "solvers/spread/spread_problem.hpp"
#include "tally/tally.hpp"

namespace burnscape {

/// What a cluster's fires did, as either back end finds it. Masks have a bit for each lane.
struct BatchOutcome {
  std::uint32_t is_fire = 0;
  std::uint32_t reached_edge = 0;
  std::array<std::int64_t, batch_lanes> cells{};
  std::array<std::uint32_t, batch_lanes> spot_fires{};
  std::map<std::int64_t, std::uint32_t> assets_hit;
  std::vector<std::uint32_t> growth;  ///< By area step and lane: the cells burned since the step before.

  void add_to(Tally& tally, const FireBatch& batch, const SpreadProblem& problem,
              const Products& products) const;
};

AreaSteps area_steps_of(const SpreadProblem& problem, const Products& products);

}  // namespace burnscape
