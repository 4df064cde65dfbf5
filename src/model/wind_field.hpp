#pragma once

#include <optional>
#include <vector>

#include "model/surface_wind.hpp"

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

  void add(const WindStatistics& other) {
    solves += other.solves;
    reused += other.reused;
    iterations += other.iterations;
    residual = std::max(residual, other.residual);
    station_misfit_ms = std::max(station_misfit_ms, other.station_misfit_ms);
    if (!other.cross_check) return;
    const CrossCheck own = cross_check.value_or(CrossCheck{});
    cross_check = {std::max(own.product, other.cross_check->product),
                   std::max(own.solution, other.cross_check->solution)};
  }
};

/// How far the solved wind at a station is from what the station measured.
struct StationMisfit {
  int station = 0;  ///< Its place among `WindInputs::stations`.
  double misfit_ms = 0;
};

/// The wind at one height above the vegetation, over a box of a mesh's columns.
struct WindField {
  Raster<Vec2f> velocity_ms;  ///< On the grid's axes.
  Raster<Vec2f> north;
  Raster<std::uint8_t> mapped;  ///< 0 where the landscape has no data under a column.
  WindStatistics statistics;
  std::vector<StationMisfit> unmatched;  ///< Known only to the solve itself, and not stored.

  [[nodiscard]] Vec2 on_case_axes(Cell column) const {
    return turn_from_grid(widen(velocity_ms[column]), widen(north[column]));
  }
};

/// So much of one solved field.
struct WindTerm {
  int field = 0;
  double factor = 1;
  Vec2 turn{0, 1};  ///< Where a wind toward north is turned to.
};

/// How much faster than the weather's wind the solved wind is, before any cap.
struct Speedup {
  static constexpr double suspect = 3;  ///< Measured speed-ups on summits stay below this.

  double largest = 0;
  double suspect_share = 0;  ///< Of the mapped columns, under the weather for which that is greatest.
};

/// A wind of any size, read a box of columns at a time.
struct MeshWind {
  Grid mesh;
  std::function<WindField(Box columns, std::span<const WindTerm> terms)>
      read_sum;  ///< Any thread may call it.
  WindStatistics statistics;
  std::vector<WindTerm> terms{WindTerm{}};
  std::optional<double> max_speed_ms;  ///< A faster wind keeps its direction, and is slowed to this.
  std::optional<Speedup> speedup;

  [[nodiscard]] WindField read(Box columns) const {
    WindField field = read_sum(columns, terms);
    if (!max_speed_ms) return field;
    for (Vec2f& velocity : field.velocity_ms.values()) {
      const double speed_ms = length(widen(velocity));
      if (speed_ms > *max_speed_ms) velocity = narrow(*max_speed_ms / speed_ms * widen(velocity));
    }
    return field;
  }

  /// Returns the wind over a box of a landscape's cells, which may reach beyond its grid.
  [[nodiscard]] SurfaceWind over(Box cells, const Grid& landscape) const {
    return {read(columns_under(intersection(cells, landscape.box()), mesh, landscape)).velocity_ms, mesh,
            landscape};
  }
};

}  // namespace burnscape
