#pragma once

#include "base/observer.hpp"
#include "base/tile_cache.hpp"
#include "io/landscape/vector_access.hpp"

namespace burnscape {

/// The cells that the features of a vector file touch or enclose, found a tile at a time.
class Barriers {
 public:
  Barriers(const InputFile& file, Grid grid, Observer& observer);

  /// Over a box within the grid, for any thread.
  Raster<std::uint8_t> read(Box box);

 private:
  Raster<std::uint8_t> build(Cell tile);

  Grid grid_;
  std::vector<LayerOnGrid> layers_;
  std::mutex reading_;
  TileCache<Raster<std::uint8_t>> tiles_;
};

}  // namespace burnscape
