#include "solvers/wind/slope_flow.hpp"

#include "base/threads.hpp"

namespace burnscape {
namespace {

/// Returns the gradient at a column, by Horn's stencil. A neighbour off the mesh takes the column's
/// elevation.
Vec2 gradient_at(const Raster<MeshGround>& ground, Cell column, double spacing_m) {
  Vec2 sum;
  for_each_cell(intersection(Box::of(column).grown(1), ground.box()), [&](Cell near) {
    const Vec2 step{static_cast<double>(near.column - column.column),
                    static_cast<double>(column.row - near.row)};
    sum = sum +
          (step.x * step.y == 0 ? 2.0 : 1.0) * (ground[near].elevation_m - ground[column].elevation_m) * step;
  });
  return 1 / (8 * spacing_m) * sum;
}

/// A SlopePath is the straight way from a column down to the valley's floor, or up to the hilltop.
struct SlopePath {
  double height_m = 0;
  double length_m = 0;
  double first_sine = 0;  ///< The sine of the slope of its first step.
};

/// Slopes are a mesh's ground, with its shadows.
struct Slopes {
  Raster<Vec2f> elevation_m;  ///< The elevation is `x`, so that `interpolate` can read it.
  Raster<std::uint8_t> shadows;
  double spacing_m;

  /// Follows a direction while the ground falls and is lit, if `is_heated`, or else rises and is shaded.
  [[nodiscard]] SlopePath follow(Cell from, Vec2 direction, bool is_heated) const {
    constexpr double step_columns = 1.5;
    SlopePath path;
    for (int step = 1;; ++step) {
      const double run = step * step_columns;
      const Vec2 place{from.column + run * direction.x, from.row - run * direction.y};
      const Cell nearest{static_cast<int>(std::floor(place.x + 0.5)),
                         static_cast<int>(std::floor(place.y + 0.5))};
      if (!shadows.box().contains(nearest) || (shadows[nearest] != 0) == is_heated) return path;
      const double rise_m = interpolate(elevation_m.view(), place.x, place.y).x - elevation_m[from].x;
      const double height_m = is_heated ? -rise_m : rise_m;
      if (height_m <= path.height_m) return path;
      path.height_m = height_m;
      path.length_m = length(Vec2{run * spacing_m, height_m});
      if (step == 1) path.first_sine = height_m / path.length_m;
    }
  }

  /// Buoyancy drives the flow against drag and entrainment, whose coefficients add up to 0.4 for upslope wind
  /// and 0.0101 for drainage. The flow is 5% as deep as its path is high.
  [[nodiscard]] SlopeFlow flow_at(Cell column, Vec2 gradient, double buoyancy_flux) const {
    const bool is_heated = buoyancy_flux > 0;
    if (gradient == Vec2{} || buoyancy_flux == 0) return {};
    const SlopePath path = follow(column, (is_heated ? -1.0 : 1.0) * unit(gradient), is_heated);
    if (path.height_m == 0) return {};
    const double depth_m = 0.05 * path.height_m;
    const double cube = is_heated
                            ? buoyancy_flux * path.height_m / 0.4
                            : -buoyancy_flux * std::min(path.height_m, path.length_m * path.first_sine) *
                                  (1 - math::exp(-0.0101 * path.length_m / depth_m)) / 0.0101;
    const double uphill_ms =
        (is_heated ? 1 : -1) * math::pow(cube, 1.0 / 3) / std::sqrt(1 + dot(gradient, gradient));
    return {narrow(uphill_ms * unit(gradient)), static_cast<float>(uphill_ms * length(gradient)),
            static_cast<float>(depth_m)};
  }
};

}  // namespace

Raster<std::uint8_t> shadows_on(const Raster<MeshGround>& ground, double spacing_m, const Sun& sun) {
  const Box box = ground.box();
  Raster<std::uint8_t> shadows(box, sun.up <= 0 ? 1 : 0);
  if (sun.up <= 0 || sun.level == Vec2{}) return shadows;
  // The sweep goes line by line away from the sun, and carries the height of the shadow's top. Lines are
  // rows, or columns if the sun is nearer east or west.
  const bool by_rows = std::fabs(sun.level.y) >= std::fabs(sun.level.x);
  const double along = by_rows ? -sun.level.y : sun.level.x;
  const double aside = (by_rows ? sun.level.x : -sun.level.y) / std::fabs(along);
  const double drop_m = spacing_m * sun.up / std::fabs(along);
  const int lines = by_rows ? box.height() : box.width();
  const int width = by_rows ? box.width() : box.height();
  std::vector<double> last_m(width);
  std::vector<double> top_m(width);
  for (int count = 0; count < lines; ++count, std::swap(last_m, top_m)) {
    const int line = along > 0 ? lines - 1 - count : count;
    for (int index = 0; index < width; ++index) {
      const Cell column{box.west + (by_rows ? index : line), box.north + (by_rows ? line : index)};
      top_m[index] = ground[column].elevation_m;
      const double sunward = index + aside;
      if (count == 0 || sunward < 0 || sunward > width - 1) continue;
      const int before = std::min(static_cast<int>(sunward), width - 2);
      const double cast_m =
          last_m[before] + (sunward - before) * (last_m[before + 1] - last_m[before]) - drop_m;
      shadows[column] = cast_m > top_m[index] ? 1 : 0;
      top_m[index] = std::max(top_m[index], cast_m);
    }
  }
  return shadows;
}

Raster<ThermalColumn> thermal_columns(const Raster<MeshGround>& ground, double spacing_m,
                                      const SurfaceWeather& weather, double coriolis_per_s, int threads) {
  const Box box = ground.box();
  const Slopes slopes{tabulate(box, [&](Cell column) { return Vec2f{ground[column].elevation_m, 0}; }),
                      shadows_on(ground, spacing_m, weather.sun), spacing_m};
  Raster<ThermalColumn> columns(box);
  parallel_for(threads, box.height(), [&](std::int64_t row) {
    for (Cell column{box.west, box.north + static_cast<int>(row)}; column.column < box.east;
         ++column.column) {
      const Vec2 gradient = gradient_at(ground, column, spacing_m);
      const double incidence = slopes.shadows[column] != 0 ? 0 : weather.sun.incidence(gradient);
      const SurfaceLayer layer = surface_layer(weather, ground[column].roughness, incidence, coriolis_per_s);
      columns[column] = {layer.stability, slopes.flow_at(column, gradient, layer.buoyancy_flux)};
      columns[column].flow.top_m += ground[column].roughness.displacement_m;
    }
  });
  return columns;
}

}  // namespace burnscape
