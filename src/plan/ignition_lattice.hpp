#pragma once

#include "core/case.hpp"
#include "core/fires.hpp"

namespace burnscape {

/// An ignition wherever one of a set of columns meets one of a set of rows, numbered in row-major order.
/// Clusters are worked out when asked for, so its size is that of the grid's side.
class IgnitionLattice final : public IgnitionSource {
 public:
  IgnitionLattice(Box grid, IgnitionsEvery every, int cluster_size = cluster_lanes);
  IgnitionLattice(Box grid, IgnitionGrid blocks, int cluster_size = cluster_lanes);

  [[nodiscard]] std::int64_t ignition_count() const override { return points().area(); }
  [[nodiscard]] std::int64_t cluster_count() const override { return blocks().area(); }
  [[nodiscard]] Cluster cluster(std::int64_t index) const override;
  [[nodiscard]] std::vector<LitCell> lit_within(Box box) const override;
  [[nodiscard]] bool single_cells() const override { return true; }

 private:
  IgnitionLattice(std::vector<int> columns, std::vector<int> rows, int cluster_size);

  [[nodiscard]] Box points() const;
  [[nodiscard]] Box blocks() const;
  [[nodiscard]] LitCell lit_at(Cell point) const;

  std::vector<int> columns_;
  std::vector<int> rows_;
  int block_columns_;
  int block_rows_;
};

}  // namespace burnscape
