#pragma once

#include "io/landscape/layer_reader.hpp"

namespace burnscape {

/// A LayerArray is a caller's values for one layer, on the working grid, with NaN where there are none.
struct LayerArray {
  Raster<double> values;
  std::string unit;  ///< If this is empty, the unit is that of `array_units`.
  /// These say where the caller takes the cells' centres to be. Each may be empty.
  std::vector<double> eastings;
  std::vector<double> northings;
  std::string crs_wkt;
};
using LayerArrays = PerLayer<std::optional<LayerArray>>;

inline constexpr PerLayer<const char*> array_units{
    {"m", "degree", "degree", "", "percent", "m", "m", "kg/m3"}};

/// Returns what messages and the resolved case call a layer's array.
InputFile array_name(Layer layer);

/// Returns a reader of a copy of the array. Throws InputError unless the array lies on the grid.
std::unique_ptr<LayerReader> reader_of(Layer layer, const LayerArray& array, const Grid& grid);

}  // namespace burnscape
