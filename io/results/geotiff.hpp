#pragma once

#include <filesystem>
#include <functional>
#include <limits>

#include "io/landscape/gdal_access.hpp"
#include "model/fires.hpp"
#include "model/map_classes.hpp"

namespace burnscape {

/// The nodata value of every raster that burnscape writes.
template <class Value>
inline constexpr Value no_data = std::numeric_limits<Value>::max();
template <>
inline constexpr float no_data<float> = no_data_value;

/// Returns the path at which QGIS looks for a raster's style.
std::filesystem::path style_path_of(std::filesystem::path raster);

/// Writes a style for QGIS that colours the first band by its classes, and leaves 0 transparent.
void write_qgis_style(const std::filesystem::path& raster, const ValueRange& range);
/// Stores each band's range in a finished GeoTIFF, and writes its style.
void store_ranges(const std::filesystem::path& raster, std::span<const ValueRange> ranges);

/// Throws a RunError with GDAL's last error, unless a step in writing the file at `path` succeeded.
void require_written(const std::filesystem::path& path, bool succeeded);
/// Saves a raster with the named GDAL driver. `option` is a creation option, such as "ZLEVEL=2", or null.
void save_copy(GDALDataset& raster, const char* driver, const std::filesystem::path& path,
               const char* option);

/// The layout of a GeoTiff. Not every reader can open a sparse one.
struct GeoTiffOptions {
  int bands = 1;
  bool averages = true;  ///< If false, as for directions and classes, overviews sample instead of averaging.
  bool sparse = false;   ///< Leaves out the tiles that were never written.
  bool is_layout = false;  ///< Its tiles, its ranges and its style are added after it is closed.
};

/// A compressed, tiled BigTIFF with overviews, written a box at a time. Unwritten cells are nodata.
/// Value is float or uint32_t.
template <class Value>
class GeoTiff {
 public:
  GeoTiff(const std::filesystem::path& path, const Grid& grid, const GeoTiffOptions& choices = {});

  void describe(const std::string& name, const std::string& unit, int band = 1);
  void set_metadata(const char* key, const char* value) { dataset_->SetMetadataItem(key, value); }
  void write(const Raster<Value>& values, int band = 1);
  /// Builds the overviews, and writes a style for QGIS. Throws if anything could not be written.
  void close();

 private:
  /// A TileAt returns the values of one storage tile's box, or an empty raster if it has none.
  using TileAt = std::function<Raster<Value>(Box)>;
  /// Writes one tile of an overview, and the finer tiles under it. Level 0 is the raster itself. Returns the
  /// tile's values, or an empty raster if nothing was written there.
  Raster<Value> build_overview(int band, int level, Cell tile, const TileAt& full_tile);
  void build_overviews(int band, const TileAt& full_tile);

  std::filesystem::path path_;
  GeoTiffOptions options_;
  GDALDatasetUniquePtr dataset_;
  Box tiles_;
  std::vector<ValueRange> ranges_;
  /// Whether each tile of each band has been written.
  std::vector<std::vector<bool>> written_;
};

/// An Overview is a reduced copy of a band, with the range of the band itself.
struct Overview {
  Raster<float> values;
  ValueRange range;
};

/// Reads the overview whose pixels are `cells` wide. `cells` is a power of two; 1 reads the raster itself.
Overview read_overview(const std::filesystem::path& path, int cells, int band = 1);

}  // namespace burnscape
