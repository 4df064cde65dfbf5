#pragma once

#include "io/weather/timetable.hpp"
#include "model/case.hpp"

namespace burnscape {

/// WindRasters names the pair of rasters, of speed and of direction, that make one gridded wind.
struct WindRasters {
  InputFile speed;
  InputFile from;
  double speed_unit_ms = 1;
  double height_m = 0;
  std::optional<int> band;  ///< The band from 0, if the rasters have one for each row of the weather.
};

/// An AtmIndex holds FARSITE's .atm file, which says from what time each gridded wind applies.
struct AtmIndex {
  InputFile file;
  std::vector<WindRasters> winds;  ///< Each distinct pair of rasters, once.
  std::vector<YearlessTime> times;
  std::vector<int> wind_of_row;

  /// Returns the rows as a time series. An .atm has no years, so `place_in_years` infers them.
  [[nodiscard]] WindSeries series_for(std::optional<double> start_s) const;
};

/// Reads an .atm: optional header lines, then `month day HHMM speed direction [cloud]`.
AtmIndex read_atm_index(const InputFile& file);

}  // namespace burnscape
