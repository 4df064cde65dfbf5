#pragma once

#include "io/results/geotiff.hpp"

/// A GeoTIFF's overviews each halve the one before, down to a single storage tile. Level 0 is the raster
/// itself.
namespace burnscape {

inline Box overview_box(Box raster, int level) { return Tiling{1 << level}.tiles_over(raster); }

inline int overview_count(Box raster) {
  int levels = 0;
  while (storage_tiling.tiles_over(overview_box(raster, levels)).area() > 1) ++levels;
  return levels;
}

/// Writes `fine` into `coarse` at half the resolution: the mean, or the first, of each 2 by 2 valid cells.
template <class Value>
void halve(const Raster<Value>& fine, bool averages, Raster<Value>& coarse) {
  const Box box = fine.box();
  const Box pixels = Tiling{2}.tiles_over(box);
  for (int row = pixels.north; row < pixels.south; ++row) {
    const Value* upper = &fine[{box.west, 2 * row}];
    const Value* lower = 2 * row + 1 < box.south ? upper + box.width() : nullptr;
    Value* pixel = &coarse[{pixels.west, row}];
    for (int west = 0; west < box.width(); west += 2, ++pixel) {
      double sum = 0;
      int count = 0;
      const auto add = [&](const Value* line, int column) {
        if (line == nullptr || column == box.width() || line[column] == no_data<Value> ||
            (count > 0 && !averages))
          return;
        sum += line[column];
        ++count;
      };
      add(upper, west);
      add(upper, west + 1);
      add(lower, west);
      add(lower, west + 1);
      if (count > 0)
        *pixel =
            static_cast<Value>((count == 4 ? sum / 4 : sum / count) + (std::is_integral_v<Value> ? 0.5 : 0));
    }
  }
}

}  // namespace burnscape
