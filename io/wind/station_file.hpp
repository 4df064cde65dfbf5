#pragma once

#include "core/wind_inputs.hpp"

namespace burnscape {

/// Reads a CSV of stations, in our columns or in WindNinja's. A station that states no height is at
/// `usual_height_m`.
std::vector<Station> read_station_file(const InputFile& file, const Grid& landscape, double usual_height_m);

}  // namespace burnscape
