#pragma once

#include <limits>

#include "base/observer.hpp"
#include "model/weather.hpp"

namespace burnscape {

/// `unobserved` stands for a value that a station did not record.
inline constexpr double unobserved = std::numeric_limits<double>::quiet_NaN();
/// A value may stand for missing ones for this long.
inline constexpr double longest_bridge_s = 6 * units::hour;
inline constexpr double fastest_wind_ms = 400 * units::km_per_hour;

/// Returns a row's rain or cloud cover, which is the number in `text` times `factor`. A trace of rain is 0.
/// Other text, and a value above `highest`, count as missing: most cases read neither quantity, and must not
/// be refused.
std::optional<double> rain_or_cloud(std::string_view text, double factor, double highest);
inline constexpr double heaviest_rain_cm = 200;

/// An Observation is one row of a weather file, with its time and its gaps as the file has them.
struct Observation {
  Timestamp time;
  int line = 0;
  StreamRow weather;  ///< Any of its values may be `unobserved`.
  bool has_variable_wind = false;
};

/// Observations holds a weather file before its times are put on the case's clock and its gaps are filled.
struct Observations {
  WeatherStream stream;  ///< The properties of the whole file. Its `rows` are still empty.
  std::vector<Observation> rows;
  bool has_own_columns = false;  ///< The wind's columns have burnscape's own names, or there is no wind.
};

/// Turns observations into a weather stream. A missing value takes the last observed one, with a warning.
/// Where that is over six hours old, the stream has a gap in which no fire may burn.
WeatherStream stream_of(Observations observations, CaseClock& clock, Observer& observer);

}  // namespace burnscape
