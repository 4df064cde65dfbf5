#include "solvers/spread/metric_store.hpp"

namespace burnscape {
namespace {

std::size_t land_bytes(SpreadProblems problems, std::size_t budget_bytes) {
  return problems.size() > 1 ? budget_bytes / 2 : 0;
}

}  // namespace

void describe_run(const SpreadSettings& settings, std::span<const HeadFire> fires, const LandCell* land,
                  TravelTimeMetric* metrics, FlameParameters* flames) {
  for (std::size_t step = 0; step < fires.size(); ++step)
    metrics[step] = metric_of_cell(fires[step], land[step], settings.cell_per_tick_ms);
  if (flames == nullptr) return;
  const double cell_m = settings.landscape->grid().cell_m;
  for (std::size_t step = 0; step < fires.size(); ++step)
    flames[step] = make_flame_parameters(fires[step], land[step].canopy, settings.spots(), cell_m,
                                         cell_m / settings.cell_per_tick_ms);
}

CellMetrics compute_metrics(const SpreadProblem& problem, const Raster<LandCell>& land,
                            const Raster<SiteFactors>* factors, bool with_flames) {
  const Box box = land.box();
  const HeadFires head_fires = problem.head_fires(box);
  CellMetrics found{Raster<TravelTimeMetric>(box), Raster<FlameParameters>(with_flames ? box : Box{})};
  std::vector<HeadFire> fires(box.width());
  for (Cell first{box.west, box.north}; first.row < box.south; ++first.row) {
    head_fires(first, &land[first], factors != nullptr ? &(*factors)[first] : nullptr, fires);
    describe_run(problem, fires, &land[first], &found.metrics[first],
                 with_flames ? &found.flames[first] : nullptr);
  }
  return found;
}

MetricStore::MetricStore(SpreadProblems problems, std::size_t budget_bytes, bool with_flame_params)
    : problems_(problems),
      land_(land_bytes(problems, budget_bytes) / (link_tile_cells * (sizeof(LandCell) + sizeof(SiteFactors))),
            [problems](Cell place, int scenario) {
              LandTile tile{problems[scenario].landscape->read(link_tiling.cells_of(place))};
              tile.site_factors = problems[scenario].behavior.site_factors(tile.land);
              return tile;
            }),
      tiles_(
          (budget_bytes - land_bytes(problems, budget_bytes)) /
              (link_tile_cells *
               (sizeof(TravelTimeMetric) + (with_flame_params ? sizeof(FlameParameters) : 0))),
          [this, with_flame_params](Cell place, int scenario) {
            const std::shared_ptr<const LandTile> tile = land_.get(place, problems_[scenario].behavior_from);
            return compute_metrics(problems_[scenario], tile->land, &tile->site_factors, with_flame_params);
          }) {}

}  // namespace burnscape
