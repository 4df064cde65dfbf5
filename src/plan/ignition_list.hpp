#pragma once

#include <map>

#include "model/cell_index.hpp"

namespace burnscape {

/// Ignitions given one by one, and grouped into clusters by nearness.
class IgnitionList final : public IgnitionSource {
 public:
  /// The cells lie on the grid. Numbers may have gaps. Delays are by cell, if there are any; a cell that one
  /// ignition lights twice takes the shorter.
  explicit IgnitionList(std::vector<FeatureCell> ignited, int batch_size = batch_lanes,
                        std::span<const double> delays_s = {});

  [[nodiscard]] std::int64_t ignition_count() const override { return ignition_count_; }
  [[nodiscard]] std::int64_t batch_count() const override { return std::ssize(batches_); }
  [[nodiscard]] FireBatch batch(std::int64_t index) const override { return batches_[index]; }
  [[nodiscard]] std::vector<FeatureCell> cells_within(Box box) const override {
    return cells_.cells_within(box);
  }
  [[nodiscard]] Cell origin_of(const FeatureCell& ignited) const override;
  [[nodiscard]] std::uint64_t fingerprint() const override { return cells_.fingerprint() + delay_digest_; }
  [[nodiscard]] bool single_cells() const override { return cells_.single_cells(); }

 private:
  std::uint64_t delay_digest_ = 0;
  CellIndex cells_;
  std::vector<FireBatch> batches_;
  std::map<std::int64_t, Cell> origins_;  ///< Of the ignitions that light several cells.
  std::int64_t ignition_count_ = 0;
};

}  // namespace burnscape
