#pragma once

#include <filesystem>

namespace burnscape {

/// Returns the path at which QGIS looks for a raster's style.
std::filesystem::path style_path_of(std::filesystem::path raster);

/// Writes a style that colours the first band from 0, which is transparent, up to `highest`.
void write_qgis_style(const std::filesystem::path& raster, double highest);

}  // namespace burnscape
