#pragma once

#include "model/fires.hpp"

namespace burnscape {

/// A CellIndex holds the cells of the features in a user's file, sorted for look-up by place.
class CellIndex final : public FeatureCells {
 public:
  explicit CellIndex(std::vector<FeatureCell> cells);

  [[nodiscard]] std::vector<FeatureCell> cells_within(Box box) const override;
  [[nodiscard]] bool single_cells() const override { return single_cells_; }
  [[nodiscard]] std::uint64_t fingerprint() const;
  /// Returns the features in the order of their numbers.
  [[nodiscard]] std::vector<Ignition> features() const;

 private:
  std::vector<FeatureCell> by_place_;  ///< In row-major order.
  bool single_cells_ = true;
};

}  // namespace burnscape
