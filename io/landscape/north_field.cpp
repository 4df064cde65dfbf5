#include "io/landscape/north_field.hpp"

#include "io/landscape/gdal_access.hpp"

namespace burnscape {
namespace {

constexpr double sample_spacing_m = 8000;

class Projection {
 public:
  Projection(const Grid& grid, const OGRSpatialReference& other)
      : to_other_(transformation(crs_of(grid), other)),
        to_map_(transformation(other, crs_of(grid))),
        step_{0, other.IsGeographic() != 0 ? 1e-3 : 100} {}

  [[nodiscard]] std::optional<Vec2> to_other(Vec2 point) const { return apply(to_other_, point); }

  /// Grid north where the projection is undefined, as it is in the corners of some world maps.
  [[nodiscard]] Vec2 north_at(Vec2 point) const {
    const std::optional<Vec2> place = to_other(point);
    if (!place) return {0, 1};
    return unit(apply(to_map_, *place + step_).value_or(point) -
                apply(to_map_, *place - step_).value_or(point));
  }

 private:
  static std::optional<Vec2> apply(const Transformation& transform, Vec2 point) {
    if (!transform || transform->Transform(1, &point.x, &point.y) == 0) return std::nullopt;
    return point;
  }

  Transformation to_other_;
  Transformation to_map_;
  Vec2 step_;
};

}  // namespace

NorthField::NorthField(const Grid& grid, const OGRSpatialReference& other) {
  const int cells_apart = std::max(1, static_cast<int>(sample_spacing_m / grid.cell_m));
  const Projection projection(grid, other);
  samples_per_cell_ = 1.0 / cells_apart;
  samples_ = tabulate({0, 0, grid.columns / cells_apart + 2, grid.rows / cells_apart + 2}, [&](Cell sample) {
    return narrow(
        projection.north_at(grid.centre_of({sample.column * cells_apart, sample.row * cells_apart})));
  });
}

Vec2f NorthField::at(Cell cell) const {
  if (is_grid_north()) return {0, 1};
  return narrow(
      unit(interpolate(samples_.view(), cell.column * samples_per_cell_, cell.row * samples_per_cell_)));
}

Vec2 centre_in_degrees(const Grid& grid) {
  const Vec2 centre = Projection(grid, geographic_base(crs_of(grid)))
                          .to_other(grid.point_at(grid.columns / 2.0, grid.rows / 2.0))
                          .value_or(Vec2{0, 45});
  // Rounded, so that the last bits of PROJ's arithmetic cannot reach a result.
  return {std::round(centre.x * 1e4) / 1e4, std::round(centre.y * 1e4) / 1e4};
}

}  // namespace burnscape
