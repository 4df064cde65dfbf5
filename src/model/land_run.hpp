#pragma once

#include "base/floats.hpp"
#include "model/landscape.hpp"

namespace burnscape {

/// A LandRun holds the members of a run's LandCells.
struct alignas(sizeof(Floats)) LandRun {
  Ints ground{};
  Ints fuel{};
  Floats elevation_m{};
  Vector2<Floats> gradient;
  CanopyOf<Floats> canopy;
  Vector2<Floats> north;

  [[nodiscard]] Ints is_mapped() const { return ground == static_cast<int>(Ground::mapped); }
  [[nodiscard]] Ints has_data() const { return ground != static_cast<int>(Ground::no_data); }

  void set(int cell, const LandCell& land) {
    ground[cell] = static_cast<int>(land.ground);
    pair_members(*this, land, [&](auto& run, auto value) { run[cell] = value; });
  }
  [[nodiscard]] LandCell at(int cell) const {
    LandCell land{static_cast<Ground>(ground[cell])};
    pair_members(*this, land, [&](const auto& run, auto& value) { value = run[cell]; });
    return land;
  }

 private:
  static void pair_members(auto& run, auto& land, auto visit) {
    visit(run.fuel, land.fuel);
    visit(run.elevation_m, land.elevation_m);
    visit(run.gradient.x, land.gradient.x);
    visit(run.gradient.y, land.gradient.y);
    visit(run.canopy.cover, land.canopy.cover);
    visit(run.canopy.height_m, land.canopy.height_m);
    visit(run.canopy.base_height_m, land.canopy.base_height_m);
    visit(run.canopy.bulk_density_kg_m3, land.canopy.bulk_density_kg_m3);
    visit(run.north.x, land.north.x);
    visit(run.north.y, land.north.y);
  }
};

/// Calls `visit(first, run, count)` for each run of a box that `land` covers. A row's last may have fewer
/// cells.
template <class Visit>
void for_each_run(const Raster<LandCell>& land, Box cells, Visit visit) {
  for (Cell first{0, cells.north}; first.row < cells.south; ++first.row) {
    for (first.column = cells.west; first.column < cells.east; first.column += run_cells) {
      const int count = std::min(run_cells, cells.east - first.column);
      LandRun run;
      for (int lane = 0; lane < count; ++lane) run.set(lane, land[{first.column + lane, first.row}]);
      visit(first, run, count);
    }
  }
}

/// A MoistureRun holds the dead fuel moistures of a run's cells, as fractions.
struct alignas(sizeof(Floats)) MoistureRun : BySize<Floats> {};

}  // namespace burnscape
