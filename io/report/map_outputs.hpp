#pragma once

#include <filesystem>

#include "base/stop_condition.hpp"
#include "io/report/canvas.hpp"
#include "io/results/result_file.hpp"
#include "model/data_mask.hpp"
#include "model/hillshade.hpp"
#include "tally/tally.hpp"

namespace burnscape {

/// Streams a folder's result.h5 into the other forms of the map. Different ranks may write different files at
/// once.
struct MapExport {
  std::filesystem::path folder;
  const Grid& grid;
  const DataMask& data_mask;
  const StopCondition& stop_condition;
  int threads = 1;
  const ResultHeading& heading;

  /// Writes burn_count.tif, and links result.nc to result.h5.
  void write_counts() const;
  /// Writes one of the fields' files.
  void write_geotiff(const std::string& file) const;
  /// From the overview of the field's GeoTIFF.
  [[nodiscard]] Canvas draw(const MapField& field, const Hillshade& hillshade, const std::string& caption,
                            int longest_side_px) const;
};

}  // namespace burnscape
