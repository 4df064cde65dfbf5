#pragma once

#include <optional>
#include <vector>

#include "base/geometry.hpp"
#include "model/weather.hpp"

/// What was read from a zone's weather record and fire record. A `date` counts days from 1 January 1970.
namespace burnscape {

/// A record's dates must lie within these years, which bounds the memory that a mistyped one could take.
inline constexpr int first_record_year = 1800;
inline constexpr int last_record_year = 2400;

/// DailyWeather is what NFDRS reads of one day: the air at 13:00, and the 24 hours before.
struct DailyWeather {
  int date = 0;
  double temperature_f = 0;
  double humidity_pct = 0;
  double highest_f = 0;
  double lowest_f = 0;
  double highest_humidity_pct = 0;
  double lowest_humidity_pct = 0;
  double rain_hours = 0;  ///< 0 if it was not reported.
  double rain_in = 0;
  int state = 0;  ///< NFDRS's state of weather: 0 is clear, 3 overcast, and 5 to 7 are precipitation.
  bool has_snow = false;
};

/// A DangerDay is one day's index of fire danger and, where they are known, its fuel moistures as fractions.
struct DangerDay {
  int date = 0;
  double index = 0;
  Moisture moisture = inherited_moisture;
  double dead_1000h = inherited;
};

struct PastFire {
  int date = 0;
  double area_ha = 0;
};

/// A WindShare is one entry of a table of winds.
struct WindShare {
  int month = 0;  ///< 1 to 12, or 0 for every month that has no entries of its own.
  double weight = 0;
  double speed_ms = 0;
  double from_deg = 0;
};

/// A ZoneRecord holds one zone's records.
struct ZoneRecord {
  std::vector<DangerDay> days;         ///< In order of date, which may have gaps.
  std::vector<DangerDay> percentiles;  ///< A .frisk's rows for 1% to 100%, and otherwise empty.
  std::vector<WindShare> winds;        ///< At `weather.wind_height`.
  std::vector<PastFire> large_fires;
  Range fire_years;  ///< From the year of the list's first fire, of any size, to that of its last.
};

}  // namespace burnscape
