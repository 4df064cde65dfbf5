#pragma once

#include <limits>

#include "base/observer.hpp"
#include "model/weather.hpp"

namespace burnscape {

/// Marks a value that a station did not record.
inline constexpr double unobserved = std::numeric_limits<double>::quiet_NaN();
inline constexpr double fastest_wind_ms = 400 * units::km_per_hour;

/// One row of a file of weather, as it is written.
struct Observation {
  Timestamp time;
  int line = 0;
  StreamRow weather;  ///< Any of its values may be `unobserved`.
  bool has_variable_wind = false;
};

/// A file of weather, before its times are put on the case's clock and its missing values are filled.
struct Observations {
  WeatherStream stream;  ///< What the file says of all its rows. It has none yet.
  std::vector<Observation> rows;
  /// The wind has this program's own column names, or there is none.
  bool has_own_columns = false;
};

/// Makes a stream of observations. A missing value takes the last that was observed, with a warning; where
/// that is over six hours old, the stream has a gap in which no fire may burn.
WeatherStream stream_of(Observations observations, CaseClock& clock, Observer& observer);

}  // namespace burnscape
