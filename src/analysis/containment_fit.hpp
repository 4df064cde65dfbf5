#pragma once

#include <span>
#include <vector>

#include "base/geometry.hpp"

namespace burnscape {

/// A SizeSample holds fires in rising order of size. Each has its size in hectares, and how often it comes in
/// a season.
using SizeSample = std::vector<Vec2>;

/// Returns the cumulative distribution of the fires that have at least a size: each size, with the share of
/// those fires that are no larger.
std::vector<Vec2> size_curve_above(std::span<const Vec2> sample, double min_ha);

/// A FireGrowth is one fire's size after each day on which it spread, if no quiet day had contained it.
struct FireGrowth {
  struct Day {
    int quiet_days_before = 0;
    double size_ha = 0;
  };

  std::vector<Day> days;
  double large_ha = 0;  ///< Below this size it cannot be held, as in `FireCourse::held_after`.
};

/// A SizeMatch says how well simulated seasons match the record, among the fires above a size.
struct SizeMatch {
  double probability = 0;   ///< The chance that a quiet day contains a fire.
  double after_spread = 0;  ///< The chance that a day of spread is a fire's last.
  double distance = 1;      ///< The Kolmogorov-Smirnov distance between the two sets of sizes.
  double fires_per_season = 0;
  double hectares_per_season = 0;
  double area_ratio = 0;  ///< The simulated area of a season over the record's.
  std::vector<Vec2> curve;

  /// This is what a fit makes least. An area that is a tenth off counts as much as a distance of 0.05.
  [[nodiscard]] double misfit() const;
};

/// Finds the chances of containment with which some fires best match a record. A fire lives through n quiet
/// days and k days of spread with the chance (1 - p)^n (1 - q)^k, so one burning of it gives its sizes for
/// every p, and for every q from the `burned_after_spread` under which it was burned. `fires_per_season` is
/// the simulated rate of all fires, whatever their size.
SizeMatch fit_containment(std::span<const FireGrowth> fires, double burned_after_spread,
                          double fires_per_season, const SizeSample& record, double min_ha);

}  // namespace burnscape
