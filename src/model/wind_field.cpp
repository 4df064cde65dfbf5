#include "model/wind_field.hpp"

#include "model/lee.hpp"

namespace burnscape {

WindField MeshWind::read(Box columns) const {
  WindField field = read_sum(columns, recipe.terms);
  if (recipe.exposure_field)
    shelter(field.velocity_ms, field.north, exposure_around(columns), mesh.cell_m, recipe.open_wind_ms);
  if (const std::optional<double> cap_ms = recipe.max_speed_ms) {
    for (Vec2f& velocity : field.velocity_ms.values()) velocity = capped(velocity, *cap_ms);
  }
  if (recipe.slope_terms.empty()) return field;
  const Raster<Vec2f> slope_ms = read_sum(columns, recipe.slope_terms).velocity_ms;
  for_each_cell(columns, [&](Cell column) {
    field.velocity_ms[column] = field.velocity_ms[column] + slope_ms[column];
  });
  return field;
}

Raster<Vec2f> MeshWind::exposure_around(Box columns) const {
  if (!recipe.exposure_field) return {};
  const Box near =
      intersection(columns.grown(static_cast<int>(shelter_reach_m / mesh.cell_m) + 2), mesh.box());
  return read_sum(near, std::array{WindTerm{*recipe.exposure_field}}).velocity_ms;
}

}  // namespace burnscape
