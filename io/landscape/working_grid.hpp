#pragma once

#include "base/observer.hpp"
#include "io/landscape/raster_frame.hpp"
#include "model/case.hpp"

namespace burnscape {

/// From an authority's code, WKT or a PROJ string. Empty unless it is a projected CRS.
OGRSpatialReference parse_projected_crs(const std::string& text);

/// The grid to work in: that of the first raster where it can be, and otherwise one that covers it.
Grid working_grid(const RasterFrame& frame, const InputFile& file, const LandscapeSettings& settings);

/// Warns of a grid whose projection stretches the ground, though too little to be left.
void warn_of_distortion(const Grid& grid, Observer& observer);

}  // namespace burnscape
