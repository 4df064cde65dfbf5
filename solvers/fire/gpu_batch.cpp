#include "solvers/fire/gpu_batch.hpp"

namespace burnscape {

void GpuBatch::add(Cluster cluster, Box window, const FireModel& model, const Products& products) {
  const auto end_of = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
  GpuCluster& told = described.emplace_back(GpuCluster{.window = window,
                                                       .first_seed = end_of(seeds),
                                                       .first_tile = end_of(tiles_by_cluster),
                                                       .first_watched = end_of(watched),
                                                       .at_ignition = model.duration_ticks() + 1,
                                                       .weight = model.weight});
  for (int lane = 0; lane < std::ssize(cluster); ++lane) {
    for (std::size_t index = 0; index < cluster[lane].cells.size(); ++index) {
      const std::uint32_t delay =
          std::min(model.ticks_within(cluster[lane].delay_s(index)), told.at_ignition);
      seeds.push_back({cluster[lane].cells[index], lane, told.at_ignition - delay});
    }
    told.ember_keys[lane] = model.ember_key(cluster[lane].number);
  }
  for (const LitCell& asset :
       products.assets != nullptr ? products.assets->lit_within(window) : std::vector<LitCell>()) {
    watched.push_back({asset.cell, 0});
    watched_assets.push_back(asset.ignition);
  }
  told.end_seed = end_of(seeds);
  told.end_watched = end_of(watched);
  for_each_cell(storage_tiling.tiles_over(window), [&](Cell place) {
    tiles.insert(tiles_by_cluster.emplace_back(TileKey{model.links_from, place.row, place.column}));
  });
  window_cells = std::max(window_cells, window.area());
  clusters.push_back(std::move(cluster));
}

std::size_t GpuBatch::tiles_with(Box window, const FireModel& model) const {
  std::size_t count = tiles.size();
  for_each_cell(storage_tiling.tiles_over(window), [&](Cell place) {
    count += tiles.contains({model.links_from, place.row, place.column}) ? 0 : 1;
  });
  return count;
}

ClusterOutcome GpuBatch::outcome_of(std::size_t cluster, const ClusterResult& result,
                                    std::span<const std::uint32_t> growth) const {
  ClusterOutcome outcome{result.is_fire, result.reached_edge};
  std::ranges::copy(result.cells, outcome.cells.begin());
  std::ranges::copy(result.spot_fires, outcome.spot_fires.begin());
  for (std::uint32_t index = described[cluster].first_watched; index < described[cluster].end_watched;
       ++index) {
    if (watched[index].fires != 0) outcome.assets_hit[watched_assets[index]] |= watched[index].fires;
  }
  const std::size_t each = growth.size() / clusters.size();
  std::ranges::copy(growth.subspan(cluster * each, each), std::back_inserter(outcome.growth));
  return outcome;
}

}  // namespace burnscape
