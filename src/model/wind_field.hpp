#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/surface_wind.hpp"

namespace burnscape {

/// A CrossCheck holds the relative differences between our solver's results and PETSc's.
struct CrossCheck {
  double product = 0;   ///< The difference in one product of the matrix and a vector.
  double solution = 0;  ///< The difference in the correction to the wind, over the whole mesh.
};

/// WindStatistics sum up a set of wind solves.
struct WindStatistics {
  int solves = 0;
  int reused = 0;       ///< The number of solves that were read from the cache.
  int iterations = 0;   ///< The total over all solves.
  double residual = 0;  ///< The largest final residual.
  std::optional<CrossCheck> cross_check;
  std::optional<double> station_misfit_ms;  ///< The largest at any station.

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

/// A StationMisfit is how far the solved wind at a station is from what the station measured.
struct StationMisfit {
  int station = 0;  ///< The index in `WindInputs::stations`.
  double misfit_ms = 0;
};

/// A WindField is the wind at one height above the vegetation, over a box of a mesh's columns.
struct WindField {
  Raster<Vec2f> velocity_ms;  ///< On the grid's axes.
  Raster<Vec2f> north;
  Raster<std::uint8_t> mapped;  ///< 0 where the landscape has no data under a column.
  WindStatistics statistics;
  std::vector<StationMisfit> unmatched;  ///< The stations that a solve missed. Caches do not store them.

  [[nodiscard]] Vec2 on_case_axes(Cell column) const {
    return turn_from_grid(widen(velocity_ms[column]), widen(north[column]));
  }
};

/// A WindTerm is one term of a sum of solved fields: a field, scaled and rotated.
struct WindTerm {
  int field = 0;
  double factor = 1;
  Vec2 turn{0, 1};  ///< The rotation, as the direction that it gives a wind toward north.

  /// Returns the term at a column, from the field's value in one patch and that patch's weight.
  [[nodiscard]] BURNSCAPE_HD Vec2f of(Vec2f solved_ms, double weight) const {
    return narrow(factor * weight * turn_to_grid(widen(solved_ms), turn));
  }
};

/// Returns a wind that keeps its direction, and is no faster than a cap.
BURNSCAPE_HD Vec2f capped(Vec2f velocity_ms, double cap_ms) {
  const double speed_ms = length(widen(velocity_ms));
  return speed_ms > cap_ms ? narrow(cap_ms / speed_ms * widen(velocity_ms)) : velocity_ms;
}

/// A WindPiece is the part of a box in which one solved patch has weight.
struct WindPiece {
  Box columns;
  std::int64_t first_weight = 0;
  std::int64_t first_velocity = 0;  ///< From here come the values of each field in turn.
};

/// WindPieces are all that a box of columns needs to sum any weather's terms. A GPU gets them once.
struct WindPieces {
  std::vector<WindPiece> pieces;
  std::vector<double> weights;
  std::vector<Vec2f> velocities_ms;
};

/// A Speedup is the ratio of the solved wind's speed to the weather's, before any cap.
struct Speedup {
  static constexpr double suspect = 3;  ///< Measured speed-ups on summits stay below this.

  double largest = 0;
  double suspect_share = 0;  ///< The share of mapped columns above `suspect`, in the weather with the most.
};

/// A WindRecipe makes one weather's wind from solved fields. The members act in this order.
struct WindRecipe {
  std::vector<WindTerm> terms{WindTerm{}};
  std::optional<int> exposure_field;   ///< If this is set, steep ground shelters the wind, as in lee.hpp.
  Vec2 open_wind_ms;                   ///< The wind from which it shelters.
  std::optional<double> max_speed_ms;  ///< A faster wind keeps its direction, and is slowed to this.
  std::vector<WindTerm>
      slope_terms;  ///< Slope winds do not come from the weather's wind, and are added last.
};

/// A MeshWind is a wind too large to hold, read a box of columns at a time as a sum of solved fields.
struct MeshWind {
  Grid mesh;
  /// Any thread may call `read_sum`.
  std::function<WindField(Box columns, std::span<const WindTerm> terms)> read_sum;
  WindStatistics statistics;
  WindRecipe recipe;
  std::optional<Speedup> speedup;
  int fields = 1;
  /// Returns the parts of `read_sum`, in the order in which it adds them.
  std::function<WindPieces(Box columns)> read_pieces;

  [[nodiscard]] WindField read(Box columns) const;
  /// Returns what sheltering reads round a box of columns. It is empty without an `exposure_field`.
  [[nodiscard]] Raster<Vec2f> exposure_around(Box columns) const;

  /// Returns the wind over a box of a landscape's cells, which may reach beyond its grid.
  [[nodiscard]] SurfaceWind over(Box cells, const Grid& landscape) const {
    return {read(columns_under(intersection(cells, landscape.box()), mesh, landscape)).velocity_ms, mesh,
            landscape};
  }
};

}  // namespace burnscape
