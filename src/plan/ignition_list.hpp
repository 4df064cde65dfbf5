#pragma once

#include <map>

#include "core/cell_index.hpp"

namespace burnscape {

/// Ignitions given one by one, and grouped into clusters by nearness.
class IgnitionList final : public IgnitionSource {
 public:
  /// The cells lie on the grid. Numbers may have gaps. Delays are by cell, if there are any; a cell that one
  /// ignition lights twice takes the shorter.
  explicit IgnitionList(std::vector<LitCell> lit, int cluster_size = cluster_lanes,
                        std::span<const double> delays_s = {});

  [[nodiscard]] std::int64_t ignition_count() const override { return ignition_count_; }
  [[nodiscard]] std::int64_t cluster_count() const override { return std::ssize(clusters_); }
  [[nodiscard]] Cluster cluster(std::int64_t index) const override { return clusters_[index]; }
  [[nodiscard]] std::vector<LitCell> lit_within(Box box) const override { return cells_.lit_within(box); }
  [[nodiscard]] Cell origin_of(const LitCell& lit) const override;
  [[nodiscard]] std::uint64_t fingerprint() const override { return cells_.fingerprint() + delay_digest_; }
  [[nodiscard]] bool single_cells() const override { return cells_.single_cells(); }

 private:
  std::uint64_t delay_digest_ = 0;
  CellIndex cells_;
  std::vector<Cluster> clusters_;
  std::map<std::int64_t, Cell> origins_;  ///< Of the ignitions that light several cells.
  std::int64_t ignition_count_ = 0;
};

}  // namespace burnscape
