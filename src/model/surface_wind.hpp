#pragma once

#include <memory>

#include "model/landscape.hpp"

namespace burnscape {

/// A SurfaceWindView is the wind at one height, as kernels read it: a mesh of vectors or, without a mesh, a
/// single vector.
struct SurfaceWindView {
  View<const Vec2f> mesh;
  double columns_per_cell = 1;
  Vec2 mesh_corner;  ///< In landscape cells, east and south of the landscape's corner.
  Vec2f uniform_ms;  ///< On the case's axes, which turn with each cell's north.

  /// A Between is a place along one axis: a share of the way from one of the mesh's columns to the next.
  struct Between {
    int before;
    int after;
    float share;
  };

  /// Returns the velocity over a cell's centre, on the grid's axes. It is interpolated bilinearly, and holds
  /// its value beyond the mesh's edge.
  [[nodiscard]] BURNSCAPE_HD Vec2f at(Cell cell, const LandCell& land) const {
    if (mesh.values == nullptr) return turn_to_grid(uniform_ms, land.north);
    const Between columns = columns_around(cell.column);
    const Between rows = rows_around(cell.row);
    return between(down(columns.before, rows), down(columns.after, rows), columns.share);
  }

  [[nodiscard]] BURNSCAPE_HD Between columns_around(int column) const {
    return around(column + 0.5 - mesh_corner.x, mesh.box.west, mesh.box.east - 1);
  }
  [[nodiscard]] BURNSCAPE_HD Between rows_around(int row) const {
    return around(row + 0.5 - mesh_corner.y, mesh.box.north, mesh.box.south - 1);
  }
  [[nodiscard]] BURNSCAPE_HD Vec2f down(int column, Between rows) const {
    return between(mesh[{column, rows.before}], mesh[{column, rows.after}], rows.share);
  }
  template <class Real>
  BURNSCAPE_HD static Vector2<Real> between(Vector2<Real> before, Vector2<Real> after, Real share) {
    return before + share * (after - before);
  }

  [[nodiscard]] BURNSCAPE_HD Between around(double cells, int first, int last) const {
    const double place = math::clamp<double>(cells * columns_per_cell - 0.5, first, last);
    const int before = static_cast<int>(place);
    return {before, math::min(before + 1, last), static_cast<float>(place - before)};
  }
};

/// A SurfaceWind owns the values behind a SurfaceWindView. Copies share them.
class SurfaceWind {
 public:
  SurfaceWind() = default;
  explicit SurfaceWind(Vec2 uniform_ms) { view_.uniform_ms = narrow(uniform_ms); }
  /// The raster may cover the whole mesh, or only the `columns_under` the cells that will be read.
  SurfaceWind(Raster<Vec2f> velocity_ms, const Grid& mesh, const Grid& landscape)
      : velocity_ms_(std::make_shared<const Raster<Vec2f>>(std::move(velocity_ms))),
        view_{velocity_ms_->view(), landscape.cell_m / mesh.cell_m, landscape.place_of(mesh.north_west), {}} {
  }

  [[nodiscard]] const SurfaceWindView& view() const { return view_; }

 private:
  std::shared_ptr<const Raster<Vec2f>> velocity_ms_;
  SurfaceWindView view_;
};

/// Returns the columns of a mesh from which the wind over some cells is interpolated. The box is never empty.
inline Box columns_under(Box cells, const Grid& mesh, const Grid& landscape) {
  const Vec2 first = mesh.place_of(landscape.centre_of({cells.west, cells.north}));
  const Vec2 last = mesh.place_of(landscape.centre_of({cells.east - 1, cells.south - 1}));
  const auto within = [](double place, int size) {
    return static_cast<int>(std::clamp(place, 0.0, size - 1.0));
  };
  return {within(first.x - 0.51, mesh.columns), within(first.y - 0.51, mesh.rows),
          within(last.x + 0.51, mesh.columns) + 1, within(last.y + 0.51, mesh.rows) + 1};
}

/// A WindSource throws UnsolvedWind where the wind was not solved, because no fire was expected there.
class UnsolvedWind : public std::exception {};

}  // namespace burnscape
