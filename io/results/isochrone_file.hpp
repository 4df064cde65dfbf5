#pragma once

#include <filesystem>
#include <span>

#include "base/raster.hpp"
#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// A GeoPackage of polygons, each all that one fire has burned by some time. Later ones come first, so that
/// they do not hide the others.
class IsochroneFile {
 public:
  IsochroneFile(std::filesystem::path path, Grid grid);

  /// Outlines run halfway between the centres of cells.
  void add(int fire, const Raster<float>& minutes, std::span<const double> times_s,
           std::optional<double> start_s);
  void close();

 private:
  void require(bool succeeded) const;
  [[nodiscard]] std::unique_ptr<OGRGeometry> outline(Raster<float> burned) const;

  std::filesystem::path path_;
  Grid grid_;
  GDALDatasetUniquePtr dataset_;
  OGRLayer* layer_ = nullptr;
};

}  // namespace burnscape
