#pragma once

#include <memory>

#include "model/fire_course.hpp"
#include "model/history.hpp"
#include "solvers/climate/index_model.hpp"
#include "solvers/climate/occurrence.hpp"

namespace burnscape {

/// A BurnClass is a DangerClass with what the record says of it.
struct BurnClass {
  double lowest_index = 0;
  double burn_s = 0;
  double spot_probability = 0;
  Conditions fuels;  ///< The class's moistures, in a calm. They are `inherited` if only the case states any.
};

/// A ZoneClimate holds all that was fitted to one zone's records.
struct ZoneClimate {
  /// The record must have at least one day. `spot_probability` is for the classes that state none.
  ZoneClimate(int code, const RecordSettings& settings, ZoneRecord read, double spot_probability = 0);

  int zone;
  double large_fire_m2;
  ZoneRecord record;
  IndexModel index;
  std::optional<Occurrence> occurrence;
  std::vector<BurnClass> classes;  ///< In rising order.
  /// Each month's winds, with cumulative weights that end at 1. All are empty if the record has no winds.
  std::array<std::vector<WindShare>, 12> winds;

  /// Returns the index at a percentile of all the record's days.
  [[nodiscard]] double index_at(double percentile) const;
  /// Returns a class's weather in one wind.
  [[nodiscard]] static Conditions weather_of(const BurnClass& burning, const WindShare& wind);

 private:
  /// Returns the mean moistures of the days within two percentiles, if the record has moistures.
  [[nodiscard]] Moisture moisture_at(double percentile) const;

  std::vector<double> sorted_indices_;
  /// These hold the tables to which the classes' Conditions point, and keep their addresses in a copy.
  std::vector<std::shared_ptr<const MoistureTable>> moisture_tables_;
};

}  // namespace burnscape
