#include "solvers/spread/link_store.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "kernels/spread/stencil_table.hpp"

namespace burnscape {
namespace {

template <class Tick>
void mark_cell(View<const TravelTimeMetric> metrics, Cell cell, LinkTile<Tick>& tile) {
  const int row = cell.row % link_tile_side;
  const std::uint64_t bit = std::uint64_t{1} << (cell.column % link_tile_side);
  if (metrics[cell].is(TravelTimeMetric::mapped)) tile.mapped[row] |= bit;
  if (metrics[cell].is(TravelTimeMetric::burnable)) tile.burnable[row] |= bit;
  if (metrics[cell].carries_fire()) tile.carries_fire[row] |= bit;
  if (is_on_edge(metrics, cell)) tile.on_edge[row] |= bit;
}

/// A ShapeUse marks the cells of a tile whose stencils have one shape of link.
struct ShapeUse {
  RowMasks cells;
  bool any;  ///< Whether any cell is marked. As padding, it also keeps shapes out of each other's cache sets.
};

/// Fills in a ShapeUse for each shape. All must be clear beforehand.
void find_uses(Box box, const Raster<TravelTimeMetric>& metrics, ShapeUse* uses) {
  const Stencil* stencils = stencil_table().stencils.data();
  std::array<bool, stencil_count> seen{};
  for (int row = 0; row < link_tile_side; ++row) {
    const TravelTimeMetric* line = &metrics[{box.west, box.north + row}];
    for (int column = 0; column < link_tile_side; ++column) {
      if (!line[column].carries_fire()) continue;
      const Stencil& stencil = stencils[line[column].stencil];
      for (const std::uint16_t shape : std::span(stencil.shapes, stencil.count))
        uses[shape].cells[row] |= std::uint64_t{1} << column;
      seen[line[column].stencil] = true;
    }
  }
  for (int index = 0; index < stencil_count; ++index) {
    for (const std::uint16_t shape :
         std::span(stencils[index].shapes, seen[index] ? stencils[index].count : 0))
      uses[shape].any = true;
  }
}

/// Times a tile's links one shape at a time, which is also the order of each cell's links.
template <class Tick>
void add_links(Box box, const Raster<TravelTimeMetric>& metrics, std::uint32_t limit, LinkTile<Tick>& tile) {
  const StencilTable& table = stencil_table();
  thread_local std::vector<ShapeUse> all_uses(table.shapes.size());
  // The spare entry keeps the cells' lists out of each other's cache sets.
  thread_local std::vector<std::array<Link<Tick>, max_links + 1>> all_found(link_tile_cells);
  const std::span uses(all_uses);
  const std::span found(all_found);
  ShapeTimer timer(metrics);
  tile.starts.resize(link_tile_cells + 1);
  find_uses(box, metrics, uses.data());
  const std::int64_t stride = metrics.box().width();
  std::uint32_t* counts = &tile.starts[1];
  for (std::size_t index = 0; index < uses.size(); ++index) {
    if (!uses[index].any) continue;
    const RowMasks masks = std::exchange(uses[index], {}).cells;
    const LinkShape shape = table.shapes[index];
    const float* times = timer.times(shape, table.pieces.data(), masks);
    for (int row = 0; row < link_tile_side; ++row) {
      const TravelTimeMetric* west_end = &metrics[{box.west, box.north + row}];
      for (std::uint64_t cells = masks[row]; cells != 0; cells &= cells - 1) {
        const int column = std::countr_zero(cells);
        const int cell = row * link_tile_side + column;
        const std::uint32_t ticks = link_ticks(times[cell], west_end + column, stride, shape, limit);
        const std::uint32_t count = counts[cell];
        counts[cell] = count + (ticks > 0 ? 1 : 0);
        found[cell][count] = {shape.columns, shape.rows, static_cast<Tick>(ticks)};
      }
    }
  }
  tile.links.reserve(std::accumulate(counts, counts + link_tile_cells, std::size_t{0}));
  for (std::size_t cell = 0; cell < link_tile_cells; ++cell) {
    tile.links.insert(tile.links.end(), found[cell].begin(), found[cell].begin() + counts[cell]);
    tile.starts[cell + 1] += tile.starts[cell];
  }
}

}  // namespace

template <class Tick>
LinkStore<Tick>::LinkStore(SpreadProblems problems, std::size_t budget_bytes, bool with_flames)
    : problems_(problems),
      with_flames_(with_flames),
      metrics_(problems, budget_bytes / 4, with_flames || problems.front().spots()),
      tiles_(budget_bytes / 4 * 3 / max_tile_bytes(),
             [this](Cell place, int scenario) { return build(place, scenario); }) {}

template <class Tick>
std::size_t LinkStore<Tick>::max_tile_bytes() const {
  return link_tile_cells * (max_links * sizeof(Link<Tick>) + sizeof(std::uint32_t) +
                            (with_flames_ ? (max_links + 1) * sizeof(std::uint16_t) : 0) +
                            (problems_.front().spots() ? sizeof(Plume) : 0));
}

template <class Tick>
LinkTile<Tick> LinkStore<Tick>::build(Cell place, int scenario) {
  const Box box = link_tiling.cells_of(place);
  const Raster<TravelTimeMetric> metrics = metrics_.read(box.grown(longest_link), scenario);
  LinkTile<Tick> tile;
  for_each_cell(box, [&](Cell cell) { mark_cell(metrics.view(), cell, tile); });
  add_links(box, metrics, problems_[scenario].duration_ticks(), tile);
  if (with_flames_ || problems_.front().spots()) add_flame_params(box, metrics, scenario, tile);
  return tile;
}

template <class Tick>
void LinkStore<Tick>::add_flame_params(Box box, const Raster<TravelTimeMetric>& metrics, int scenario,
                                       LinkTile<Tick>& tile) {
  const Raster<FlameParameters> cell_flames =
      metrics_.read_flame_params(with_flames_ ? metrics.box() : box, scenario);
  if (problems_.front().spots()) {
    tile.plumes.reserve(link_tile_cells);
    for_each_cell(box, [&](Cell cell) {
      tile.plumes.push_back(cell_flames[cell].plume);
      if (cell_flames[cell].plume.highest > 0)
        tile.torching[cell.row - box.north] |= std::uint64_t{1} << (cell.column - box.west);
    });
  }
  if (!with_flames_) return;
  tile.head_flames_cm.reserve(link_tile_cells);
  tile.link_flames_cm.resize(tile.links.size());
  for_each_cell(box, [&](Cell cell) {
    tile.head_flames_cm.push_back(cell_flames[cell].flame_cm(1));
    const std::uint32_t* starts = &tile.starts[LinkTile<Tick>::index_of(cell)];
    for (std::uint32_t index = starts[0]; index < starts[1]; ++index) {
      const Link<Tick> link = tile.links[index];
      const Cell target{cell.column + link.columns, cell.row + link.rows};
      tile.link_flames_cm[index] = cell_flames[target].flame_cm(metrics[target], link.columns, link.rows);
    }
  });
}

template class LinkStore<std::uint16_t>;
template class LinkStore<std::uint32_t>;

}  // namespace burnscape
