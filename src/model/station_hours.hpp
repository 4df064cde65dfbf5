#pragma once

#include <vector>

namespace burnscape {

/// A StationHour is a weather station's mean over one hour, and that hour's rain.
struct StationHour {
  double temperature_c = 0;
  double humidity = 0;  ///< A fraction, as the cloud cover is.
  double cloud_cover = 0;
  double rain_cm = 0;
};

/// A ConditioningSpell is an unbroken stretch of hours through which fuel moisture sticks are run.
struct ConditioningSpell {
  double begin_s = 0;
  std::vector<StationHour> hours;  ///< There is an even number of them, and they reach past the last time.
  std::vector<double> times_s;     ///< The rising timestamps at which the moistures are needed.
};

}  // namespace burnscape
