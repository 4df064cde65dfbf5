#include "plan/listed_fires.hpp"

#include "plan/decomposition.hpp"

namespace burnscape {

ListedFires::ListedFires(const IgnitionSource& ignitions, ScenarioTable scenarios, ZoneMap zones,
                         const DataMask& data_mask, std::uint64_t seed)
    : ignitions_(ignitions),
      scenarios_(std::move(scenarios)),
      zones_(std::move(zones)),
      data_mask_(data_mask.grid()),
      batches_per_block_(1 + ignitions.batch_count() / scenario_blocks.tiles_over(data_mask.grid()).area()),
      passes_(ignitions.batch_count() * std::ssize(scenarios_.burning_order()), seed) {
  data_mask_.tiles() = data_mask.tiles();
}

FireBatch ListedFires::batch_at(std::int64_t task) const {
  const std::optional<std::int64_t> index = passes_.batch_at(stage_, task);
  if (!index) return {};
  const std::vector<int>& order = scenarios_.burning_order();
  const std::int64_t first = *index / (batches_per_block_ * std::ssize(order)) * batches_per_block_;
  const std::int64_t in_block = std::min(batches_per_block_, ignitions_.batch_count() - first);
  const std::int64_t within = *index - first * std::ssize(order);
  const int scenario = order[within / in_block];

  FireBatch batch = ignitions_.batch(first + within % in_block);
  if (!data_mask_.any_ignited(extent_of(batch))) return {};
  if (zones_)
    std::erase_if(batch,
                  [&](const Ignition& one) { return zones_(one.origin()) != scenarios_[scenario].zone; });
  for (Ignition& fire : batch) {
    fire.number = fire.number * scenarios_.size() + scenario;
    fire.scenario = scenario;
  }
  return batch;
}

}  // namespace burnscape
