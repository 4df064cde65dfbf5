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

/// Computes a steady problem's metrics over the box of `land`.
CellMetrics compute_metrics(const SpreadProblem& problem, const Raster<LandCell>& land, bool with_flames);

/// A MetricStore computes the metrics of steady scenarios tile by tile, and caches them. It is safe to share
/// between threads.
class MetricStore {
 public:
  MetricStore(const SpreadProblems& problems, std::size_t budget_bytes);

  /// Returns the metrics of a box, which may reach beyond the grid, for a `SpreadProblem::links_from`.
  Raster<TravelTimeMetric> read(Box box, int links_from = 0);

 private:
  Box grid_;
  TileCache<Raster<TravelTimeMetric>> tiles_;
};

}  // namespace burnscape
