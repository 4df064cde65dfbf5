#pragma once

#include "base/tile_cache.hpp"
#include "kernels/spread/links.hpp"
#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

inline constexpr Tiling link_tiling{link_tile_side};

/// The pace of every cell in every scenario, worked out by tile where fire goes. Safe to share between
/// threads.
class MetricStore {
 public:
  MetricStore(SpreadProblems problems, std::size_t budget_bytes, bool with_flame_params = false);

  /// The box may reach beyond the grid.
  Raster<TravelTimeMetric> read(Box box, int scenario = 0) { return gather(&Tile::metrics, box, scenario); }
  Raster<FlameParameters> read_flame_params(Box box, int scenario) {
    return gather(&Tile::cell_flames, box, scenario);
  }

 private:
  struct Tile {
    Raster<TravelTimeMetric> metrics;
    Raster<FlameParameters> cell_flames;
  };

  struct LandTile {
    Raster<LandCell> land;
    Raster<SiteFactors> site_factors;
  };

  static LandTile read_land(Cell place, const SpreadProblem& problem);
  Tile build(Cell place, const SpreadProblem& problem);
  template <class Value>
  Raster<Value> gather(Raster<Value> Tile::* part, Box box, int scenario) {
    Raster<Value> values(box);
    for_each_cell(
        link_tiling.tiles_over(intersection(box, problems_.front().landscape->grid().box())),
        [&](Cell place) { values.paste((*tiles_.get(place, problems_[scenario].links_from)).*part); });
    return values;
  }

  SpreadProblems problems_;
  bool with_flame_params_;
  TileCache<LandTile> land_;  ///< For the next scenario with the same fuels.
  TileCache<Tile> tiles_;
};

}  // namespace burnscape
