#include "solvers/spread/batch_outcome.hpp"

namespace burnscape {

void BatchOutcome::add_to(Tally& tally, const FireBatch& batch, const SpreadProblem& problem,
                          const Products& products) const {
  for (std::size_t lane = 0; lane < batch.size(); ++lane) {
    if ((is_fire >> lane & 1) == 0) continue;
    const Ignition& fire = batch[lane];
    tally.fires.push_back({fire.number, cells[lane], fire.origin(),
                           static_cast<std::uint16_t>(reached_edge >> lane & 1),
                           static_cast<std::uint16_t>(fire.scenario), spot_fires[lane]});
    for (const auto& [asset, lanes] : assets_hit) {
      if ((lanes >> lane & 1) == 0) continue;
      tally.hits.push_back({fire.number, asset});
      tally.layers[products.layers.sources].around(fire.origin())[fire.origin()] += problem.weight.weight;
    }
    std::int64_t area = 0;
    for (std::int64_t step = 0; step < std::ssize(products.area_times_s); ++step)
      tally.areas.push_back({fire.number, step, area += growth[step * batch_lanes + lane]});
  }
}

AreaSteps area_steps_of(const SpreadProblem& problem, const Products& products) {
  AreaSteps steps;
  for (const double seconds : products.area_times_s)
    steps.ticks[steps.count++] = problem.ticks_within(seconds);
  return steps;
}

}  // namespace burnscape
