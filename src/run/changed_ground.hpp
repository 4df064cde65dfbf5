#pragma once

#include "base/tile_cache.hpp"
#include "tally/records.hpp"

namespace burnscape {

/// ChangedGround says whether a fire comes near enough to a changed cell to be affected by it. It works out
/// each storage tile when it is first asked. Any thread may use it.
class ChangedGround {
 public:
  /// `changed_tiles` is 0 for each storage tile that has no changed cell, and `changed_cells(box)` is 1 in
  /// the changed cells of a box within one of the others. `margin` is in cells, and at most a storage tile's
  /// side.
  ChangedGround(Box grid, Raster<std::uint8_t> changed_tiles,
                std::function<Raster<std::uint8_t>(Box)> changed_cells, int margin);

  /// Returns whether any of some cells lies within the margin of a changed one.
  bool is_near(Cell scar_tile, const ScarRows& rows);
  bool is_near(Cell cell);

  static constexpr std::size_t cached_tiles = 256;
  static constexpr std::size_t bytes = cached_tiles * storage_tiling.side * storage_tiling.side / 8;

 private:
  [[nodiscard]] Raster<ScarRows> build(Cell tile) const;

  Box grid_;
  Raster<std::uint8_t> changed_tiles_;
  std::function<Raster<std::uint8_t>(Box)> changed_cells_;
  int margin_;
  Raster<std::uint8_t> near_tiles_;  ///< The changed storage tiles and their neighbours.
  TileCache<Raster<ScarRows>> tiles_;
};

}  // namespace burnscape
