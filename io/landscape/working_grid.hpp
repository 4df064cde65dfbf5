#pragma once

#include "base/observer.hpp"
#include "io/landscape/raster_frame.hpp"

namespace burnscape {

/// Parses an authority's code, WKT or a PROJ string. Returns an empty CRS unless the text is a projected one.
OGRSpatialReference parse_projected_crs(const std::string& text);

/// Returns the grid on which fires burn: the first raster's own if that serves, or else one that covers it.
Grid working_grid(const RasterFrame& frame, const InputFile& file, const LandscapeSettings& settings);

/// Warns if the grid's projection distorts distances noticeably, though too little to have been replaced.
void warn_of_distortion(const Grid& grid, Observer& observer);

}  // namespace burnscape
