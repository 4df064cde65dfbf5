#include "solvers/fire/window.hpp"

#include <new>

namespace burnscape {

template <class Tick>
void Window<Tick>::move_to(Cell tile) {
  const Box tiles = visit_of_.box();
  const int east = tile.column - anchor_.column;
  const int south = tile.row - anchor_.row;
  anchor_ = tile;
  if (east == 0 && south == 0) return;
  visit_of_ =
      Raster<Visit*>({tiles.west + east, tiles.north + south, tiles.east + east, tiles.south + south});
  cells_ = link_tiling.cells_of(visit_of_.box());
}

template <class Tick>
typename Window<Tick>::Visit& Window<Tick>::first_visit(Cell tile) {
  const Box tiles = visit_of_.box();
  const Box needed = Box::of(tile).grown(1);
  if (hull(tiles, needed) != tiles) {
    const int slack = std::max(tiles.width(), tiles.height()) / 4;
    const Box reachable = link_tiling.tiles_over(links_.model().landscape->grid().box()).grown(1);
    grow_to(hull(tiles, intersection(needed.grown(slack), reachable)));
  }
  Visit& added = visits_.emplace_back(tile, Visit{links_.tile(tile)}).second;
  visit_of_[tile] = &added;
  return added;
}

template <class Tick>
void Window<Tick>::grow_to(Box tiles) {
  const Box cells = link_tiling.cells_of(tiles);
  // Rows a power of two apart would compete for the same cache sets.
  const std::ptrdiff_t stride = cells.width() + 7;
  const std::size_t count = stride * cells.height();
  std::size_t bytes = (count + 1) * sizeof(Lanes<Tick>) + count;
  std::unique_ptr<void, Free> memory(std::calloc(bytes, 1));
  if (!memory) throw std::bad_alloc();
  void* start = memory.get();
  auto* lanes =
      static_cast<Lanes<Tick>*>(std::align(alignof(Lanes<Tick>), sizeof(Lanes<Tick>), start, bytes));
  auto* changed = reinterpret_cast<std::uint8_t*>(lanes + count);

  for (const auto& [tile, known] : visits_) {
    const Box reached = link_tiling.cells_of(tile).grown(longest_link);
    for (int row = reached.north; row < reached.south; ++row) {
      const std::ptrdiff_t offset = (row - cells.north) * stride + (reached.west - cells.west);
      std::copy_n(lanes_at({reached.west, row}), reached.width(), lanes + offset);
      std::copy_n(changed_at({reached.west, row}), reached.width(), changed + offset);
    }
  }
  Raster<Visit*> visit_of(tiles);
  visit_of.paste(visit_of_);
  visit_of_ = std::move(visit_of);
  cells_ = cells;
  stride_ = stride;
  memory_ = std::move(memory);
  lanes_ = lanes;
  changed_ = changed;
}

template <class Tick>
void Window<Tick>::forget_visits() {
  for (const auto& [tile, known] : visits_) visit_of_[tile] = nullptr;
  visits_.clear();
}

template class Window<std::uint16_t>;
template class Window<std::uint32_t>;

}  // namespace burnscape
