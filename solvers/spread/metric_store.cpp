#include "solvers/spread/metric_store.hpp"

#include "solvers/spread/head_fires.hpp"

namespace burnscape {
namespace {

std::size_t land_bytes(SpreadProblems problems, std::size_t budget_bytes) {
  return problems.size() > 1 ? budget_bytes / 2 : 0;
}

}  // namespace

MetricStore::MetricStore(SpreadProblems problems, std::size_t budget_bytes, bool with_flame_params)
    : problems_(problems),
      with_flame_params_(with_flame_params),
      land_(land_bytes(problems, budget_bytes) / (link_tile_cells * (sizeof(LandCell) + sizeof(SiteFactors))),
            [this](Cell place, int scenario) { return read_land(place, problems_[scenario]); }),
      tiles_((budget_bytes - land_bytes(problems, budget_bytes)) /
                 (link_tile_cells *
                  (sizeof(TravelTimeMetric) + (with_flame_params ? sizeof(FlameParameters) : 0))),
             [this](Cell place, int scenario) { return build(place, problems_[scenario]); }) {}

MetricStore::LandTile MetricStore::read_land(Cell place, const SpreadProblem& problem) {
  const FireEnvironment calm = problem.environment({});
  Raster<LandCell> land = problem.landscape->read(link_tiling.cells_of(place));
  Raster<SiteFactors> site_factors =
      tabulate(land.box(), [&](Cell cell) { return site_factors_of(calm, land[cell]); });
  return {std::move(land), std::move(site_factors)};
}

MetricStore::Tile MetricStore::build(Cell place, const SpreadProblem& problem) {
  const Box box = link_tiling.cells_of(place);
  const std::shared_ptr<const LandTile> ground = land_.get(place, problem.fuels_from);
  HeadFires heads(problem, box);
  const double cell_m = problem.landscape->grid().cell_m;
  Tile tile{Raster<TravelTimeMetric>(box), Raster<FlameParameters>(with_flame_params_ ? box : Box{})};
  // Each cell's arithmetic is one long chain. Short loops let the processor work on several cells' at once.
  std::array<HeadFire, link_tile_side> fires;
  for (int row = box.north; row < box.south; ++row) {
    const Box line{box.west, row, box.east, row + 1};
    const auto fire_at = [&](Cell cell) -> HeadFire& { return fires[cell.column - box.west]; };
    for_each_cell(line, [&](Cell cell) {
      fire_at(cell) = heads.at(cell, ground->land[cell], ground->site_factors[cell]);
    });
    for_each_cell(line, [&](Cell cell) {
      tile.metrics[cell] =
          metric_of_cell(heads.environment(), fire_at(cell), ground->land[cell], problem.cell_per_tick_ms);
    });
    for_each_cell(with_flame_params_ ? line : Box{}, [&](Cell cell) {
      tile.cell_flames[cell] =
          make_flame_parameters(fire_at(cell), ground->land[cell].canopy, problem.spots(), cell_m,
                                cell_m / problem.cell_per_tick_ms);
    });
  }
  return tile;
}

}  // namespace burnscape
