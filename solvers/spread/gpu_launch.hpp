#pragma once

#include "solvers/spread/batch_outcome.hpp"
#include "solvers/spread/gpu_link_store.hpp"

namespace burnscape {

/// The clusters of one launch, as the kernel is to be told of them.
struct GpuLaunch {
  std::vector<FireBatch> batches;
  std::vector<GpuBatch> described;
  std::vector<GpuSeed> seeds;
  std::vector<TileKey> tiles_by_batch;
  TileSet tiles;
  std::vector<WatchedCell> watched;
  std::vector<std::int64_t> watched_assets;
  std::int64_t window_cells = 0;

  void add(FireBatch batch, Box window, const SpreadProblem& problem, const Products& products);
  /// How many tiles it would need with one more cluster.
  [[nodiscard]] std::size_t tiles_with(Box window, const SpreadProblem& problem) const;
  /// Once `watched` has come back from the device. `growth` is that of all the clusters.
  [[nodiscard]] BatchOutcome outcome_of(std::size_t batch, const BatchResult& result,
                                        std::span<const std::uint32_t> growth) const;
};

}  // namespace burnscape
