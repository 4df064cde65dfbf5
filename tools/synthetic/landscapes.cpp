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

LandCell patchy_cell(const Patchwork& recipe, Cell cell) {
  const Vec2 at{cell.column * recipe.cell_m, cell.row * recipe.cell_m};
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

}  // namespace burnscape::synthetic
