#pragma once

#include <bit>

#include "model/head_fire.hpp"
#include "model/surface_wind.hpp"

/// The landscape, wind and head fires of a run of cells, with a cell in each lane of a vector. A GPU has a
/// thread for each cell, and uses none of this.
#ifndef __CUDACC__
#include "model/land_run.hpp"

namespace burnscape {

using FireRun = HeadFireOf<Floats>;

/// Calls `visit(vector, value)` for each member of a FireRun and the same member of a HeadFire.
void pair_fire_members(auto& run, auto& fire, auto visit) {
  visit(run.burnable, fire.burnable);
  visit(run.rate_ms, fire.rate_ms);
  visit(run.heading.x, fire.heading.x);
  visit(run.heading.y, fire.heading.y);
  visit(run.length_to_breadth, fire.length_to_breadth);
  visit(run.intensity_w_m, fire.intensity_w_m);
  visit(run.surface_intensity_w_m, fire.surface_intensity_w_m);
  visit(run.crowns, fire.crowns);
  visit(run.active, fire.active);
  visit(run.crowning_intensity_w_m, fire.crowning_intensity_w_m);
  visit(run.crown_fraction, fire.crown_fraction);
  visit(run.back_rate_ms, fire.back_rate_ms);
  visit(run.byram_flames, fire.byram_flames);
}

inline HeadFire fire_at(const FireRun& run, int cell) {
  HeadFire fire;
  pair_fire_members(run, fire, [&](const auto& vector, auto& value) { value = vector[cell]; });
  return fire;
}

inline void set_fire(FireRun& run, int cell, const HeadFire& fire) {
  pair_fire_members(run, fire, [&]<class Value>(auto& vector, Value value) {
    if constexpr (std::is_same_v<Value, bool>) {
      vector[cell] = value ? -1 : 0;
    } else {
      vector[cell] = value;
    }
  });
}

/// Returns the site of one cell of the run that begins at `first`.
inline CellSite site_at(Cell first, const LandRun& land, const Vector2<Floats>& wind_20ft_ms, int cell) {
  return {{first.column + cell, first.row}, land.at(cell), {wind_20ft_ms.x[cell], wind_20ft_ms.y[cell]}};
}

/// Collects `record_of(cell)`, which is a struct of as many floats as a run has cells, into a struct of
/// vectors.
template <template <class> class Record, class RecordOf>
Record<Floats> gather(RecordOf record_of) {
  Floats rows[run_cells];
  static_assert(sizeof(Record<Floats>) == sizeof rows);
  for (int cell = 0; cell < run_cells; ++cell) rows[cell] = load<Floats>(&record_of(cell));
  transpose(rows);
  return std::bit_cast<Record<Floats>>(rows);
}

/// Returns `wind.at` for the run that begins at `first`.
inline Vector2<Floats> wind_over_run(const SurfaceWindView& wind, Cell first, const LandRun& land) {
  const auto for_all = [](Vec2f one) { return Vector2<Floats>{each<Floats>(one.x), each<Floats>(one.y)}; };
  if (wind.mesh.values == nullptr) return turn_to_grid(for_all(wind.uniform_ms), land.north);
  const SurfaceWindView::Between rows = wind.rows_around(first.row);
  Ints before;
  Floats share;
#pragma omp simd
  for (int cell = 0; cell < run_cells; ++cell) {
    const SurfaceWindView::Between columns = wind.columns_around(first.column + cell);
    before[cell] = columns.before;
    share[cell] = columns.share;
  }
  // A run lies under few of the mesh's columns, so each of those is interpolated once for all its cells.
  Vector2<Floats> west;
  Vector2<Floats> east;
  Vector2<Floats> next = for_all(wind.down(before[0], rows));
  for (int column = before[0]; column <= before[run_cells - 1]; ++column) {
    const Ints is_here = before == column;
    west = either<Floats>(is_here, next, west);
    next = for_all(wind.down(std::min(column + 1, wind.mesh.box.east - 1), rows));
    east = either<Floats>(is_here, next, east);
  }
  return SurfaceWindView::between(west, east, share);
}

}  // namespace burnscape
#endif
