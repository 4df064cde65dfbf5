#include "solvers/spread/metric_field.hpp"

#include "kernels/device/simd_target.hpp"

namespace burnscape {

void MetricField::use(const SpreadProblem& problem, const Conditions& weather) {
  const auto [entry, is_new] = weathers_.try_emplace(weather);
  now_ = &entry->second;
  if (is_new) *now_ = {problem.under(weather), ++last_serial_};
  serial_ = now_->serial;
}

void MetricField::clear() {
  std::erase_if(weathers_, [&](const auto& entry) { return &entry.second != now_; });
  if (now_ == nullptr) return;
  now_->tiles.clear();
  serial_ = now_->serial = ++last_serial_;
  tile_count_ = 0;
  runs_.take_all_back();
  links_.take_all_back();
}

MetricField::Tile& MetricField::find_tile(Cell place) {
  if (const auto known = now_->tiles.find({place.row, place.column}); known != now_->tiles.end())
    return known->second;
  const SpreadProblem& problem = now_->problem;
  const Box cells = land_tiling.cells_of(place);
  Tile tile{land_.get(place)};
  if (!intersection(cells, problem.landscape->grid().box()).empty())
    tile.head_fires = problem.head_fires(cells);
  ++tile_count_;
  return now_->tiles[{place.row, place.column}] = std::move(tile);
}

FieldRun& MetricField::compute(Cell cell) {
  Tile& tile = tile_at(cell);
  FieldRun& run = runs_.take();
  tile.runs[LandTile::run_of(cell)] = &run;
  if (!tile.head_fires) return run = {};
  const LandRun& land = tile.land->runs[LandTile::run_of(cell)];
  const BehaviorRun behavior = tile.head_fires(LandTile::first_in_run(cell), land);
  run.links = nullptr;
  run.timed_cells = 0;
  const auto cell_per_tick_ms = static_cast<float>(now_->problem.cell_per_tick_ms);
  run_vectorised([&] {
    run.metrics = make_metric(behavior.fires, land.gradient, land.has_data(), cell_per_tick_ms);
    if (with_flames_) run.flames = make_flame_shape(behavior.fires);
  });
  return run;
}

std::array<Plume, run_cells> MetricField::plumes_at(Cell cell, unsigned cells) {
  const Tile& tile = tile_at(cell);
  const LandRun& land = tile.land->runs[LandTile::run_of(cell)];
  const BehaviorRun behavior = tile.head_fires(LandTile::first_in_run(cell), land);
  const MetricTerms terms = now_->problem.metric_terms();
  std::array<Plume, run_cells> plumes;
  for_each_bit(cells, [&](int lane) {
    plumes[lane] = terms.plume(fire_at(behavior.fires, lane),
                               site_at(LandTile::first_in_run(cell), land, behavior.wind_20ft_ms, lane));
  });
  return plumes;
}

}  // namespace burnscape
