#pragma once

#include "base/math.hpp"
#include "base/moments.hpp"
#include "model/zone_record.hpp"

namespace burnscape {

/// An Occurrence says how large fires follow the index, in the years that both records cover.
struct Occurrence {
  /// The chance of a day with at least one large fire is 1 / (1 + exp(-(a + b index))).
  double a = 0;
  double b = 0;
  std::vector<int>
      fires_by_day;  ///< The number of fires on each day of the record that had any, in rising order.
  std::vector<double> sizes_ha;  ///< The sizes of those fires, in rising order.
  int fires_in_gaps = 0;         ///< The fires that were left out, because their day has no index.
  Range years;
  /// These count the years that have nearly as many days of weather as the fullest.
  std::vector<std::int32_t> fires_by_year;
  Moments fires_per_season;
  Moments hectares_per_season;

  [[nodiscard]] double chance_at(double index) const {
    return 1 / (1 + math::exp(std::min(700.0, -a - b * index)));
  }
};

/// Fits the chance of a fire by maximum likelihood. Returns nothing if no large fire has a day with an index.
std::optional<Occurrence> fit_occurrence(const ZoneRecord& record);

}  // namespace burnscape
