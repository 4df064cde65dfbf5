#pragma once

#include "core/landscape.hpp"

namespace burnscape {

/// The wind at one height, as kernels see it: a mesh of vectors or, without one, a single vector.
struct SurfaceWindView {
  View<const Vec2f> mesh;
  double columns_per_cell = 1;
  Vec2 mesh_corner;  ///< In landscape cells, east and south of the landscape's corner.
  Vec2 uniform_ms;   ///< On the case's axes, which turn with each cell's north.

  /// The velocity over a cell's centre, on the grid's axes.
  [[nodiscard]] BURNSCAPE_HD Vec2 at(Cell cell, const LandCell& land) const {
    if (mesh.values == nullptr) return turn_to_grid(uniform_ms, widen(land.north));
    return interpolate(mesh, (cell.column + 0.5 - mesh_corner.x) * columns_per_cell - 0.5,
                       (cell.row + 0.5 - mesh_corner.y) * columns_per_cell - 0.5);
  }
};

class SurfaceWind {
 public:
  SurfaceWind() = default;
  explicit SurfaceWind(Vec2 uniform_ms) { layout_.uniform_ms = uniform_ms; }
  SurfaceWind(Raster<Vec2f> velocity_ms, const Grid& mesh, const Grid& landscape)
      : velocity_ms_(std::move(velocity_ms)) {
    layout_.columns_per_cell = landscape.cell_m / mesh.cell_m;
    layout_.mesh_corner = landscape.place_of(mesh.north_west);
  }

  [[nodiscard]] SurfaceWindView view() const {
    SurfaceWindView result = layout_;
    if (!velocity_ms_.box().empty()) result.mesh = velocity_ms_.view();
    return result;
  }

 private:
  Raster<Vec2f> velocity_ms_;
  SurfaceWindView layout_;
};

}  // namespace burnscape
