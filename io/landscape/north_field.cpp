#include "io/landscape/north_field.hpp"

#include <utility>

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

Raster<Vec2f> NorthField::over(Box cells) const {
  Raster<Vec2f> north(cells, {0, 1});
  if (is_grid_north()) return north;
  // These are the samples' rows on either side of the current row, interpolated to each column of cells.
  std::vector<Vec2> upper(cells.width());
  std::vector<Vec2> lower(cells.width());
  for (int row = cells.north, upper_row = -1; row < cells.south; ++row) {
    const double place = row * samples_per_cell_;
    if (const int found = static_cast<int>(place); std::exchange(upper_row, found) != found) {
      for (int index = 0; index < cells.width(); ++index) {
        upper[index] = interpolate(samples_.view(), (cells.west + index) * samples_per_cell_, found);
        lower[index] = interpolate(samples_.view(), (cells.west + index) * samples_per_cell_, found + 1);
      }
    }
    Vec2f* line = &north[{cells.west, row}];
    for (int index = 0; index < cells.width(); ++index)
      line[index] = narrow(unit(upper[index] + (place - upper_row) * (lower[index] - upper[index])));
  }
  return north;
}

Vec2 in_degrees(const Transformation& to_degrees, Vec2 point) {
  const Vec2 place = transformed(to_degrees, point).value_or(Vec2{0, 45});
  // Rounding keeps the last bits of PROJ's arithmetic out of the results.
  return {std::round(place.x * 1e4) / 1e4, std::round(place.y * 1e4) / 1e4};
}

Vec2 centre_in_degrees(const Grid& grid) {
  return in_degrees(transformation(crs_of(grid), geographic_base(crs_of(grid))), grid.centre());
}

}  // namespace burnscape
