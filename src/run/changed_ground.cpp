#include "run/changed_ground.hpp"

#include "kernels/spread/stencil_table.hpp"

namespace burnscape {
namespace {

static_assert(longest_link <= scar_tiling.side);

std::uint32_t bit_of(Cell cell) { return 1U << (cell.column & (scar_tiling.side - 1)); }
int scar_row_of(Cell cell) { return cell.row & (scar_tiling.side - 1); }
bool has_cell(const Raster<ScarRows>& cells, Cell cell) {
  return (cells[scar_tiling.tile_of(cell)][scar_row_of(cell)] & bit_of(cell)) != 0;
}

/// A SummedArea table counts the marked cells of any box in constant time (Crow 1984).
class SummedArea {
 public:
  SummedArea(Box box, auto is_marked) : sums_(box.grown(1)) {
    for_each_cell(box, [&](Cell cell) {
      const auto [column, row] = cell;
      sums_[cell] = (is_marked(cell) ? 1 : 0) + sums_[{column - 1, row}] + sums_[{column, row - 1}] -
                    sums_[{column - 1, row - 1}];
    });
  }

  [[nodiscard]] bool any_in(Box box) const {
    return sums_[{box.east - 1, box.south - 1}] + sums_[{box.west - 1, box.north - 1}] >
           sums_[{box.east - 1, box.north - 1}] + sums_[{box.west - 1, box.south - 1}];
  }

 private:
  Raster<int> sums_;  ///< A cell has the number of marked cells to its north-west, itself included.
};

/// Returns the cells of some scar tiles that pass a test.
Raster<ScarRows> cells_where(Box scar_tiles, auto test) {
  Raster<ScarRows> cells(scar_tiles);
  for_each_cell(scar_tiling.cells_of(scar_tiles), [&](Cell cell) {
    if (test(cell)) cells[scar_tiling.tile_of(cell)][scar_row_of(cell)] |= bit_of(cell);
  });
  return cells;
}

/// Returns the box round each stencil's links, from a start at (0, 0). Every stencil has the eight
/// neighbours, so its box also holds the cell behind a link, which acceleration reads.
std::vector<Box> stencil_boxes() {
  const StencilTable& table = stencil_table();
  std::vector<Box> boxes(stencil_count);
  for (int index = 0; index < stencil_count; ++index) {
    for (const std::uint16_t shape : table.stencils[index].links())
      boxes[index] = hull(boxes[index], Box::of({table.shapes[shape].columns, table.shapes[shape].rows}));
  }
  return boxes;
}

}  // namespace

ChangedGround::ChangedGround(Box grid, Raster<std::uint8_t> changed_tiles,
                             std::function<Raster<std::uint8_t>(Box)> changed_cells, int reach)
    : grid_(grid),
      changed_tiles_(std::move(changed_tiles)),
      changed_cells_(std::move(changed_cells)),
      reach_(reach),
      near_tiles_(changed_tiles_.box().grown(1)),
      tiles_(cached_tiles, [this](Cell tile, int /*layer*/) { return build(tile); }) {
  for_each_cell(changed_tiles_.box(), [&](Cell tile) {
    if (changed_tiles_[tile] != 0)
      for_each_cell(Box::of(tile).grown(1), [&](Cell near) { near_tiles_[near] = 1; });
  });
}

ChangedGround::Tile ChangedGround::build(Cell tile) const {
  const Box scar_tiles = scar_tiling.tiles_over(storage_tiling.cells_of(tile));
  Raster<std::uint8_t> changed(storage_tiling.cells_of(tile).grown(std::max(reach_, scar_tiling.side)));
  const Box inside = intersection(changed.box(), grid_);
  for_each_cell(storage_tiling.tiles_over(inside), [&](Cell part) {
    if (changed_tiles_[part] != 0)
      changed.paste(changed_cells_(intersection(storage_tiling.cells_of(part), inside)));
  });
  const auto is_changed = [&](Cell cell) { return changed[cell] != 0; };
  const SummedArea changes(changed.box(), is_changed);
  const int margin = std::max(reach_, longest_link);
  return {cells_where(scar_tiles.grown(1), is_changed),
          cells_where(scar_tiles, [&](Cell cell) { return changes.any_in(Box::of(cell).grown(margin)); })};
}

bool ChangedGround::has_changed(Cell cell) {
  const Cell tile = storage_tiling.tile_of(cell);
  return changed_tiles_[tile] != 0 && has_cell(tiles_.get(tile)->changed, cell);
}

bool ChangedGround::is_near(Cell scar_tile, const ScarRows& rows) {
  const Cell tile = SeasonScar{0, scar_tile}.storage_tile();
  return near_tiles_[tile] != 0 && without(rows, tiles_.get(tile)->near[scar_tile]) != rows;
}

ScarRows ChangedGround::linked_cells(Cell scar_tile, const std::function<int(Cell)>& stencil_at) {
  static const std::vector<Box> boxes = stencil_boxes();
  const std::shared_ptr<const Tile> tile = tiles_.get(SeasonScar{0, scar_tile}.storage_tile());
  if (reach_ >= longest_link) return tile->near[scar_tile];
  const SummedArea changes(scar_tiling.cells_of(scar_tile).grown(longest_link),
                           [&](Cell cell) { return has_cell(tile->changed, cell); });
  return cells_where(Box::of(scar_tile), [&](Cell cell) {
    const Box links = boxes[stencil_at(cell)];
    const Box read{cell.column + links.west, cell.row + links.north, cell.column + links.east,
                   cell.row + links.south};
    return changes.any_in(hull(read, Box::of(cell).grown(reach_)));
  })[scar_tile];
}

}  // namespace burnscape
