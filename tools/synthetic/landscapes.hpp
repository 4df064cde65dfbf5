#pragma once

#include <memory>

#include "model/landscape.hpp"

/// Generated landscapes. Each is a function of the cell, so it can have any size.
namespace burnscape::synthetic {

/// Smooth noise in about [-1, 1], with features of `wavelength` and, in each further octave, half that.
double noise(std::uint64_t seed, Vec2 at, double wavelength, int octaves);

struct Patchwork {
  int columns = 128;
  int rows = 128;
  double cell_m = 30;
  std::uint64_t seed = 1;
  double relief_m = 300;
  bool with_holes = false;  ///< Of no data.
};

/// Hills under patches of grass, shrub, timber and rock, some 400 m across.
std::unique_ptr<LandscapeSource> patchy_landscape(const Patchwork& recipe);

/// One cell of the example: a Mediterranean coast, with the sea to the south.
struct CoastCell {
  double elevation_m;
  int corine_code;
};
Grid coast_grid();
CoastCell coast_at(Cell cell);

}  // namespace burnscape::synthetic
