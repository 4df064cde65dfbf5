#pragma once

#include <map>
#include <utility>
#include <vector>

#include "core/fires.hpp"
#include "core/grid.hpp"

namespace burnscape {

/// Burn counts, held only for the storage tiles that fire has reached.
class CountTiles {
 public:
  using Tile = Raster<std::uint32_t>;

  /// The tile that holds a cell; all zeros when first asked for.
  Tile& around(Cell cell) {
    const Cell place = storage_tiling.tile_of(cell);
    return tiles_.try_emplace({place.row, place.column}, storage_tiling.cells_of(place)).first->second;
  }

  /// Adds counts over a box that lies within one tile.
  void add(View<const std::uint32_t> counts);
  void add(const CountTiles& other);

  [[nodiscard]] std::size_t bytes() const {
    return tiles_.size() * sizeof(std::uint32_t) * storage_tiling.cells_of(Cell{}).area();
  }

  /// The counts of any box.
  [[nodiscard]] Tile read(Box box) const;

  template <class Visit>
  void for_each_tile(Visit&& visit) const {
    for (const auto& [place, tile] : tiles_) visit(tile);
  }

 private:
  std::map<std::pair<int, int>, Tile> tiles_;
};

/// What a set of fires has burned. Tallies of disjoint sets add up, in any order.
struct Tally {
  CountTiles counts;
  std::vector<FireRecord> fires;
  std::vector<ArrivalTimes> arrivals;
  std::int64_t clusters_left_to_cpu = 0;  ///< Because they did not fit a GPU.

  [[nodiscard]] std::size_t bytes() const;
  void add(Tally&& other);
  void sort_by_ignition();
};

}  // namespace burnscape
