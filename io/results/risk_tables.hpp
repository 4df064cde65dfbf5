#pragma once

#include <map>

#include "io/tables/text_output.hpp"
#include "tally/estimator.hpp"
#include "tally/exceedance.hpp"

namespace burnscape {

/// A ValueTotal is one row of values.csv.
struct ValueTotal {
  std::string name;
  double amount = 0;       ///< On mapped ground.
  double exposed = 0;      ///< The part of it that some fire reached.
  double conditional = 0;  ///< The sums of its two maps.
  double expected = 0;
};

/// A DistrictTotal is one row of areas.csv.
struct DistrictTotal {
  std::string name;
  double area_ha = 0;    ///< On mapped ground.
  double burned_ha = 0;  ///< The sum of burn probability times the area of a cell.
  double highest_probability = 0;
  double mean_flame_m = 0;  ///< Weighted by burn probability.
  double value_change = 0;
  std::int64_t fires_started = 0;

  [[nodiscard]] double mean_probability() const { return area_ha > 0 ? burned_ha / area_ha : 0; }
};

/// RiskFigures are what a run has found of values and districts.
struct RiskFigures {
  static constexpr int no_district = -1;

  std::vector<ValueTotal> values;  ///< The total comes first, if there are any.
  Exceedance area_ha;              ///< These two are of seasons, if there are any, and otherwise of fires.
  Exceedance loss;
  std::vector<DistrictTotal> districts;
  /// The expected area that fires from one district, or from none, burn in another.
  std::map<std::pair<int, int>, double> transmitted_ha;

  /// Returns values.csv and exceedance.csv if there are values, and areas.csv and area_transmission.csv if
  /// there are districts.
  [[nodiscard]] TextFiles tables(const Estimator& estimator) const;
};

}  // namespace burnscape
