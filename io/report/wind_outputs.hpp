#pragma once

#include <filesystem>

#include "io/report/map_picture.hpp"
#include "model/hillshade.hpp"
#include "model/wind_field.hpp"

namespace burnscape {

/// Writes wind_speed.tif and wind_from.tif, and returns the highest speed.
float write_wind_rasters(const std::filesystem::path& folder, const MeshWind& wind);

/// Arrows and speed over hillshade, where the wind was solved.
Canvas draw_wind(const MeshWind& wind, const Grid& landscape, const Hillshade& hillshade,
                 const std::string& caption, int longest_side_px = full_picture_px);

enum class AtmUnits { english, metric };

/// An .atm is in mph at 20 ft or in km/h at 10 m, so other heights have none.
std::optional<AtmUnits> atm_units_at(double height_m);
std::vector<std::string> atm_file_names(const Grid& landscape);

/// Writes the ASCII grids and the index that FARSITE and FlamMap read. It holds the whole mesh.
void write_atm(const std::filesystem::path& folder, const MeshWind& wind, const Grid& landscape,
               AtmUnits kind);

}  // namespace burnscape
