#include "solvers/spread/window.hpp"

#include "base/pages.hpp"

namespace burnscape {

template <class Tick>
std::size_t Window<Tick>::bytes() const {
  return touched_tiles_ * tile_bytes() + link_bytes_ +
         (keeps_arrivals_ ? visited_.area() * arrival_bytes_per_tile : 0);
}

template <class Tick>
void Window<Tick>::release() {
  forget_visits();
  visit_of_ = {};
  cells_ = {};
  memory_.reset();
  touched_.clear();
  touched_tiles_ = 0;
}

template <class Tick>
void Window<Tick>::touch_around(Cell tile) {
  for_each_cell(Box::of(tile).grown(1), [&](Cell near) {
    const std::int64_t place = visit_of_.box().index_of(near);
    touched_tiles_ += touched_[place] ? 0 : 1;
    touched_[place] = true;
  });
}

template <class Tick>
void Window<Tick>::move_to(Cell tile, int links_from, std::size_t max_bytes) {
  links_from_ = links_from;
  max_bytes_ = max_bytes;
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
Window<Tick>::Visit& Window<Tick>::first_visit(Cell tile) {
  const Box tiles = visit_of_.box();
  const Box needed = Box::of(tile).grown(1);
  if (hull(tiles, needed) != tiles) {
    const int slack = std::max(tiles.width(), tiles.height()) / 4;
    const Box reachable = link_tiling.tiles_over(links_.grid().box()).grown(1);
    grow_to(hull(tiles, intersection(needed.grown(slack), reachable)));
  }
  Visit& added = visits_.emplace_back(tile, Visit{links_.tile(tile, links_from_)}).second;
  visit_of_[tile] = &added;
  visited_ = hull(visited_, Box::of(tile));
  link_bytes_ += added.links->bytes();
  touch_around(tile);
  if (bytes() > max_bytes_) throw WindowFull();
  return added;
}

template <class Tick>
void Window<Tick>::grow_to(Box tiles) {
  if (bytes() + touched_tiles_ * tile_bytes() > max_bytes_) throw WindowFull();
  const Box cells = link_tiling.cells_of(tiles);
  // Rows a power of two apart would compete for the same cache sets.
  const std::ptrdiff_t stride = cells.width() + 7;
  const std::size_t count = stride * cells.height();
  std::shared_ptr<void> memory = untouched_zeros(count * cell_bytes());
  auto* lanes = static_cast<Lanes<Tick>*>(memory.get());
  auto* changed = reinterpret_cast<std::uint8_t*>(lanes + lane_arrays_ * count);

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
  touched_.assign(tiles.area(), false);
  touched_tiles_ = 0;
  for (const auto& [tile, known] : visits_) touch_around(tile);
}

template <class Tick>
void Window<Tick>::forget_visits() {
  for (const auto& [tile, known] : visits_) visit_of_[tile] = nullptr;
  visits_.clear();
  visited_ = {};
  link_bytes_ = 0;
}

template class Window<std::uint16_t>;
template class Window<std::uint32_t>;

}  // namespace burnscape
