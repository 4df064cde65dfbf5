#include "solvers/spread/fire_window.hpp"

#include "base/pages.hpp"
#include "kernels/spread/links.hpp"

namespace burnscape {
namespace {

/// A new window reaches this many tiles from the ignition.
constexpr int first_reach_tiles = 5;
constexpr std::size_t page_bytes = 4096;
static_assert(longest_link + run_cells <= land_tile_side);

}  // namespace

void FireWindow::centre_on(Cell cell) {
  const Cell tile = land_tiling.tile_of(cell);
  const Box tiles = tile_numbers_.box();
  if (tiles.empty()) return;
  const Cell corner{tile.column - tiles.width() / 2, tile.row - tiles.height() / 2};
  place_at({corner.column, corner.row, corner.column + tiles.width(), corner.row + tiles.height()});
}

void FireWindow::place_at(Box tiles) {
  tile_numbers_ = Raster<std::uint32_t>(tiles);
  box_ = land_tiling.cells_of(tiles);
  inner_ = box_.grown(-land_tile_side);
}

void FireWindow::release() { *this = {grid_, keeps_flames_}; }

std::size_t FireWindow::bytes() const {
  // Each row of a tile may have a page to itself.
  const std::size_t array_bytes = std::min<std::size_t>(stride_ * box_.height() * sizeof *arrivals_,
                                                        tiles_touched_ * land_tile_side * page_bytes);
  return array_bytes * (keeps_flames_ ? 2 : 1) + tile_numbers_.values().size_bytes();
}

std::size_t FireWindow::bytes_for_whole(Box grid) {
  return grid.grown(2 * first_reach_tiles * land_tile_side).area() *
         (sizeof(std::uint32_t) + sizeof(LinkFlames));
}

std::uint32_t FireWindow::add_tile(Cell tile) {
  ++tiles_touched_;
  burned_.push_back({tile});
  return static_cast<std::uint32_t>(burned_.size());
}

void FireWindow::grow_to(Cell cell) {
  const FireWindow old = *this;
  const Box tiles = tile_numbers_.box();
  const int slack = std::max({first_reach_tiles, tiles.width() / 4, tiles.height() / 4});
  const Box wanted = Box::of(land_tiling.tile_of(cell)).grown(slack);
  place_at(hull(tiles, intersection(wanted, land_tiling.tiles_over(grid_).grown(1))));
  tile_numbers_.paste(old.tile_numbers_);
  // Rows a power of two apart would compete for the same cache sets.
  stride_ = box_.width() + 16;
  const std::size_t cells = stride_ * box_.height();
  memory_ = untouched_zeros(cells * (sizeof *arrivals_ + (keeps_flames_ ? sizeof *flames_ : 0)));
  arrivals_ = static_cast<std::uint32_t*>(memory_.get());
  flames_ = reinterpret_cast<LinkFlames*>(arrivals_ + cells);
  tiles_touched_ = burned_.size();
  const auto copy = [&](Cell known) {
    if (*old.inverted_arrival(known) == 0) return;
    *inverted_arrival(known) = *old.inverted_arrival(known);
    if (keeps_flames_) flames(known) = old.flames(known);
  };
  // Links reach no further than the tiles beside the burned ones.
  Raster<std::uint8_t> is_copied(tiles);
  for (const BurnedTile& burned : burned_) {
    for_each_cell(Box::of(burned.place).grown(1), [&](Cell tile) {
      if (std::exchange(is_copied[tile], 1) == 0) for_each_cell(land_tiling.cells_of(tile), copy);
    });
  }
}

std::int64_t FireWindow::keep_first(std::int64_t max_cells) {
  std::int64_t cells = 0;
  for (const BurnedTile& tile : burned_) {
    for (const std::uint32_t row : tile.rows) cells += std::popcount(row);
  }
  if (cells <= max_cells) return cells;
  std::vector<std::uint32_t> ticks;
  for (const BurnedTile& tile : burned_)
    tile.for_each_burned([&](Cell cell) { ticks.push_back(arrival(cell)); });
  std::ranges::nth_element(ticks, ticks.begin() + max_cells - 1);
  for (BurnedTile& tile : burned_) {
    BurnedTile(tile).for_each_burned([&](Cell cell) {
      if (arrival(cell) <= ticks[max_cells - 1]) return;
      *inverted_arrival(cell) = 0;
      if (keeps_flames_) flames(cell) = {};
      tile.rows[cell.row & (land_tile_side - 1)] &= ~(1U << (cell.column & (land_tile_side - 1)));
      --cells;
    });
  }
  return cells;
}

void FireWindow::clear() {
  for (const BurnedTile& tile : burned_) {
    const Box cells = land_tiling.cells_of(tile.place);
    for (int row = 0; row < land_tile_side; ++row) {
      if (tile.rows[row] == 0) continue;
      std::fill_n(inverted_arrival({cells.west, cells.north + row}), land_tile_side, 0);
      if (keeps_flames_) std::fill_n(&flames({cells.west, cells.north + row}), land_tile_side, LinkFlames{});
    }
    tile_numbers_[tile.place] = 0;
  }
  burned_.clear();
}

}  // namespace burnscape
