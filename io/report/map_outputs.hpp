#pragma once

#include <filesystem>

#include "base/stop_condition.hpp"
#include "io/report/canvas.hpp"
#include "io/results/result_file.hpp"
#include "model/data_mask.hpp"
#include "model/hillshade.hpp"

namespace burnscape {

/// Converts a folder's result.h5 to GeoTIFFs and pictures, a tile at a time. No call is collective, and
/// different ranks may write different files at once.
struct MapExport {
  std::filesystem::path folder;
  const Grid& grid;
  const DataMask& data_mask;
  const StopCondition& stop_condition;
  int threads = 1;
  const ResultHeading& heading;

  /// Writes burn_count.tif, and links result.nc to result.h5.
  void write_counts() const;
  /// Writes the GeoTIFF named `file`, with a band for each field that belongs to it.
  void write_geotiff(const std::string& file) const;
  /// Draws a field from an overview of its GeoTIFF, which must have been written already.
  [[nodiscard]] Canvas draw(const MapField& field, const Hillshade& hillshade, const std::string& caption,
                            int longest_side_px) const;
};

}  // namespace burnscape
