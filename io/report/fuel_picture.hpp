#pragma once

#include "io/report/map_picture.hpp"

namespace burnscape {

/// A FuelPicture shows a landscape's fuels over its hillshade, with no margin.
struct FuelPicture {
  Canvas canvas;
  int cells_per_pixel = 1;
  std::vector<std::pair<MapClass, double>> legend;  ///< Each fuel has its share of the mapped pixels.
};

/// Reads the whole landscape once. Fuels of one family share a hue, and unknown codes are magenta.
FuelPicture draw_fuels(const LandscapeSource& landscape, bool is_fbp, bool has_fuel);

}  // namespace burnscape
