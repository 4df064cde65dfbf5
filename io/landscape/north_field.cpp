#include "io/landscape/north_field.hpp"

namespace burnscape {

NorthField::NorthField(const Grid& grid, const OGRSpatialReference& other) {
  constexpr double sample_spacing_m = 8000;
  const int cells_apart = std::max(1, static_cast<int>(sample_spacing_m / grid.cell_m));
  const Transformation to_other = transformation(crs_of(grid), other);
  const Transformation to_map = transformation(other, crs_of(grid));
  const Vec2 step{0, other.IsGeographic() != 0 ? 1e-3 : 100};
  samples_per_cell_ = 1.0 / cells_apart;
  samples_ = tabulate({0, 0, grid.columns / cells_apart + 2, grid.rows / cells_apart + 2}, [&](Cell sample) {
    const Vec2 point = grid.centre_of({sample.column * cells_apart, sample.row * cells_apart});
    const std::optional<Vec2> place = transformed(to_other, point);
    // Grid north stands in where the projection is undefined, as it is in the corners of some world maps.
    if (!place) return Vec2f{0, 1};
    return narrow(unit(transformed(to_map, *place + step).value_or(point) -
                       transformed(to_map, *place - step).value_or(point)));
  });
}

Vec2f NorthField::at(Cell cell) const {
  if (is_grid_north()) return {0, 1};
  return narrow(
      unit(interpolate(samples_.view(), cell.column * samples_per_cell_, cell.row * samples_per_cell_)));
}

Vec2 centre_in_degrees(const Grid& grid) {
  const Transformation to_degrees = transformation(crs_of(grid), geographic_base(crs_of(grid)));
  const Vec2 centre =
      transformed(to_degrees, grid.point_at(grid.columns / 2.0, grid.rows / 2.0)).value_or(Vec2{0, 45});
  // Rounding keeps the last bits of PROJ's arithmetic out of the results.
  return {std::round(centre.x * 1e4) / 1e4, std::round(centre.y * 1e4) / 1e4};
}

}  // namespace burnscape
