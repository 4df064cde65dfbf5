#pragma once

#include <filesystem>

namespace burnscape {

/// Where QGIS looks for a raster's style.
std::filesystem::path style_path_of(std::filesystem::path raster);

/// Colours the first band from 0, which stays clear, up to `highest`.
void write_qgis_style(const std::filesystem::path& raster, double highest);

}  // namespace burnscape
