#pragma once

#include <array>

#include "base/tile_cache.hpp"
#include "kernels/behavior/runs.hpp"

namespace burnscape {

/// The CPU's engines read the landscape in tiles of this side. A row's cells fit a 32-bit mask.
inline constexpr int land_tile_side = 32;
inline constexpr Tiling land_tiling{land_tile_side};
inline constexpr int runs_in_land_tile = land_tile_side * land_tile_side / run_cells;

/// Returns `land_tiling.tile_of(cell)`, by a shift.
inline Cell land_tile_of(Cell cell) {
  constexpr int side_bits = std::countr_zero(unsigned{land_tile_side});
  return {cell.column >> side_bits, cell.row >> side_bits};
}

/// A LandTile is the landscape of one tile, as runs of cells.
struct LandTile {
  std::array<LandRun, runs_in_land_tile> runs;
  /// For each row, a bit for each cell beside which the landscape ends, at the grid's border or where data
  /// runs out.
  std::array<std::uint32_t, land_tile_side> on_edge{};

  /// Returns the index, within its tile, of the run that holds a cell.
  static int run_of(Cell cell) {
    return ((cell.row & (land_tile_side - 1)) * land_tile_side + (cell.column & (land_tile_side - 1))) /
           run_cells;
  }
  /// Returns a cell's lane in its run.
  static int lane_of(Cell cell) { return cell.column & (run_cells - 1); }
  static Cell first_in_run(Cell cell) { return {cell.column - lane_of(cell), cell.row}; }

  [[nodiscard]] LandCell at(Cell cell) const { return runs[run_of(cell)].at(lane_of(cell)); }
};

/// LandTiles cache the landscape for all of a rank's threads and weathers.
class LandTiles : public TileCache<LandTile> {
 public:
  LandTiles(const LandscapeSource& landscape, std::size_t budget_bytes);
};

}  // namespace burnscape
