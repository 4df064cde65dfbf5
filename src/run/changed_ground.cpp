#include "run/changed_ground.hpp"

namespace burnscape {

ChangedGround::ChangedGround(Box grid, Raster<std::uint8_t> changed_tiles,
                             std::function<Raster<std::uint8_t>(Box)> changed_cells, int margin)
    : grid_(grid),
      changed_tiles_(std::move(changed_tiles)),
      changed_cells_(std::move(changed_cells)),
      margin_(margin),
      near_tiles_(changed_tiles_.box().grown(1)),
      tiles_(cached_tiles, [this](Cell tile, int /*layer*/) { return build(tile); }) {
  for_each_cell(changed_tiles_.box(), [&](Cell tile) {
    if (changed_tiles_[tile] != 0)
      for_each_cell(Box::of(tile).grown(1), [&](Cell near) { near_tiles_[near] = 1; });
  });
}

Raster<ScarRows> ChangedGround::build(Cell tile) const {
  const Box box = storage_tiling.cells_of(tile);
  const Box around = box.grown(margin_);
  Raster<std::uint8_t> changed(around);
  const Box inside = intersection(around, grid_);
  for_each_cell(storage_tiling.tiles_over(inside), [&](Cell part) {
    if (changed_tiles_[part] != 0)
      changed.paste(changed_cells_(intersection(storage_tiling.cells_of(part), inside)));
  });
  // In this summed-area table, a cell has the number of changed cells to its north-west, itself included.
  Raster<int> sums(around.grown(1));
  for_each_cell(around, [&](Cell cell) {
    const auto [column, row] = cell;
    sums[cell] =
        changed[cell] + sums[{column - 1, row}] + sums[{column, row - 1}] - sums[{column - 1, row - 1}];
  });
  Raster<ScarRows> near(scar_tiling.tiles_over(box));
  for_each_cell(box, [&](Cell cell) {
    const Box square{cell.column - margin_ - 1, cell.row - margin_ - 1, cell.column + margin_,
                     cell.row + margin_};
    if (sums[{square.east, square.south}] + sums[{square.west, square.north}] >
        sums[{square.east, square.north}] + sums[{square.west, square.south}])
      near[scar_tiling.tile_of(cell)][cell.row % scar_tiling.side] |= 1U << (cell.column % scar_tiling.side);
  });
  return near;
}

bool ChangedGround::is_near(Cell scar_tile, const ScarRows& rows) {
  const Cell tile = SeasonScar{0, scar_tile}.storage_tile();
  return near_tiles_[tile] != 0 && without(rows, (*tiles_.get(tile))[scar_tile]) != rows;
}

bool ChangedGround::is_near(Cell cell) {
  ScarRows rows{};
  rows[cell.row % scar_tiling.side] = 1U << (cell.column % scar_tiling.side);
  return is_near(scar_tiling.tile_of(cell), rows);
}

}  // namespace burnscape
