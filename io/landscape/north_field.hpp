#pragma once

#include <ogr_spatialref.h>
#include "base/grid.hpp"
#include "base/raster.hpp"

namespace burnscape {

/// Where the north of another CRS lies on a grid, cell by cell. Meridians converge smoothly, so it is
/// interpolated from points a few kilometres apart.
class NorthField {
 public:
  /// Grid north everywhere.
  NorthField() = default;
  /// For a grid that has a CRS.
  NorthField(const Grid& grid, const OGRSpatialReference& other);

  [[nodiscard]] bool is_grid_north() const { return samples_.box().empty(); }

  [[nodiscard]] Vec2f at(Cell cell) const;

 private:
  Raster<Vec2f> samples_;
  double samples_per_cell_ = 1;
};

/// Returns the longitude and latitude of the middle of a grid that has a CRS.
Vec2 centre_in_degrees(const Grid& grid);

}  // namespace burnscape
