#pragma once

#include <memory>

#include <ogr_geometry.h>

#include "base/grid.hpp"
#include "base/raster.hpp"

namespace burnscape {

/// Returns the multipolygon round the cells of a raster that are 1. There must be some, and none on its
/// border; the others are 0. It runs halfway between cell centres, and cells that touch at a corner are
/// joined. GDAL's contours would take longer than the fires do.
std::unique_ptr<OGRGeometry> outline_of(Raster<std::uint8_t> inside, const Grid& grid);

}  // namespace burnscape
