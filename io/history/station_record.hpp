#pragma once

#include "base/observer.hpp"
#include "model/zone_record.hpp"

namespace burnscape {

/// A StationRecordFile is a station's weather, a row for each hour or for each day.
struct StationRecordFile {
  InputFile file;
  CaseClock clock;  ///< It turns times in UTC into local ones. Any other time is taken as it is written.
  double latitude_deg = 45;
  bool wants_wind = false;
};

/// StationDays are the days of a record that have all that NFDRS needs, and the record's winds.
struct StationDays {
  std::vector<DailyWeather> days;
  std::vector<WindShare> winds;  ///< Empty unless they were wanted and the file has speed and direction.
  std::optional<double> wind_height_m;  ///< Set if the file or its format states it.
};

/// Reads a .fw21 or another CSV, and warns of what it leaves out or fills in. It returns at least one day.
StationDays read_station_record(StationRecordFile source, Observer& observer);

}  // namespace burnscape
