#pragma once

#include <map>

#include "comm/communicator.hpp"
#include "io/results/geotiff.hpp"

namespace burnscape {

/// A RasterFile describes one GeoTIFF to write.
struct RasterFile {
  struct Band {
    std::string name;
    std::string unit;
  };

  std::filesystem::path path;
  std::vector<Band> bands;
  bool averages = true;  ///< As in GeoTiffOptions.
  std::map<std::string, std::string> metadata;
  bool gain_is_good = false;  ///< As in ValueRange.
};

/// SharedGeoTiffs writes whole GeoTIFFs on all ranks and threads. They work out and compress the tiles and
/// their overviews, and the root appends the compressed bytes, so no two processes write to one file. Value
/// is float or uint32_t.
template <class Value>
struct SharedGeoTiffs {
  const Grid& grid;
  std::vector<RasterFile> files;
  /// Returns some bands of one storage tile's box, or nothing if it has no data. Bands are numbered from 0,
  /// through all the files. Threads call it at once.
  std::function<std::vector<Raster<Value>>(Box cells, Range bands)> tiles_at;
  bool bands_together = false;  ///< All the bands are asked for in one call, and not one at a time.
  int threads = 1;
  std::function<void(double fraction_done)> advance = [](double /*fraction_done*/) {};

  /// Collective. Returns each band's range, on the root.
  std::vector<ValueRange> write(Communicator& comm) const;
};

}  // namespace burnscape
