#include "tools/synthetic/landscapes.hpp"

#include <array>

#include "base/hash.hpp"

namespace burnscape::synthetic {
namespace {

/// Returns Perlin's gradient noise on the unit lattice.
double octave(std::uint64_t seed, Vec2 at) {
  const Cell corner{static_cast<int>(std::floor(at.x)), static_cast<int>(std::floor(at.y))};
  const auto fade = [](double t) { return t * t * (3 - 2 * t); };
  double sum = 0;
  for_each_cell({corner.column, corner.row, corner.column + 2, corner.row + 2}, [&](Cell node) {
    const Vec2 offset{at.x - node.column, at.y - node.row};
    const Vec2 slope = math::toward(360 * CounterRng().add(seed).add(node).fraction());
    sum += fade(1 - std::fabs(offset.x)) * fade(1 - std::fabs(offset.y)) * dot(slope, offset);
  });
  return 2 * sum;
}

Vec2 metres_of(Cell cell, double cell_m) { return {cell.column * cell_m, cell.row * cell_m}; }

LandCell patchy_cell(const Patchwork& recipe, Cell cell) {
  const Vec2 at = metres_of(cell, recipe.cell_m);
  if (recipe.with_holes && noise(recipe.seed + 300, at, 900, 1) > 0.6) return {};
  const auto height = [&](Vec2 point) {
    return recipe.relief_m / 2 * (1 + noise(recipe.seed, point, 3000, 2));
  };
  const double elevation_m = height(at);
  constexpr std::array fuels{102, 122, 165, 183, 142, 101, 161, 188, 145, 122, 165, 99};
  const Vec2 warped =
      at + 200.0 * Vec2{noise(recipe.seed + 100, at, 500, 1), noise(recipe.seed + 200, at, 500, 1)};
  const Cell patch{static_cast<int>(std::floor(warped.x / 400)),
                   static_cast<int>(std::floor(warped.y / 400))};
  const int fuel = fuels[CounterRng().add(recipe.seed).add(patch).value() % fuels.size()];
  return {.ground = Ground::mapped,
          .fuel = fuel,
          .elevation_m = static_cast<float>(elevation_m),
          .gradient = narrow({height(at + Vec2{1, 0}) - elevation_m, height(at - Vec2{0, 1}) - elevation_m}),
          .canopy = fuel > 160 ? Canopy{0.45F, 18, 2, 0.12F} : Canopy{}};
}

/// Returns a CORINE class: beach, town, river or bare rock, or else vegetation in belts by elevation.
int coast_cover(Vec2 at, double inland_m, double elevation_m) {
  const double patch = noise(21, at, 1300, 3);
  const double detail = noise(31, at, 600, 2);
  if (inland_m < 60) return 331;
  if (inland_m < 1100 && patch > 0.1) return 112;
  if (std::fabs(at.x - 11500 + 2200 * noise(41, {0, at.y}, 6000, 3)) < 55 && elevation_m < 520) return 511;
  if (elevation_m > 820 && detail > 0.25) return 332;
  const auto one_of = [&](int high, int middling, int low) {
    if (detail > 0.27) return high;
    return detail > -0.2 ? middling : low;
  };
  const double belt_m = elevation_m + 330 * patch;
  if (belt_m < 110) return one_of(212, 324, 223);
  if (belt_m < 260) return one_of(323, 312, 313);
  if (belt_m < 520) return one_of(322, 311, 313);
  return one_of(321, 311, 312);
}

}  // namespace

double noise(std::uint64_t seed, Vec2 at, double wavelength, int octaves) {
  double sum = 0;
  double amplitude = octaves > 1 ? 0.7 : 1;
  for (int index = 0; index < octaves; ++index, wavelength /= 2, amplitude /= 2) {
    sum += amplitude * octave(seed + index, 1 / wavelength * at);
  }
  return sum;
}

std::unique_ptr<LandscapeSource> patchy_landscape(const Patchwork& recipe) {
  const auto cell_at = [recipe](Cell cell) { return patchy_cell(recipe, cell); };
  return std::make_unique<ComputedLandscape<decltype(cell_at)>>(
      Grid{recipe.columns, recipe.rows, recipe.cell_m, {}, ""}, cell_at);
}

std::vector<Raster<std::uint32_t>> landfire_bands(const Raster<LandCell>& land) {
  std::vector bands(8, Raster<std::uint32_t>(land.box()));
  for_each_cell(land.box(), [&](Cell cell) {
    const LandCell& here = land[cell];
    const Canopy& canopy = here.canopy;
    const double slope_deg = std::atan(length(here.gradient)) / math::degree;
    const double aspect_deg = math::bearing_deg(-1.0 * widen(here.gradient));
    for (int band = 0; const double value : std::initializer_list<double>{
                           here.elevation_m, slope_deg, aspect_deg, 1.0 * here.fuel, 100 * canopy.cover,
                           10 * canopy.height_m, 10 * canopy.base_height_m, 100 * canopy.bulk_density_kg_m3})
      bands[band++][cell] = static_cast<std::uint32_t>(std::lround(std::max(value, 0.0)));
  });
  return bands;
}

Grid coast_grid() { return {461, 445, 40, {490000, 4700000}, ""}; }

CoastCell coast_at(Cell cell) {
  const Vec2 at = metres_of(cell, coast_grid().cell_m);
  const double inland_m = 15200 - at.y - 0.12 * at.x + 1900 * noise(1, at, 7000, 5);
  if (inland_m < 0) return {0, 523};
  const double ridges = 1 - std::fabs(noise(11, at, 5200, 5));
  const double elevation_m = (1 - math::exp(-inland_m / 5000)) *
                             (180 + 900 * ridges * ridges * (0.75 + 0.35 * noise(51, at, 11000, 2)));
  return {elevation_m, coast_cover(at, inland_m, elevation_m)};
}

}  // namespace burnscape::synthetic
