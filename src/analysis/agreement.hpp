#pragma once

#include "model/observed_fire.hpp"

namespace burnscape {

/// Agreement counts the cells that a simulated fire and a real one had burned by one time.
struct Agreement {
  double time_s = 0;
  std::int64_t both = 0;
  std::int64_t missed = 0;    ///< Only the real fire burned these.
  std::int64_t spurious = 0;  ///< Only the simulated fire burned these.

  /// Returns the cells in both over the cells in either, which is Jaccard's index.
  [[nodiscard]] double overlap() const { return share(both, both + missed + spurious); }
  /// Returns the simulated area over the real one.
  [[nodiscard]] double area_ratio() const { return share(both + spurious, both + missed); }

 private:
  static double share(std::int64_t part, std::int64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1));
  }
};

/// Returns whether a fire had reached a cell by a time. The cell may lie beyond the raster.
bool has_burned(const Raster<float>& minutes, Cell cell, double time_s);

/// Scores a fire's arrival times at each time of the observations or, if they have none, at the fire's end.
std::vector<Agreement> score(const Raster<float>& minutes, const ObservedFire& observed, double duration_s);

}  // namespace burnscape
