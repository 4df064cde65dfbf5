#pragma once

#include <memory>

#include "kernels/spread/flame_parameters.hpp"
#include "solvers/spread/land_tiles.hpp"

namespace burnscape {

/// A FireWindow holds one fire's arrival times and flames over a box, which grows as the fire does. Between
/// fires it is all zeros, so moving it costs nothing, and the system gives it memory only where fire has
/// been.
class FireWindow {
 public:
  /// LinkFlames are the longest and the shortest flame of the links that brought the fire first.
  struct LinkFlames {
    std::uint16_t longest_cm;  ///< 0 until there is one.
    std::uint16_t shortest_cm;

    void add(std::uint16_t flame_cm) {
      shortest_cm = longest_cm == 0 ? flame_cm : std::min(shortest_cm, flame_cm);
      longest_cm = std::max(longest_cm, flame_cm);
    }
    [[nodiscard]] std::uint16_t mean_cm() const { return mean_flame_cm(shortest_cm, longest_cm); }
  };

  FireWindow(Box grid, bool keeps_flames) : grid_(grid), keeps_flames_(keeps_flames) {}

  /// Moves the empty window so that a cell is in its middle.
  void centre_on(Cell cell);
  /// Marks a cell of the grid as burned, and makes room for every link that leaves its run. That may change
  /// the stride, and invalidates pointers.
  void mark_burned(Cell cell) {
    if (!inner_.contains(cell)) grow_to(cell);
    const Cell tile = land_tile_of(cell);
    std::uint32_t& number = tile_numbers_[tile];
    if (number == 0) number = add_tile(tile);
    burned_[number - 1].rows[cell.row & (land_tile_side - 1)] |= 1U << (cell.column & (land_tile_side - 1));
  }
  void release();

  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  /// Returns the most memory that the window can have been given.
  [[nodiscard]] std::size_t bytes() const;
  /// Returns the most memory that a window on a grid could need.
  static std::size_t bytes_for_whole(Box grid);

  /// Arrival times are stored as ~tick, so that 0 is a cell that fire has not reached.
  [[nodiscard]] std::uint32_t* inverted_arrival(Cell cell) const { return arrivals_ + offset_of(cell); }
  [[nodiscard]] std::uint32_t arrival(Cell cell) const { return ~*inverted_arrival(cell); }
  [[nodiscard]] LinkFlames& flames(Cell cell) const { return flames_[offset_of(cell)]; }
  [[nodiscard]] bool has_burned(Cell cell) const {
    return box_.contains(cell) && *inverted_arrival(cell) != 0;
  }

  /// A BurnedTile has a bit for each burned cell of a land tile.
  struct BurnedTile {
    Cell place;
    std::array<std::uint32_t, land_tile_side> rows{};

    void for_each_burned(auto visit) const {
      for (int row = 0; row < land_tile_side; ++row) {
        for_each_bit(rows[row], [&](int column) {
          visit(Cell{place.column * land_tile_side + column, place.row * land_tile_side + row});
        });
      }
    }
  };
  [[nodiscard]] std::span<const BurnedTile> burned_tiles() const { return burned_; }
  /// Forgets all but the first `max_cells` that burned, and any that tie with the last of those. Returns how
  /// many are left. If it forgets any, the fire cannot go on.
  std::int64_t keep_first(std::int64_t max_cells);
  /// Empties the window. Every cell with an arrival time must have been marked as burned.
  void clear();

 private:
  [[nodiscard]] std::ptrdiff_t offset_of(Cell cell) const {
    return (cell.row - box_.north) * stride_ + (cell.column - box_.west);
  }
  [[gnu::noinline]] std::uint32_t add_tile(Cell tile);
  [[gnu::noinline]] void grow_to(Cell cell);
  void place_at(Box tiles);

  Box grid_;
  bool keeps_flames_;
  Box box_;
  Box inner_;  ///< The box less a tile all round.
  std::ptrdiff_t stride_ = 0;
  std::shared_ptr<void> memory_;
  std::uint32_t* arrivals_ = nullptr;
  LinkFlames* flames_ = nullptr;
  Raster<std::uint32_t> tile_numbers_;  ///< For each tile, 1 + its index in `burned_`, or 0.
  std::vector<BurnedTile> burned_;
  std::size_t tiles_touched_ = 0;  ///< The burned tiles of all fires since the memory was new.
};

}  // namespace burnscape
