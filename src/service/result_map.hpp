#pragma once

#include "service/job.hpp"

namespace burnscape {

// These functions serve a finished job's GeoTIFFs to the page's map. They may throw an HttpError.

/// Returns JSON of the grid, its overlays, and each band's name, unit and classes. With `us_units`, classes
/// of length have limits that are round in feet.
std::string map_layers(const Job& job, const JobFolder& folder, bool us_units);
/// Returns JSON of the first outlines in a GeoPackage of the results, as lines of [column, row].
std::string map_shapes(const std::filesystem::path& file);
/// Returns 256 x 256 little-endian floats by rows, with NaN for no data. A pixel is 2^level cells wide.
std::string map_tile(const std::filesystem::path& file, int band, int level, Cell tile);
/// Returns JSON of one cell's value and the coordinates of its centre.
std::string map_value(const std::filesystem::path& file, int band, Cell cell);

}  // namespace burnscape
