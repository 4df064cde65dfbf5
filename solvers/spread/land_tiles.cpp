#include "solvers/spread/land_tiles.hpp"

namespace burnscape {
namespace {

LandTile read_land_tile(const LandscapeSource& landscape, Box box) {
  const Raster<LandCell> land = landscape.read(box.grown(1));
  const std::ptrdiff_t stride = land.box().width();
  LandTile tile;
  for_each_cell(box, [&](Cell cell) {
    const LandCell* here = &land[cell];
    tile.runs[LandTile::run_of(cell)].set(LandTile::lane_of(cell), *here);
    const auto is_void = [&](std::ptrdiff_t step) { return here[step].ground == Ground::no_data; };
    if (is_void(-1) || is_void(1) || is_void(-stride) || is_void(stride))
      tile.on_edge[cell.row - box.north] |= 1U << (cell.column - box.west);
  });
  return tile;
}

}  // namespace

LandTiles::LandTiles(const LandscapeSource& landscape, std::size_t budget_bytes)
    : TileCache(budget_bytes / sizeof(LandTile), [&landscape](Cell place, int /*layer*/) {
        return read_land_tile(landscape, land_tiling.cells_of(place));
      }) {}

}  // namespace burnscape
