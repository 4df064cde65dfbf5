#pragma once

#include <filesystem>

#include "io/landscape/gdal_access.hpp"
#include "io/results/no_data.hpp"
#include "model/fires.hpp"

namespace burnscape {

struct GeoTiffOptions {
  int bands = 1;
  bool averages = true;  ///< False for directions and classes, whose overviews take one cell of four.
  bool sparse =
      false;        ///< Leaves out the tiles that were never written, which not every reader can cope with.
  int threads = 1;  ///< For compression.
};

/// A compressed, tiled BigTIFF with overviews, written a box at a time. What is never written is nodata.
/// Value is float or uint32_t.
template <class Value>
class GeoTiff {
 public:
  GeoTiff(const std::filesystem::path& path, const Grid& grid, const GeoTiffOptions& choices = {});

  void describe(const std::string& name, const std::string& unit, int band = 1);
  void set_metadata(const char* key, const char* value) { dataset_->SetMetadataItem(key, value); }
  void write(const Raster<Value>& values, int band = 1);
  /// Builds the overviews, and writes a style for QGIS. Gives up if anything could not be written.
  void close();

 private:
  /// Writes one tile of an overview, and all those below it. Level 0 is the raster itself. Returns the tile's
  /// values, or an empty raster where nothing was written.
  Raster<Value> build_overview(int band, int level, Cell tile);
  void transfer(GDALRWFlag direction, GDALRasterBand& band, const Raster<Value>& values);

  std::filesystem::path path_;
  GeoTiffOptions options_;
  GDALDatasetUniquePtr dataset_;
  Box tiles_;
  Value highest_ = 0;
  std::vector<std::vector<bool>> written_;  ///< By band and tile.
};

/// The overview of a GeoTIFF whose pixels are `cells` wide, a power of two.
Raster<float> read_overview(const std::filesystem::path& path, int cells, int band = 1);

}  // namespace burnscape
