#include "model/lee.hpp"

namespace burnscape {
namespace {

/// The wake begins at half this slope, and is complete at it.
constexpr double separation_slope = 0.3;
/// These two are multiples of the wind over flat ground.
constexpr double wake_speedup = 2.0 / 3;
constexpr double highest_crest_speedup = 2;
constexpr int most_shelter_steps = 24;

}  // namespace

void shelter(Raster<Vec2f>& velocity_ms, const Raster<Vec2f>& north, const Raster<Vec2f>& exposure,
             double spacing_m, Vec2 open_wind_ms) {
  const double step_m = std::max(spacing_m, shelter_reach_m / most_shelter_steps);
  const int steps = std::max(1, static_cast<int>(shelter_reach_m / step_m));
  const Vec2 upwind = -step_m / spacing_m * unit(open_wind_ms);
  const double open_ms = length(open_wind_ms);
  for_each_cell(velocity_ms.box(), [&](Cell column) {
    const Vec2 step = turn_to_grid(upwind, widen(north[column]));
    double slope = 0;
    for (int count = 1; count <= steps; ++count) {
      const double ground_m =
          interpolate(exposure.view(), column.column + count * step.x, column.row - count * step.y).x;
      slope = std::max(slope, (ground_m - exposure[column].x) / (count * step_m));
    }
    const double flat_ms = exposure[column].y * open_ms;
    const double solved_ms = length(widen(velocity_ms[column]));
    const double attached_ms = std::min(solved_ms, highest_crest_speedup * flat_ms);
    const double separated = std::clamp(2 * slope / separation_slope - 1, 0.0, 1.0);
    const double speed_ms = attached_ms - separated * std::max(0.0, attached_ms - wake_speedup * flat_ms);
    if (speed_ms < solved_ms) velocity_ms[column] = narrow(speed_ms / solved_ms * widen(velocity_ms[column]));
  });
}

}  // namespace burnscape
