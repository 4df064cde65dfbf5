#include "solvers/spread/batch_outcome.hpp"

namespace burnscape {

SumPlan sum_plan_of(const SpreadProblem& problem, const Products& products) {
  SumPlan plan{products.layers, products.breaks};
  for (const double seconds : products.area_times_s)
    plan.area_steps.ticks[plan.area_steps.count++] = problem.ticks_within(seconds);
  return plan;
}

void BatchOutcome::open_tile(Cell cell) {
  CountTiles::Tile& counts = tally_.counts.around(cell);
  tile_ = counts.box();
  counts_ = counts.values().data();
  if (effects_) effects_->open_tile(cell);
  // The layers of sources and of reaches are summed elsewhere, so they need no tile wherever fires spread.
  layers_.resize(plan_.layers.reaches >= 0 ? plan_.layers.reaches : plan_.layers.count);
  for (int layer = 0; layer < std::ssize(layers_); ++layer) {
    if (layer != plan_.layers.sources) layers_[layer] = tally_.layers[layer].around(cell).values().data();
  }
}

void BatchOutcome::finish(std::span<const Ignition> fires) const {
  if (effects_) effects_->finish(fires, is_fire, cells, problem_.weight.weight, tally_);
  for (std::size_t lane = 0; lane < fires.size(); ++lane) {
    if ((is_fire >> lane & 1) == 0) continue;
    const Ignition& fire = fires[lane];
    tally_.fires.push_back(
        FireRecord::of(fire, cells[lane], (reached_edge >> lane & 1) != 0, spot_fires[lane]));
    for (const auto& [asset, lanes] : assets_hit) {
      if ((lanes >> lane & 1) == 0) continue;
      tally_.hits.push_back({fire.number, asset});
      tally_.layers[plan_.layers.sources].around(fire.origin())[fire.origin()] += problem_.weight.weight;
    }
    std::int64_t area = 0;
    for (std::int64_t step = 0; step < plan_.area_steps.count; ++step)
      tally_.areas.push_back(
          {fire.number, step, area += static_cast<std::int64_t>(fire_sums[step * batch_lanes + lane])});
  }
}

}  // namespace burnscape
