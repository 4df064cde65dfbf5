#pragma once

#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// A RasterFrame is a raster's georeferencing as its file states it, which may be rotated or in degrees.
struct RasterFrame {
  Box pixels;
  std::array<double, 6> transform{};  ///< GDAL's affine geotransform.
  OGRSpatialReference crs;   ///< Empty if the file states none; `transform` is then scaled to metres.
  double stated_unit_m = 1;  ///< The unit of the coordinates in a file that states no CRS.

  /// Throws FileError if the raster is not georeferenced. One that states no CRS takes `otherwise`.
  RasterFrame(GDALDataset& raster, const InputFile& file,
              const OGRSpatialReference& otherwise = OGRSpatialReference());

  [[nodiscard]] Vec2 point_at(double column, double row) const;
  /// Inverts `point_at`. It wraps a longitude into the raster's own range, such as 0 to 360.
  [[nodiscard]] Vec2 place_of(Vec2 point) const;
  /// Returns the frame as a Grid, or nothing unless it is north-up with square cells in metres.
  [[nodiscard]] std::optional<Grid> as_grid() const;
  [[nodiscard]] bool coincides_with(const Grid& grid) const;
  /// Returns the length of the middle pixel's shorter side, in another CRS.
  [[nodiscard]] double pixel_size_in(const OGRSpatialReference& other) const;
  /// Describes the frame's size and extent, for messages.
  [[nodiscard]] std::string description() const;
};

/// Returns the frame of a raster that did not set the grid. Without a CRS, it takes the landscape file's.
RasterFrame frame_beside(const Grid& grid, GDALDataset& raster, const InputFile& file);

/// Returns the grid of a raster that burnscape wrote.
Grid grid_of(GDALDataset& raster, const InputFile& file);
std::string description_of(const Grid& grid);

}  // namespace burnscape
