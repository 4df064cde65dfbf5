#include "tally/value_maps.hpp"

#include <numeric>

namespace burnscape {
namespace {

/// A FlameShares holds, for one cell, the weight of fire in each class of flame length.
struct FlameShares {
  std::array<double, max_flame_breaks + 1> weights{};
  double total = 0;
  double probability = 0;
};

void find_shares(const TileSums& sums, const Estimator& estimator, int classes, Cell cell,
                 FlameShares& shares) {
  shares.total = estimator.weight_at(sums, cell);
  double reaching = shares.total;
  for (int index = 0; index < classes; ++index) {
    const double beyond =
        index + 1 < classes ? static_cast<double>(sums.layers[estimator.layers.flames + 1 + index][cell]) : 0;
    shares.weights[index] = std::exchange(reaching, beyond) - beyond;
  }
  shares.probability = estimator.probability_at(sums, cell);
}

void find_shares_within_reach(const TileSums& sums, const Estimator& estimator, int classes, int reach,
                              Cell cell, FlameShares& shares) {
  shares.total = 0;
  for (int index = 0; index < classes; ++index)
    shares.total += shares.weights[index] =
        static_cast<double>(sums.layers[estimator.layers.reaches + reach * classes + index][cell]);
  // No scars are kept of the ground within reach, so under `history` too its fires count as a Poisson
  // process.
  const double rate = shares.total / estimator.total;
  shares.probability = estimator.is_annual() ? 1 - math::exp(-rate) : rate;
}

}  // namespace

std::vector<ValueChange> value_changes(const Exposure& exposure, const TileSums& sums,
                                       const Estimator& estimator) {
  const Box box = sums.counts.box();
  std::vector<ValueChange> maps(exposure.values.size() + 1, {Raster<double>(box), Raster<double>(box)});
  if (sums.are_zero || box.empty()) return maps;
  std::vector<Raster<Stake>> stakes;
  stakes.reserve(exposure.values.size());
  for (const ValueLayer& value : exposure.values) stakes.push_back(value.stakes(box));
  FlameShares shares;
  for_each_cell(box, [&](Cell cell) {
    const bool has_burned = sums.counts[cell] > 0;
    if (has_burned) find_shares(sums, estimator, exposure.classes, cell, shares);
    for (std::size_t index = 0; index < stakes.size(); ++index) {
      const ValueLayer& value = exposure.values[index];
      const Stake stake = stakes[index][cell];
      if (stake.amount == 0 || (!has_burned && value.reach < 0)) continue;
      if (!has_burned) find_shares_within_reach(sums, estimator, exposure.classes, value.reach, cell, shares);
      if (shares.total == 0) continue;
      maps[index + 1].amount_reached += stake.amount;
      const std::vector<double>& changes = value.changes[stake.response];
      const double conditional =
          stake.amount / shares.total *
          std::inner_product(changes.begin(), changes.end(), shares.weights.begin(), 0.0);
      for (ValueChange* map : {maps.data(), &maps[index + 1]}) {
        map->conditional[cell] += conditional;
        map->expected[cell] += conditional * shares.probability;
      }
    }
  });
  return maps;
}

}  // namespace burnscape
