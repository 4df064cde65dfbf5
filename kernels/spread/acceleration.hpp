#pragma once

#include "base/floats.hpp"
#include "base/units.hpp"

/// A front that meets faster fuel speeds up as R = Re - (Re - R0) exp(-a t), from its old rate R0 toward the
/// steady rate Re, and one that meets slower fuel slows at once (Finney 1998, RMRS-RP-4). In the end it is
/// (1 - R0 / Re) / a behind a front that had sped up at once. Links add that lag where they enter a faster
/// cell, so a front needs no memory, and arrival times are still shortest paths.
namespace burnscape {

/// This is 1 / a for a line of fire, with FARSITE's a of 0.3 a minute.
inline constexpr double line_lag_s = units::minute / 0.3;
/// A fire from a point has an a of 0.115 until its perimeter is 20 m, and so lags by 4 minutes at 50 m/min,
/// and by 7 at 1 m/min. This lag stands for all rates.
inline constexpr double usual_point_lag_s = 6 * units::minute;
/// A fast front leaves a patch of faster fuel before it has sped up. So it loses no more than it would by
/// keeping its old rate for this length of patch.
inline constexpr double fuel_patch_m = 60;

/// Acceleration holds `line_lag_s` and `fuel_patch_m` in the engines' units, or zeros if fronts have no lag.
struct Acceleration {
  float lag_ticks = 0;
  float patch_cells = 0;

  [[nodiscard]] BURNSCAPE_HD bool is_on() const { return lag_ticks > 0; }

  /// Returns the lag of a move of `cells`, which would take `before` ticks at the rate of the cell that it
  /// leaves and `after` at that of the cell that it enters.
  template <class Real>
  [[nodiscard]] BURNSCAPE_HD Real lag(Real before, Real after, float cells) const {
    return at_least(before - after, 0) * at_most(lag_ticks / before, patch_cells / cells);
  }
};

}  // namespace burnscape
