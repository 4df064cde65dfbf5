#pragma once

#include "base/raster.hpp"
#include "io/landscape/projection.hpp"

namespace burnscape {

/// A NorthField gives the direction of another CRS's north at each cell of a grid. Meridians converge
/// smoothly, so it is interpolated from points a few kilometres apart.
class NorthField {
 public:
  /// Makes a field that is grid north everywhere.
  NorthField() = default;
  /// The grid must have a CRS.
  NorthField(const Grid& grid, const OGRSpatialReference& other);

  [[nodiscard]] bool is_grid_north() const { return samples_.box().empty(); }
  /// Returns north at each cell of a box within the grid, as a unit vector on the grid's axes.
  [[nodiscard]] Raster<Vec2f> over(Box cells) const;

  friend bool operator==(const NorthField&, const NorthField&) = default;

 private:
  Raster<Vec2f> samples_;
  double samples_per_cell_ = 1;
};

/// Returns a point's longitude and latitude, or 0 and 45 if the transformation is null or undefined there.
Vec2 in_degrees(const Transformation& to_degrees, Vec2 point);
/// Returns the longitude and latitude of the middle of a grid that has a CRS.
Vec2 centre_in_degrees(const Grid& grid);

}  // namespace burnscape
