#pragma once

#include <filesystem>

#include "core/fires.hpp"
#include "io/landscape/gdal_access.hpp"

namespace burnscape {

inline constexpr std::uint32_t no_data_count = UINT32_MAX;

/// A compressed, tiled GeoTIFF, written a box at a time. Value is float or uint32_t.
template <class Value>
class GeoTiff {
 public:
  GeoTiff(const std::filesystem::path& path, const Grid& grid, int bands = 1);

  void describe(const std::string& name, const std::string& unit, int band = 1);
  void write(const Raster<Value>& values, int band = 1);
  /// Gives up if anything could not be written.
  void close();

 private:
  std::filesystem::path path_;
  GDALDatasetUniquePtr dataset_;
};

/// A band a fire.
void write_arrival_times(const std::filesystem::path& path, const Grid& grid,
                         const std::vector<ArrivalTimes>& fires);

}  // namespace burnscape
