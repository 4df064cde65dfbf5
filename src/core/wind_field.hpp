#pragma once

#include <optional>

#include "core/surface_wind.hpp"

namespace burnscape {

/// Relative differences between our solver and PETSc's.
struct CrossCheck {
  double product = 0;
  double solution = 0;  ///< In the correction to the wind, over all the air.
};

struct WindStatistics {
  int solves = 0;
  int reused = 0;       ///< Solves that came from the cache instead.
  int iterations = 0;   ///< Of all solves.
  double residual = 0;  ///< The largest.
  std::optional<CrossCheck> cross_check;
  std::optional<double> station_misfit_ms;  ///< The largest.
};

/// The wind at one height above the vegetation, over a whole mesh.
struct WindField {
  Grid mesh;
  Raster<Vec2f> velocity_ms;  ///< On the grid's axes.
  Raster<Vec2f> north;
  Raster<std::uint8_t> mapped;  ///< 0 where the landscape has no data under a column.
  WindStatistics statistics;

  [[nodiscard]] Vec2 on_case_axes(Cell column) const {
    return turn_from_grid(widen(velocity_ms[column]), widen(north[column]));
  }
};

}  // namespace burnscape
