#pragma once

#include <filesystem>

#include "core/landscape.hpp"
#include "core/tally.hpp"
#include "io/output/result_file.hpp"

namespace burnscape {

/// The tile of the map over a box.
ResultTile make_result_tile(const LandscapeSource& landscape, const CountTiles& counts, std::int64_t fires,
                            Box box);

/// Streams a folder's result.h5 into its two GeoTIFFs and its picture, and links result.nc to it.
void export_maps(const std::filesystem::path& folder, const LandscapeSource& landscape,
                 const std::string& caption);

}  // namespace burnscape
