#pragma once

#include <filesystem>

#include <ogrsf_frmts.h>

#include "io/landscape/gdal_access.hpp"

namespace burnscape {

/// A PolygonFile writes a GeoPackage with one layer of multipolygons, which is named as the file is.
class PolygonFile {
 public:
  PolygonFile(std::filesystem::path path, const Grid& grid,
              const std::vector<std::pair<const char*, OGRFieldType>>& fields);

  /// Adds a feature, whose fields `fill` sets.
  void add(std::unique_ptr<OGRGeometry> shape, const std::function<void(OGRFeature&)>& fill);
  /// Throws if anything could not be written.
  void close();

 private:
  std::filesystem::path path_;
  GDALDatasetUniquePtr dataset_;
  OGRLayer* layer_ = nullptr;
};

}  // namespace burnscape
