#pragma once

#include "base/tile_cache.hpp"
#include "tally/records.hpp"

namespace burnscape {

/// ChangedGround says which cells lie near enough to a changed one for a fire there to be affected. It works
/// out each storage tile when it is first asked. Any thread may use it.
class ChangedGround {
 public:
  /// `changed_tiles` is 0 for each storage tile that has no changed cell, and `changed_cells(box)` is 1 in
  /// the changed cells of a box within one of the others. A burned cell has effects on the cells within
  /// `reach`, which is at most a storage tile's side.
  ChangedGround(Box grid, Raster<std::uint8_t> changed_tiles,
                std::function<Raster<std::uint8_t>(Box)> changed_cells, int reach);

  bool has_changed(Cell cell);
  /// Returns whether any of some cells has a changed one within reach, or within the longest link of any
  /// weather.
  bool is_near(Cell scar_tile, const ScarRows& rows);
  /// Returns the cells of a scar tile that have a changed one within reach, or within the box that holds the
  /// links of `stencil_at(cell)`.
  ScarRows linked_cells(Cell scar_tile, const std::function<int(Cell)>& stencil_at);

  static constexpr std::size_t cached_tiles = 128;
  /// A tile has two bits for each cell, and one for those of its rim.
  static constexpr std::size_t bytes = cached_tiles * storage_tiling.side * storage_tiling.side * 3 / 8;

 private:
  struct Tile {
    Raster<ScarRows> changed;  ///< This has a rim of one scar tile.
    Raster<ScarRows> near;
  };

  [[nodiscard]] Tile build(Cell tile) const;

  Box grid_;
  Raster<std::uint8_t> changed_tiles_;
  std::function<Raster<std::uint8_t>(Box)> changed_cells_;
  int reach_;
  Raster<std::uint8_t> near_tiles_;  ///< The changed storage tiles and their neighbours.
  TileCache<Tile> tiles_;
};

}  // namespace burnscape
