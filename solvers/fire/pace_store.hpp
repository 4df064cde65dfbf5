#pragma once

#include "core/tile_cache.hpp"
#include "kernels/fire/links.hpp"
#include "solvers/fire/fire_model.hpp"

namespace burnscape {

inline constexpr Tiling link_tiling{link_tile_side};

/// The pace of every cell in every scenario, worked out by tile where fire goes. Safe to share between
/// threads.
class PaceStore {
 public:
  PaceStore(FireModels models, std::size_t budget_bytes, bool with_blazes = false);

  /// The box may reach beyond the grid.
  Raster<Pace> read(Box box, int scenario = 0) { return gather(&Tile::paces, box, scenario); }
  Raster<Blaze> read_blazes(Box box, int scenario) { return gather(&Tile::blazes, box, scenario); }

 private:
  struct Tile {
    Raster<Pace> paces;
    Raster<Blaze> blazes;
  };

  struct LandTile {
    Raster<LandCell> land;
    Raster<Exposure> exposures;
  };

  static LandTile read_land(Cell place, const FireModel& model);
  Tile build(Cell place, const FireModel& model);
  template <class Value>
  Raster<Value> gather(Raster<Value> Tile::* part, Box box, int scenario) {
    Raster<Value> values(box);
    for_each_cell(
        link_tiling.tiles_over(intersection(box, models_.front().landscape->grid().box())),
        [&](Cell place) { values.paste((*tiles_.get(place, models_[scenario].links_from)).*part); });
    return values;
  }

  FireModels models_;
  bool with_blazes_;
  TileCache<LandTile> land_;  ///< For the next scenario with the same fuels.
  TileCache<Tile> tiles_;
};

}  // namespace burnscape
