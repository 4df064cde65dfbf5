#pragma once

#include <filesystem>

#include "base/stop_condition.hpp"
#include "io/report/map_picture.hpp"
#include "io/results/result_file.hpp"
#include "model/data_mask.hpp"
#include "model/hillshade.hpp"

namespace burnscape {

/// Converts a folder's result.h5 to GeoTIFFs, a tile at a time.
struct MapExport {
  std::filesystem::path folder;
  const Grid& grid;
  const DataMask& data_mask;
  const StopCondition& stop_condition;
  int threads = 1;
  const ResultHeading& heading;
  const Raster<std::uint8_t>&
      has_sums;  ///< For each storage tile, 0 if every field is 0 wherever it has data.

  bool with_counts = true;  ///< Also writes burn_count.tif, and links result.nc to result.h5.

  /// Collective.
  void write_geotiffs(Communicator& comm) const;
};

/// Draws one of a heading's fields from an overview of its GeoTIFF, which must have been written already.
Canvas draw_field(const std::filesystem::path& folder, const MapPicture& picture,
                  const ResultHeading& heading, const MapField& field, const std::string& caption);

}  // namespace burnscape
