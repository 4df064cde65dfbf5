#pragma once

#include "core/case.hpp"
#include "core/progress.hpp"
#include "io/landscape/raster_frame.hpp"

namespace burnscape {

/// From an authority's code, WKT or a PROJ string. Empty unless it is a projected CRS.
OGRSpatialReference parse_projected_crs(const std::string& text);

/// The grid to work in: that of the first raster where it can be, and otherwise one that covers it.
Grid working_grid(const RasterFrame& frame, const InputFile& file, const LandscapeSettings& settings);

/// Warns of a grid whose projection stretches the ground, though too little to be left.
void warn_of_distortion(const Grid& grid, Progress& progress);

}  // namespace burnscape
