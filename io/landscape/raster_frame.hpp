#pragma once

#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// Where a raster's pixels lie, in whatever way its file has them.
struct RasterFrame {
  Box pixels;
  std::array<double, 6> transform{};
  OGRSpatialReference crs;   ///< Empty if the file states none; its coordinates are then in metres here.
  double stated_unit_m = 1;  ///< Of the coordinates in such a file.

  /// Refuses a raster that has no place. One that states no CRS takes `otherwise`.
  RasterFrame(GDALDataset& raster, const InputFile& file,
              const OGRSpatialReference& otherwise = OGRSpatialReference());

  [[nodiscard]] Vec2 point_at(double column, double row) const;
  /// The inverse of `point_at`. A longitude counts whichever way round the raster does, as from 0 to 360.
  [[nodiscard]] Vec2 place_of(Vec2 point) const;
  /// Nothing unless it is north-up, with square cells in metres.
  [[nodiscard]] std::optional<Grid> as_grid() const;
  [[nodiscard]] bool coincides_with(const Grid& grid) const;
  /// The shorter side of its middle pixel, in another CRS.
  [[nodiscard]] double pixel_size_in(const OGRSpatialReference& other) const;
  /// Its size and its extent, for messages.
  [[nodiscard]] std::string description() const;
};

/// For any raster but the one that set the grid, whose coordinates it shares if it states no CRS.
RasterFrame frame_beside(const Grid& grid, GDALDataset& raster, const InputFile& file);

/// For a raster that this program wrote.
Grid grid_of(GDALDataset& raster, const InputFile& file);
std::string description_of(const Grid& grid);

}  // namespace burnscape
