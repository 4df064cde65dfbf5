#pragma once

#include <vector>
#include "io/weather/timetable.hpp"
#include "model/case.hpp"

namespace burnscape {

struct WindRasters {
  InputFile speed;
  InputFile from;
  double speed_unit_ms = 1;
  double height_m = 0;
  std::optional<int> band;  ///< Counts from 0, in rasters that have a band for each row of the weather.
};

struct AtmIndex {
  InputFile file;
  std::vector<WindRasters> winds;  ///< Each once.
  std::vector<YearlessTime> times;
  std::vector<int> wind_of_row;

  /// An .atm has no years, so its first row is put in the one that brings it nearest before a fire's start.
  [[nodiscard]] WindSeries series_for(std::optional<double> start_s) const;
};

/// Reads an .atm: optional header lines, then `month day HHMM speed direction [cloud]`.
AtmIndex read_atm_index(const InputFile& file);

}  // namespace burnscape
