#pragma once

#include "io/history/station_record.hpp"

namespace burnscape {

/// A StationHour is one row of an hourly record, in local time. NaN marks what was not observed.
struct StationHour {
  double time_s = 0;
  double temperature_f = NAN;
  double humidity_pct = NAN;
  double rain_in = NAN;
  double sunshine_w_m2 = NAN;
  double cloud_pct = NAN;
  bool has_snow = false;
};

/// Sums hours up into NFDRS's days, which end at 13:00. The hours must be in order. If `rain_is_total`, or if
/// the values show it, the rain is a running total.
std::vector<DailyWeather> days_of_hours(std::vector<StationHour> hours, bool rain_is_total,
                                        const StationRecordFile& source, Observer& observer);

}  // namespace burnscape
