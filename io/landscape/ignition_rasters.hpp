#pragma once

#include "io/landscape/resampled_layer.hpp"

/// These open the rasters that say where fires start. Any thread may call what they return, for one storage
/// tile.
namespace burnscape {

/// The density is never negative, and is 0 where the raster has no data.
std::function<Raster<double>(Box tile)> open_density(const InputFile& file, const Grid& grid);

/// A cell is in `no_zone` where the raster has no data.
std::function<Raster<int>(Box tile)> open_zone_tiles(const InputFile& file, const Grid& grid);

}  // namespace burnscape
