#pragma once

#include "solvers/fire/cluster_outcome.hpp"
#include "solvers/fire/gpu_link_store.hpp"

namespace burnscape {

/// The clusters of one launch, as the kernel is to be told of them.
struct GpuBatch {
  std::vector<Cluster> clusters;
  std::vector<GpuCluster> described;
  std::vector<GpuSeed> seeds;
  std::vector<TileKey> tiles_by_cluster;
  TileSet tiles;
  std::vector<WatchedCell> watched;
  std::vector<std::int64_t> watched_assets;
  std::int64_t window_cells = 0;

  void add(Cluster cluster, Box window, const FireModel& model, const Products& products);
  /// How many tiles it would need with one more cluster.
  [[nodiscard]] std::size_t tiles_with(Box window, const FireModel& model) const;
  /// Once `watched` has come back from the device. `growth` is that of all the clusters.
  [[nodiscard]] ClusterOutcome outcome_of(std::size_t cluster, const ClusterResult& result,
                                          std::span<const std::uint32_t> growth) const;
};

}  // namespace burnscape
