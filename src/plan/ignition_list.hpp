#pragma once

#include <map>

#include "model/cell_index.hpp"

namespace burnscape {

/// An IgnitionList holds ignitions that are given one by one, and groups neighbours into batches.
class IgnitionList final : public IgnitionSource {
 public:
  /// The cells must lie on the grid, and ignition numbers may have gaps. `delays_s` is empty or has a delay
  /// for each cell. A cell that one ignition lists twice takes the shorter delay.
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
  std::map<std::int64_t, Cell> origins_;  ///< Only ignitions of several cells are listed.
  std::int64_t ignition_count_ = 0;
};

}  // namespace burnscape
