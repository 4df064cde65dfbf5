#pragma once

#include <memory>

#include "model/landscape.hpp"

/// These landscapes are generated. A cell's values depend only on its position, so a landscape can have any
/// size.
namespace burnscape::synthetic {

/// Returns smooth noise in about [-1, 1]. Each octave halves the wavelength and the amplitude of the last.
double noise(std::uint64_t seed, Vec2 at, double wavelength, int octaves);

/// The parameters of `patchy_landscape`.
struct Patchwork {
  int columns = 128;
  int rows = 128;
  double cell_m = 30;
  std::uint64_t seed = 1;
  double relief_m = 300;
  bool with_holes = false;  ///< Adds patches that have no data.
};

/// Returns hills under patches of grass, shrub, timber and rock, some 400 m across.
std::unique_ptr<LandscapeSource> patchy_landscape(const Patchwork& recipe);

/// Returns the eight bands of a stacked landscape file, in LANDFIRE's order and whole units.
std::vector<Raster<std::uint32_t>> landfire_bands(const Raster<LandCell>& land);

}  // namespace burnscape::synthetic
