#pragma once

#include "base/grid.hpp"
#include "kernels/behavior/device_models.hpp"
#include "kernels/device/parcel.hpp"
#include "kernels/spread/flame_parameters.hpp"
#include "model/lee.hpp"
#include "model/wind_field.hpp"

/// A GPU holds the landscape and the solved wind by storage tile, for all weathers. A weather is then only a
/// table of fuels and a recipe for the wind, from which a kernel works out any cell's fire.
namespace burnscape {

inline constexpr int gpu_tile_side = storage_tiling.side;
inline constexpr int gpu_tile_cells = gpu_tile_side * gpu_tile_side;

/// These two return the storage tile that holds a cell of the grid, and the cell's index within it.
BURNSCAPE_HD Cell gpu_tile_of(Cell cell) { return {cell.column / gpu_tile_side, cell.row / gpu_tile_side}; }
BURNSCAPE_HD int index_in_tile(Cell cell) {
  return (cell.row & (gpu_tile_side - 1)) * gpu_tile_side + (cell.column & (gpu_tile_side - 1));
}

/// A GpuWeather is one weather's behaviour model and WindRecipe. Its arrays lie in a parcel.
struct GpuWeather {
  Packed<std::byte> model;
  Packed<std::byte> table;
  Vec2f uniform_ms;  ///< The wind where there is no mesh.
  Packed<WindTerm> terms;
  Packed<WindTerm> slope_terms;
  Shelter shelter;
  double max_speed_ms = HUGE_VAL;
};

/// A GroundWind holds the WindPieces under a tile.
struct GroundWind {
  SurfaceWindView columns;  ///< This has the mesh's box and geometry, but no values.
  const WindPiece* pieces = nullptr;
  int piece_count = 0;
  const double* weights = nullptr;
  const Vec2f* velocities_ms = nullptr;
  View<const Vec2f> north;  ///< These two are null unless steep ground shelters the wind.
  View<const Vec2f> exposure;

  /// Returns what `MeshWind::read` gives at a column.
  [[nodiscard]] BURNSCAPE_HD Vec2f at_column(Cell column, const GpuWeather& weather,
                                             const std::byte* parcel) const {
    Vec2f velocity_ms = sum_at(column, weather.terms, parcel);
    if (exposure.values != nullptr)
      velocity_ms = weather.shelter.slowed(velocity_ms, north[column], exposure, column);
    velocity_ms = capped(velocity_ms, weather.max_speed_ms);
    return weather.slope_terms.size == 0 ? velocity_ms
                                         : velocity_ms + sum_at(column, weather.slope_terms, parcel);
  }

  [[nodiscard]] BURNSCAPE_HD Vec2f sum_at(Cell column, Packed<WindTerm> terms,
                                          const std::byte* parcel) const {
    Vec2f sum;
    for (int number = 0; number < piece_count; ++number) {
      const WindPiece& piece = pieces[number];
      if (!piece.columns.contains(column)) continue;
      const std::int64_t index = piece.columns.index_of(column);
      for (std::size_t next = 0; next < terms.size; ++next) {
        const WindTerm& term = terms.in(parcel)[next];
        sum = sum + term.of(velocities_ms[piece.first_velocity + term.field * piece.columns.area() + index],
                            weights[piece.first_weight + index]);
      }
    }
    return sum;
  }

  /// Returns what `SurfaceWindView::at` gives.
  [[nodiscard]] BURNSCAPE_HD Vec2f at(Cell cell, const LandCell& land, const GpuWeather& weather,
                                      const std::byte* parcel) const {
    if (columns.mesh.box.empty()) return turn_to_grid(weather.uniform_ms, land.north);
    const SurfaceWindView::Between across = columns.columns_around(cell.column);
    const SurfaceWindView::Between rows = columns.rows_around(cell.row);
    const auto down = [&](int column) {
      return SurfaceWindView::between(at_column({column, rows.before}, weather, parcel),
                                      at_column({column, rows.after}, weather, parcel), rows.share);
    };
    return SurfaceWindView::between(down(across.before), down(across.after), across.share);
  }
};

/// TileTotals point to a tile's burn counts, and to its accumulator layers one after another.
struct TileTotals {
  std::uint32_t* counts = nullptr;
  unsigned long long* layers = nullptr;
};

/// A GroundTile is all that a GPU holds of one storage tile, whatever the weather.
struct GroundTile {
  View<const LandCell> land;  ///< This reaches `longest_link` cells beyond the tile's part of the grid.
  GroundWind wind;
  TileTotals totals;

  /// Works out a cell's metric in a weather and, unless `flames` is null, its flame parameters.
  template <class Model>
  BURNSCAPE_HD void describe(Cell cell, const GpuWeather& weather, const std::byte* parcel,
                             const MetricTerms& terms, TravelTimeMetric& metric,
                             FlameParameters* flames) const {
    Model model = *reinterpret_cast<const Model*>(weather.model.in(parcel));
    using Row = decltype(model.table)::value_type;
    model.table = {reinterpret_cast<const Row*>(weather.table.in(parcel)), model.table.size()};
    const CellSite site{cell, land[cell], wind.at(cell, land[cell], weather, parcel)};
    const HeadFire fire = head_fire_at(model, site);
    metric = terms.metric(fire, site.land);
    if (flames != nullptr) *flames = terms.flame_parameters(fire, site);
  }
};

/// A GpuEnd says how a GPU's attempt at some fires ended. Unless they `burned`, they have added to no sum.
enum class GpuEnd : std::uint32_t { burned, left_window, out_of_room, stopped };

}  // namespace burnscape
