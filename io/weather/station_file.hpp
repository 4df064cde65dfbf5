#pragma once

#include <map>
#include <set>

#include "base/observer.hpp"
#include "model/wind_inputs.hpp"

/// Weather stations come as a CSV with burnscape's or WindNinja's columns, or as a WindNinja list of such
/// files. They form a time series if any station has several dated reports.
namespace burnscape {

/// Returns the times at which the stations report, or nothing if they form no series. Row n has wind n.
std::optional<WindSeries> read_station_times(const InputFile& file, CaseClock& clock);

/// Returns the reports that apply at each of the given rows of `weather.wind_series`. Without a series it
/// returns all stations as row 0. A station that states no height is at `weather.wind_height_m`.
std::map<int, std::vector<Station>> read_stations(const InputFile& file, const Grid& landscape,
                                                  const Weather& weather, const std::set<int>& rows,
                                                  Observer& observer);

}  // namespace burnscape
