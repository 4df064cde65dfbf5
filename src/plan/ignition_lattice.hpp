#pragma once

#include "model/case.hpp"
#include "model/fires.hpp"

namespace burnscape {

/// An IgnitionLattice has an ignition wherever a chosen column meets a chosen row, numbered in row-major
/// order. Batches are computed on demand, so its memory grows only with the side of the grid.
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

  [[nodiscard]] Box points() const {
    return {0, 0, static_cast<int>(columns_.size()), static_cast<int>(rows_.size())};
  }
  [[nodiscard]] Box blocks() const;
  [[nodiscard]] FeatureCell ignited_at(Cell point) const;

  std::vector<int> columns_;
  std::vector<int> rows_;
  int block_columns_;  ///< A batch is a block of this many lattice columns and `block_rows_` rows.
  int block_rows_;
};

}  // namespace burnscape
