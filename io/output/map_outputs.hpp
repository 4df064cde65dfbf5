#pragma once

#include <filesystem>

#include "core/backdrop.hpp"
#include "core/curfew.hpp"
#include "core/footprint.hpp"
#include "core/tally.hpp"
#include "io/output/result_file.hpp"
#include "io/picture/canvas.hpp"

namespace burnscape {

/// Streams a folder's result.h5 into the other forms of the map. Different ranks may write different files at
/// once.
struct MapExport {
  std::filesystem::path folder;
  const Grid& grid;
  const Footprint& footprint;
  const Curfew& curfew;
  int threads = 1;
  const ResultHeading& heading;

  /// Writes burn_count.tif, and links result.nc to result.h5.
  void write_counts() const;
  /// Writes one of the fields' files.
  void write_geotiff(const std::string& file) const;
  /// From the overview of the field's GeoTIFF.
  [[nodiscard]] Canvas draw(const MapField& field, const Backdrop& backdrop, const std::string& caption,
                            int longest_side_px) const;
};

}  // namespace burnscape
