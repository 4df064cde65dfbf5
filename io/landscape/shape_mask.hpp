#pragma once

#include "base/observer.hpp"
#include "base/tile_cache.hpp"
#include "io/landscape/vector_access.hpp"

namespace burnscape {

/// A ShapeMask finds the cells that the shapes of a vector file cover, a tile at a time. It is thread-safe.
class ShapeMask {
 public:
  /// `coverage` is for polygons; lines and points always cover what they touch. `where` is an OGR attribute
  /// filter, or empty.
  ShapeMask(const InputFile& file, Grid grid, Coverage coverage, const std::string& where,
            Observer& observer);

  /// Returns whether any shape meets the grid.
  bool meets_grid();
  /// Returns 1 in the covered cells of a box within the grid, or an empty raster if no shape is near.
  Raster<std::uint8_t> read(Box box);

 private:
  Raster<std::uint8_t> build(Cell tile);

  Grid grid_;
  Coverage coverage_;
  std::vector<LayerOnGrid> layers_;
  std::mutex reading_;
  static constexpr std::size_t cached_tiles = 32;
  TileCache<Raster<std::uint8_t>> tiles_;
};

}  // namespace burnscape
