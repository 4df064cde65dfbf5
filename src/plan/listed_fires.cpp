#include "plan/listed_fires.hpp"

#include "plan/decomposition.hpp"

namespace burnscape {

ListedFires::ListedFires(const IgnitionSource& ignitions, ScenarioTable scenarios, ZoneMap zones,
                         const Footprint& footprint, std::uint64_t seed)
    : ignitions_(ignitions),
      scenarios_(std::move(scenarios)),
      zones_(std::move(zones)),
      footprint_(footprint.grid()),
      clusters_per_block_(1 +
                          ignitions.cluster_count() / scenario_blocks.tiles_over(footprint.grid()).area()),
      passes_(ignitions.cluster_count() * std::ssize(scenarios_.burning_order()), seed) {
  footprint_.tiles() = footprint.tiles();
}

Cluster ListedFires::cluster_at(std::int64_t turn) const {
  const std::optional<std::int64_t> index = passes_.cluster_at(stage_, turn);
  if (!index) return {};
  const std::vector<int>& order = scenarios_.burning_order();
  const std::int64_t first = *index / (clusters_per_block_ * std::ssize(order)) * clusters_per_block_;
  const std::int64_t in_block = std::min(clusters_per_block_, ignitions_.cluster_count() - first);
  const std::int64_t within = *index - first * std::ssize(order);
  const int scenario = order[within / in_block];

  Cluster cluster = ignitions_.cluster(first + within % in_block);
  if (!footprint_.any_lit(extent_of(cluster))) return {};
  if (zones_)
    std::erase_if(cluster,
                  [&](const Ignition& one) { return zones_(one.origin()) != scenarios_[scenario].zone; });
  for (Ignition& fire : cluster) {
    fire.number = fire.number * scenarios_.size() + scenario;
    fire.scenario = scenario;
  }
  return cluster;
}

}  // namespace burnscape
