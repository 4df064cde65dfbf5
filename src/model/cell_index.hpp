#pragma once

#include "model/fires.hpp"

namespace burnscape {

/// The cells of features that are given one by one.
class CellIndex final : public FeatureCells {
 public:
  explicit CellIndex(std::vector<FeatureCell> ignited);

  [[nodiscard]] std::vector<FeatureCell> cells_within(Box box) const override;
  [[nodiscard]] bool single_cells() const override { return single_cells_; }
  [[nodiscard]] std::uint64_t fingerprint() const;
  /// In the order of their numbers.
  [[nodiscard]] std::vector<Ignition> features() const;

 private:
  std::vector<FeatureCell> by_place_;  ///< In row-major order.
  bool single_cells_ = true;
};

}  // namespace burnscape
