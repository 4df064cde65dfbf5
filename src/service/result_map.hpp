#pragma once

#include "service/job.hpp"

namespace burnscape {

/// The bands of a finished job's GeoTIFFs, for the page's map. All of these throw a Refusal.

inline constexpr int map_tile_side = 256;

/// JSON: the grid, and each band's name, unit and highest value.
std::string map_layers(const Job& job, const JobFolder& folder);
/// Little-endian floats in rows, NaN for no data. A pixel is 2^level cells wide.
std::string map_tile(const std::filesystem::path& file, int band, int level, Cell tile);
/// JSON: one cell's value, and its place.
std::string map_value(const std::filesystem::path& file, int band, Cell cell);

}  // namespace burnscape
