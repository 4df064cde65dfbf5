#pragma once

#include <map>
#include <utility>
#include <vector>

#include "base/grid.hpp"
#include "model/fires.hpp"
#include "tally/records.hpp"

namespace burnscape {

/// SumTiles hold a sum for each cell, in only those storage tiles that fire has reached.
template <class Value>
class SumTiles {
 public:
  using Tile = Raster<Value>;

  /// Returns the tile that holds a cell. A new tile is all zeros.
  Tile& around(Cell cell) {
    const Cell place = storage_tiling.tile_of(cell);
    return tiles_.try_emplace({place.row, place.column}, storage_tiling.cells_of(place)).first->second;
  }
  /// Adds values over a box that lies within one tile.
  void add(View<const Value> values);
  void add(SumTiles other);
  [[nodiscard]] std::size_t bytes() const {
    return tiles_.size() * sizeof(Value) * storage_tiling.cells_of(Cell{}).area();
  }

  [[nodiscard]] bool holds(Cell tile) const { return tiles_.contains({tile.row, tile.column}); }
  /// Returns the sums over any box.
  [[nodiscard]] Tile read(Box box) const;
  template <class Visit>
  void for_each_tile(Visit&& visit) const {
    for (const auto& [place, tile] : tiles_) visit(tile);
  }

 private:
  std::map<std::pair<int, int>, Tile> tiles_;
};

using CountTiles = SumTiles<std::uint32_t>;
using LayerTiles = SumTiles<std::uint64_t>;

/// A Tally is all that a set of fires has burned. Tallies of disjoint sets add up, in any order.
struct Tally : Records {
  CountTiles counts;
  std::map<int, LayerTiles> layers;  ///< Keyed by the indices in `SumLayers`.
  std::vector<ArrivalTimes> arrivals;
  std::vector<SeasonScar> scars;
  std::int64_t batches_left_to_cpu = 0;  ///< The batches that did not fit a GPU's memory.

  [[nodiscard]] std::size_t bytes() const;
  void add(Tally&& other);
  void sort_by_ignition();
};

/// TileSums are the counts and accumulator layers of one box, added up over all ranks.
struct TileSums {
  Raster<std::uint32_t> counts;
  std::vector<Raster<std::uint64_t>> layers;
  bool are_zero = false;          ///< It is known, without looking, that they are all 0.
  Raster<std::uint32_t> seasons;  ///< Under `history`, the number of seasons in which each cell burned.
};

}  // namespace burnscape
