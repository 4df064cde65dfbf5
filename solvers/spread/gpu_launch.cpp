#include "solvers/spread/gpu_launch.hpp"

namespace burnscape {

void GpuLaunch::add(FireBatch batch, Box window, const SpreadProblem& problem, const Products& products) {
  const auto end_of = [](const auto& list) { return static_cast<std::uint32_t>(list.size()); };
  GpuBatch& told = described.emplace_back(GpuBatch{.window = window,
                                                   .first_seed = end_of(seeds),
                                                   .first_tile = end_of(tiles_by_batch),
                                                   .first_watched = end_of(watched),
                                                   .at_ignition = problem.duration_ticks() + 1,
                                                   .weight = problem.weight});
  for (int lane = 0; lane < std::ssize(batch); ++lane) {
    for (std::size_t index = 0; index < batch[lane].cells.size(); ++index) {
      const std::uint32_t delay =
          std::min(problem.ticks_within(batch[lane].delay_s(index)), told.at_ignition);
      seeds.push_back({batch[lane].cells[index], lane, told.at_ignition - delay});
    }
    told.ember_keys[lane] = problem.ember_key(batch[lane].number);
  }
  for (const FeatureCell& asset :
       products.assets != nullptr ? products.assets->cells_within(window) : std::vector<FeatureCell>()) {
    watched.push_back({asset.cell, 0});
    watched_assets.push_back(asset.ignition);
  }
  told.end_seed = end_of(seeds);
  told.end_watched = end_of(watched);
  for_each_cell(storage_tiling.tiles_over(window), [&](Cell place) {
    tiles.insert(tiles_by_batch.emplace_back(TileKey{problem.links_from, place.row, place.column}));
  });
  window_cells = std::max(window_cells, window.area());
  batches.push_back(std::move(batch));
}

std::size_t GpuLaunch::tiles_with(Box window, const SpreadProblem& problem) const {
  std::size_t count = tiles.size();
  for_each_cell(storage_tiling.tiles_over(window), [&](Cell place) {
    count += tiles.contains({problem.links_from, place.row, place.column}) ? 0 : 1;
  });
  return count;
}

void GpuLaunch::report(std::size_t batch, const BatchResult& result, BatchOutcome outcome) const {
  outcome.is_fire = result.is_fire;
  outcome.reached_edge = result.reached_edge;
  std::ranges::copy(result.cells, outcome.cells.begin());
  std::ranges::copy(result.spot_fires, outcome.spot_fires.begin());
  for (std::uint32_t index = described[batch].first_watched; index < described[batch].end_watched; ++index) {
    if (watched[index].fires != 0) outcome.assets_hit[watched_assets[index]] |= watched[index].fires;
  }
  const std::size_t each = outcome.fire_sums.size();
  std::ranges::copy(std::span(fire_sums).subspan(batch * each, each), outcome.fire_sums.begin());
  outcome.finish(batches[batch]);
}

}  // namespace burnscape
