#pragma once

#include <vector>
#include "core/case.hpp"
#include "core/weather.hpp"

namespace burnscape {

struct WindRasters {
  InputFile speed;
  InputFile from;
  double speed_unit_ms = 1;
  double height_m = 0;
};

struct AtmIndex {
  struct Row {
    int line = 0;
    int month = 0;
    int day = 0;
    double clock_s = 0;
    int wind = 0;
  };

  InputFile file;
  std::vector<WindRasters> winds;  ///< Each once.
  std::vector<Row> rows;

  /// An .atm has no years, so its first row is put in the one that brings it nearest before a fire's start.
  [[nodiscard]] WindSeries series_for(std::optional<double> start_s) const;
};

/// Reads an .atm: optional header lines, then `month day HHMM speed direction [cloud]`.
AtmIndex read_atm_index(const InputFile& file);

/// The winds of an .atm, or the one of a pair of rasters, which is at `usual_height_m`.
std::vector<WindRasters> wind_rasters_of(const WindGridFiles& files, double usual_height_m);

}  // namespace burnscape
