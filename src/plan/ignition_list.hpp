#pragma once

#include <span>

#include "core/fires.hpp"

namespace burnscape {

/// Ignitions given one by one, and grouped into clusters by nearness.
class IgnitionList final : public IgnitionSource {
 public:
  /// The cells lie on the grid. Numbers may have gaps.
  explicit IgnitionList(std::vector<LitCell> lit, int cluster_size = cluster_lanes);

  [[nodiscard]] std::int64_t ignition_count() const override { return ignition_count_; }
  [[nodiscard]] std::int64_t cluster_count() const override { return std::ssize(clusters_); }
  [[nodiscard]] Cluster cluster(std::int64_t index) const override { return clusters_[index]; }
  [[nodiscard]] std::vector<LitCell> lit_within(Box box) const override;
  [[nodiscard]] std::uint64_t fingerprint() const override;
  [[nodiscard]] bool single_cells() const override { return single_cells_; }

 private:
  void form_clusters(std::span<Ignition> ignitions, std::size_t cluster_size);

  std::vector<LitCell> by_place_;  ///< In row-major order.
  std::vector<Cluster> clusters_;
  std::int64_t ignition_count_ = 0;
  bool single_cells_ = true;
};

}  // namespace burnscape
