#pragma once

#include <filesystem>

#include "comm/communicator.hpp"
#include "io/report/map_picture.hpp"
#include "model/wind_field.hpp"

namespace burnscape {

/// Collective. Writes wind_speed.tif and wind_from.tif, and returns the highest speed in m/s on the root.
float write_wind_rasters(Communicator& comm, int threads, const std::filesystem::path& folder,
                         const MeshWind& wind);

/// Draws the wind's speed and arrows over hillshade. Ground where the wind was not solved stays uncoloured.
Canvas draw_wind(const MeshWind& wind, const Grid& landscape, const Hillshade& hillshade,
                 const MapFurniture& furniture, const std::string& caption,
                 int longest_side_px = full_picture_px);

/// The units of a FARSITE .atm file: mph at 20 ft (english), or km/h at 10 m (metric).
enum class AtmUnits { english, metric };

/// Returns the units for a wind at a height, or nothing if an .atm file cannot hold that height.
std::optional<AtmUnits> atm_units_at(double height_m);
std::vector<std::string> atm_file_names(const Grid& landscape);

/// Writes the ASCII grids and the index that FARSITE and FlamMap read. It reads the whole mesh into memory.
void write_atm(const std::filesystem::path& folder, const MeshWind& wind, const Grid& landscape,
               AtmUnits kind);

}  // namespace burnscape
