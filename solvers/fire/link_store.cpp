#include "solvers/fire/link_store.hpp"

#include "kernels/fire/stencil_table.hpp"

namespace burnscape {
namespace {

constexpr std::size_t tile_cells = std::size_t{link_tile_side} * link_tile_side;

template <class Tick>
void mark_cell(View<const Pace> paces, Cell cell, LinkTile<Tick>& tile) {
  const int row = cell.row % link_tile_side;
  const std::uint64_t bit = std::uint64_t{1} << (cell.column % link_tile_side);
  if (paces[cell].is(Pace::mapped)) tile.mapped[row] |= bit;
  if (paces[cell].is(Pace::burnable)) tile.burnable[row] |= bit;
  if (is_on_edge(paces, cell)) tile.on_edge[row] |= bit;
}

}  // namespace

template <class Tick>
LinkStore<Tick>::LinkStore(const FireModel& model, std::size_t budget_bytes)
    : paces_(model, budget_bytes / 4),
      tiles_(budget_bytes / 4 * 3 / LinkTile<Tick>::most_bytes, [this](Cell place) { return build(place); }) {
}

template <class Tick>
LinkTile<Tick> LinkStore<Tick>::build(Cell place) {
  const Box box = link_tiling.cells_of(place);
  const Raster<Pace> paces = paces_.read(box.grown(longest_link));
  const StencilTables tables = stencil_table().view();
  const std::uint32_t limit = model().duration_ticks();

  LinkTile<Tick> tile;
  tile.starts.reserve(tile_cells + 1);
  tile.links.reserve(tile_cells * most_links);
  for_each_cell(box, [&](Cell cell) {
    tile.starts.push_back(static_cast<std::uint32_t>(tile.links.size()));
    mark_cell(paces.view(), cell, tile);
    const Pace& pace = paces[cell];
    if (!pace.carries_fire()) return;
    const Stencil& stencil = tables.stencils[pace.stencil];
    for (const std::uint16_t index : std::span(stencil.shapes, stencil.count)) {
      const LinkShape shape = tables.shapes[index];
      const std::uint32_t ticks = link_ticks(&pace, paces.box().width(), shape, tables.pieces, limit);
      if (ticks > 0) tile.links.push_back({shape.columns, shape.rows, static_cast<Tick>(ticks)});
    }
  });
  tile.starts.push_back(static_cast<std::uint32_t>(tile.links.size()));
  tile.links.shrink_to_fit();
  return tile;
}

template class LinkStore<std::uint16_t>;
template class LinkStore<std::uint32_t>;

}  // namespace burnscape
