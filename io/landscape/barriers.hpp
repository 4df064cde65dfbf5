#pragma once

#include "base/observer.hpp"
#include "base/tile_cache.hpp"
#include "io/landscape/vector_access.hpp"

namespace burnscape {

/// Barriers finds the cells that the shapes of a vector file touch or enclose, a tile at a time.
class Barriers {
 public:
  Barriers(const InputFile& file, Grid grid, Observer& observer);

  /// Returns 1 in the barrier cells of a box within the grid, and 0 elsewhere. It is thread-safe.
  Raster<std::uint8_t> read(Box box);

 private:
  Raster<std::uint8_t> build(Cell tile);

  Grid grid_;
  std::vector<LayerOnGrid> layers_;
  std::mutex reading_;
  static constexpr std::size_t cached_tiles = 64;
  TileCache<Raster<std::uint8_t>> tiles_;
};

}  // namespace burnscape
