#pragma once

#include "base/tile_cache.hpp"
#include "kernels/spread/links.hpp"
#include "solvers/spread/spread_problem.hpp"

namespace burnscape {

inline constexpr Tiling link_tiling{link_tile_side};

/// CellMetrics hold what the engines need of each cell of a box. `flames` is empty unless it was asked for.
struct CellMetrics {
  Raster<TravelTimeMetric> metrics;
  Raster<FlameParameters> flames;
};

/// Turns a run of head fires along a row into metrics and, unless `flames` is null, flame parameters. A
/// cell's arithmetic is one long chain, so each stage has a short loop in which the processor overlaps
/// several cells.
void describe_run(const SpreadSettings& settings, std::span<const HeadFire> fires, const LandCell* land,
                  TravelTimeMetric* metrics, FlameParameters* flames);

/// Computes a steady problem's metrics over the box of `land`. `factors` may be null.
CellMetrics compute_metrics(const SpreadProblem& problem, const Raster<LandCell>& land,
                            const Raster<SiteFactors>* factors, bool with_flames);

/// A MetricStore computes the metrics of steady scenarios tile by tile, where fire goes, and caches them. It
/// is safe to share between threads.
class MetricStore {
 public:
  MetricStore(SpreadProblems problems, std::size_t budget_bytes, bool with_flame_params = false);

  /// Returns the metrics of a box, which may reach beyond the grid.
  Raster<TravelTimeMetric> read(Box box, int scenario = 0) {
    return gather(&CellMetrics::metrics, box, scenario);
  }
  Raster<FlameParameters> read_flame_params(Box box, int scenario) {
    return gather(&CellMetrics::flames, box, scenario);
  }

 private:
  struct LandTile {
    Raster<LandCell> land;
    Raster<SiteFactors> site_factors;
  };

  template <class Value>
  Raster<Value> gather(Raster<Value> CellMetrics::* part, Box box, int scenario) {
    Raster<Value> values(box);
    for_each_cell(
        link_tiling.tiles_over(intersection(box, problems_.front().landscape->grid().box())),
        [&](Cell place) { values.paste((*tiles_.get(place, problems_[scenario].links_from)).*part); });
    return values;
  }

  SpreadProblems problems_;
  TileCache<LandTile> land_;  ///< Kept for the next scenario that differs only in its wind.
  TileCache<CellMetrics> tiles_;
};

}  // namespace burnscape
