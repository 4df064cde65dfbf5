#include "solvers/spread/metric_store.hpp"

namespace burnscape {

CellMetrics compute_metrics(const SpreadProblem& problem, const Raster<LandCell>& land, bool with_flames) {
  const Box box = land.box();
  const MetricTerms terms = problem.metric_terms();
  CellMetrics found{Raster<TravelTimeMetric>(box), Raster<FlameParameters>(with_flames ? box : Box{})};
  problem.for_each_head_fire(land, box, [&](const CellSite& site, const HeadFire& fire) {
    found.metrics[site.cell] = terms.metric(fire, site.land);
    if (with_flames) found.flames[site.cell] = terms.flame_parameters(fire, site);
  });
  return found;
}

MetricStore::MetricStore(const SpreadProblems& problems, std::size_t budget_bytes)
    : grid_(problems.front().landscape->grid().box()),
      tiles_(budget_bytes / (link_tile_cells * sizeof(TravelTimeMetric)), [problems](Cell place,
                                                                                     int scenario) {
        const SpreadProblem problem = problems[scenario];
        return compute_metrics(problem, problem.landscape->read(link_tiling.cells_of(place)), false).metrics;
      }) {}

Raster<TravelTimeMetric> MetricStore::read(Box box, int links_from) {
  Raster<TravelTimeMetric> metrics(box);
  for_each_cell(link_tiling.tiles_over(intersection(box, grid_)),
                [&](Cell place) { metrics.paste(*tiles_.get(place, links_from)); });
  return metrics;
}

}  // namespace burnscape
