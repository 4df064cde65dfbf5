#pragma once

#include <map>
#include <set>

#include "base/observer.hpp"
#include "model/wind_inputs.hpp"

/// Stations come as a CSV in our columns or in WindNinja's, or as one of WindNinja's lists of such files.
/// They are a series if any station has reports at several times.
namespace burnscape {

/// Returns the times at which a series of stations changes, or nothing for stations that do not. Its winds
/// are numbered as its rows are.
std::optional<WindSeries> read_station_times(const InputFile& file, CaseClock& clock);

/// Returns the stations that report in each of some rows of `weather.wind_series`; without a series, all of
/// them as row 0. A station that states no height is at the weather's.
std::map<int, std::vector<Station>> read_stations(const InputFile& file, const Grid& landscape,
                                                  const Weather& weather, const std::set<int>& rows,
                                                  Observer& observer);

}  // namespace burnscape
