#pragma once

#include "core/grid.hpp"
#include "core/raster.hpp"

namespace burnscape {

/// Where geographic north lies on a grid, cell by cell. Meridians converge smoothly, so it is interpolated
/// from points a few kilometres apart.
class NorthField {
 public:
  /// Grid north everywhere.
  NorthField() = default;
  /// For a grid that has a CRS.
  explicit NorthField(const Grid& grid);

  [[nodiscard]] Vec2f at(Cell cell) const;

 private:
  Raster<Vec2f> samples_;
  double samples_per_cell_ = 1;
};

/// For a grid that has a CRS.
double centre_latitude_deg(const Grid& grid);

}  // namespace burnscape
