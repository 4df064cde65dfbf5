#pragma once

#include "solvers/spread/batch_outcome.hpp"
#include "solvers/spread/gpu_link_store.hpp"

namespace burnscape {

/// A GpuLaunch collects the batches of one launch of BurnBatches, and the arrays that describe them to the
/// kernel.
struct GpuLaunch {
  std::vector<FireBatch> batches;
  std::vector<GpuBatch> described;  ///< The kernel's form of each batch.
  std::vector<GpuSeed> seeds;
  std::vector<TileKey> tiles_by_batch;       ///< Each batch's storage tiles, one batch after another.
  TileSet tiles;                             ///< The same tiles, without repeats.
  std::vector<WatchedCell> watched;          ///< The asset cells in each batch's window.
  std::vector<std::int64_t> watched_assets;  ///< The asset to which each of those cells belongs.
  std::vector<unsigned long long> fire_sums;
  std::int64_t window_cells = 0;  ///< The area of the largest window.

  void add(FireBatch batch, Box window, const SpreadProblem& problem, const Products& products);
  /// Returns how many tiles the launch would need with one more batch.
  [[nodiscard]] std::size_t tiles_with(Box window, const SpreadProblem& problem) const;
  /// Fills in one batch's outcome and finishes it, once `watched` and `fire_sums` have come back from the
  /// device.
  void report(std::size_t batch, const BatchResult& result, BatchOutcome outcome) const;
};

}  // namespace burnscape
