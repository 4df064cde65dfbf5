#pragma once

#include <string>

#include "base/geometry.hpp"

namespace burnscape {

/// A north-up grid of square cells, and its place on the map.
struct Grid {
  int columns = 0;
  int rows = 0;
  double cell_m = 1;
  Vec2 north_west;      ///< The map coordinates of the grid's outer corner.
  std::string crs_wkt;  ///< Empty when the inputs state no CRS.
  // The landscape file's own coordinate system, which is assumed for any other input that states none.
  std::string stated_crs_wkt;  ///< Empty if the landscape is used in its own CRS, or has none.
  double stated_unit_m = 1;    ///< The size of a coordinate unit, for a landscape that has no CRS.

  [[nodiscard]] Box box() const { return {0, 0, columns, rows}; }
  [[nodiscard]] double cell_area_ha() const { return cell_m * cell_m / 1e4; }
  /// Returns the map coordinates of a position given in cells from the outer corner.
  [[nodiscard]] Vec2 point_at(double column, double row) const {
    return {north_west.x + column * cell_m, north_west.y - row * cell_m};
  }
  /// Returns a map point's position in columns and rows: the inverse of `point_at`.
  [[nodiscard]] Vec2 place_of(Vec2 point) const {
    return {(point.x - north_west.x) / cell_m, (north_west.y - point.y) / cell_m};
  }
  [[nodiscard]] Vec2 centre() const { return point_at(columns / 2.0, rows / 2.0); }
  [[nodiscard]] Vec2 centre_of(Cell cell) const { return point_at(cell.column + 0.5, cell.row + 0.5); }
  /// Returns a box of this grid's cells as a grid of its own.
  [[nodiscard]] Grid part(Box cells) const {
    return {cells.width(), cells.height(), cell_m, point_at(cells.west, cells.north), crs_wkt};
  }
};

/// Returns the cells of `grid` that overlap the area of `other`. The box is not clipped to `grid`.
inline Box cells_meeting(const Grid& other, const Grid& grid) {
  const Vec2 first = grid.place_of(other.north_west);
  const Vec2 last = grid.place_of(other.point_at(other.columns, other.rows));
  const auto low = [](double place) { return static_cast<int>(std::floor(place + 1e-6)); };
  const auto high = [](double place) { return static_cast<int>(std::ceil(place - 1e-6)); };
  return {low(first.x), low(first.y), high(last.x), high(last.y)};
}

/// The tiles in which landscapes are scanned, and counts are owned, reduced and stored.
inline constexpr Tiling storage_tiling{256};

}  // namespace burnscape
