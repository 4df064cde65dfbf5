#pragma once

#include <filesystem>

#include "core/backdrop.hpp"
#include "core/curfew.hpp"
#include "core/footprint.hpp"
#include "core/tally.hpp"
#include "io/output/result_file.hpp"

namespace burnscape {

ResultTile make_result_tile(CountTiles::Tile counts, const Raster<std::uint8_t>& mapped, std::int64_t fires);

/// Streams a folder's result.h5 into the other forms of the map. Different ranks may do the two parts at
/// once.
struct MapExport {
  std::filesystem::path folder;
  const Grid& grid;
  const Footprint& footprint;
  const Curfew& curfew;
  int threads = 1;

  /// Writes burn_count.tif, and links result.nc to result.h5.
  void write_counts() const;
  /// Writes burn_probability.tif, and the picture from its overview.
  void write_probability(const Backdrop& backdrop, const std::string& caption) const;
};

}  // namespace burnscape
