#pragma once

#include "model/case.hpp"
#include "model/fires.hpp"

namespace burnscape {

/// An ignition wherever one of a set of columns meets one of a set of rows, numbered in row-major order.
/// Clusters are worked out when asked for, so its size is that of the grid's side.
class IgnitionLattice final : public IgnitionSource {
 public:
  IgnitionLattice(Box grid, IgnitionsEvery every, int batch_size = batch_lanes);
  IgnitionLattice(Box grid, IgnitionGrid blocks, int batch_size = batch_lanes);

  [[nodiscard]] std::int64_t ignition_count() const override { return points().area(); }
  [[nodiscard]] std::int64_t batch_count() const override { return blocks().area(); }
  [[nodiscard]] FireBatch batch(std::int64_t index) const override;
  [[nodiscard]] std::vector<FeatureCell> cells_within(Box box) const override;
  [[nodiscard]] bool single_cells() const override { return true; }

 private:
  IgnitionLattice(std::vector<int> columns, std::vector<int> rows, int batch_size);

  [[nodiscard]] Box points() const;
  [[nodiscard]] Box blocks() const;
  [[nodiscard]] FeatureCell ignited_at(Cell point) const;

  std::vector<int> columns_;
  std::vector<int> rows_;
  int block_columns_;
  int block_rows_;
};

}  // namespace burnscape
