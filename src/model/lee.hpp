#pragma once

#include "base/raster.hpp"

/// A wind that only conserves mass follows the ground everywhere, but real air separates behind a slope
/// steeper than about 0.3 (Wood 1995, Boundary-Layer Meteorol. 76, 137). That has two effects. The ground
/// behind lies in a slow wake. And the air flows over hill and wake together as over a gentler hill, so the
/// speed-up on the crest stops growing with steepness.
namespace burnscape {

/// Ground upwind shelters a place from this far away. The slope up to it is Winstral and Marks's index of
/// shelter (2002).
inline constexpr double shelter_reach_m = 500;

/// A Shelter slows one weather's wind, a column at a time.
class Shelter {
 public:
  Shelter() = default;
  Shelter(double spacing_m, Vec2 open_wind_ms);

  /// Returns a column's sheltered wind. The function `shelter` describes `exposure`.
  [[nodiscard]] BURNSCAPE_HD Vec2f slowed(Vec2f velocity_ms, Vec2f north, View<const Vec2f> exposure,
                                          Cell column) const {
    // The wake begins at half this slope, and is complete at it.
    constexpr double separation_slope = 0.3;
    // These two are multiples of the wind over flat ground.
    constexpr double wake_speedup = 2.0 / 3;
    constexpr double highest_crest_speedup = 2;
    const Vec2 step = turn_to_grid(upwind_, widen(north));
    double slope = 0;
    for (int count = 1; count <= steps_; ++count) {
      const double ground_m =
          interpolate(exposure, column.column + count * step.x, column.row - count * step.y).x;
      slope = math::max(slope, (ground_m - exposure[column].x) / (count * step_m_));
    }
    const double flat_ms = exposure[column].y * open_ms_;
    const double solved_ms = length(widen(velocity_ms));
    const double attached_ms = math::min(solved_ms, highest_crest_speedup * flat_ms);
    const double separated = math::clamp(2 * slope / separation_slope - 1, 0.0, 1.0);
    const double speed_ms = attached_ms - separated * math::max(0.0, attached_ms - wake_speedup * flat_ms);
    return speed_ms < solved_ms ? narrow(speed_ms / solved_ms * widen(velocity_ms)) : velocity_ms;
  }

 private:
  double step_m_ = 0;
  int steps_ = 0;
  Vec2 upwind_;  ///< One step, in columns.
  double open_ms_ = 0;
};

/// Slows a solved wind. `exposure` reaches `shelter_reach_m` and a column beyond it, or to the mesh's edge.
/// Its `x` is the elevation, and its `y` the wind over flat ground as a multiple of `open_wind_ms`, which is
/// on the case's axes.
void shelter(Raster<Vec2f>& velocity_ms, const Raster<Vec2f>& north, const Raster<Vec2f>& exposure,
             double spacing_m, Vec2 open_wind_ms);

}  // namespace burnscape
