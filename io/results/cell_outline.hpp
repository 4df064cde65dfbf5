#pragma once

#include <memory>

#include <ogr_geometry.h>

#include "base/grid.hpp"
#include "tally/records.hpp"

namespace burnscape {

/// Returns the multipolygon that runs along the edges of a footprint's cells, and so has exactly their area.
/// Cells that meet only at a corner are separate polygons, as a valid geometry needs.
std::unique_ptr<OGRMultiPolygon> cell_outline(std::span<const FootprintRecord> footprint, const Grid& grid);

}  // namespace burnscape
