#include "solvers/spread/fire_recorder.hpp"

#include "model/fire_course.hpp"
#include "solvers/spread/batch_outcome.hpp"

namespace burnscape {
namespace {

ArrivalTimes arrival_times_of(const BurnedFire& fire, const SpreadProblem& problem) {
  const FireWindow& window = fire.window;
  Box extent;
  for (const FireWindow::BurnedTile& tile : window.burned_tiles())
    tile.for_each_burned([&](Cell cell) { extent = hull(extent, Box::of(cell)); });
  Raster<float> minutes(extent, no_data_value);
  for (const FireWindow::BurnedTile& tile : window.burned_tiles())
    tile.for_each_burned([&](Cell cell) { minutes[cell] = problem.minutes_of(window.arrival(cell)); });
  return problem.arrival_times(fire.ignition, std::move(minutes));
}

}  // namespace

void FireRecorder::add(const BurnedFire& fire, const SpreadProblem& problem, Tally& tally) {
  const FireWindow& window = fire.window;
  const Products& products = options_.products;
  BatchOutcome outcome(problem, products, tally);
  outcome.is_fire = 1;
  outcome.reached_edge = fire.reached_edge ? 1 : 0;
  for (const FireWindow::BurnedTile& tile : window.burned_tiles()) {
    const Box cells = land_tiling.cells_of(tile.place);
    CountTiles::Tile* earlier =
        products.layers.squares >= 0 ? &batch_counts_.around({cells.west, cells.north}) : nullptr;
    tile.for_each_burned([&](Cell cell) {
      outcome.add_one(0, cell, window.arrival(cell),
                      products.has_flames() ? window.flames(cell).mean_cm() : 0,
                      earlier != nullptr ? (*earlier)[cell]++ : 0);
    });
    if (products.assets == nullptr) continue;
    for (const FeatureCell& asset : products.assets->cells_within(cells)) {
      if (window.has_burned(asset.cell)) outcome.assets_hit[asset.ignition] = 1;
    }
  }
  outcome.spot_fires[0] = count_spot_fires(fire, problem, tally);
  if (options_.keep_arrivals) tally.arrivals.push_back(arrival_times_of(fire, problem));
  if (fire.ignition.course) add_course(fire, tally);
  outcome.finish({&fire.ignition, 1});
}

void FireRecorder::add_course(const BurnedFire& fire, Tally& tally) const {
  static_assert(scar_tiling.side == land_tile_side);
  const FireCourse& course = *fire.ignition.course;
  const std::int64_t number = fire.ignition.number;
  const std::span<const std::int64_t> cells = fire.daily_cells;
  const FireEnding ending = cells.back() >= course.max_cells                 ? FireEnding::size_limit
                            : course.is_held(cells.size() - 1, cells.back()) ? FireEnding::contained
                                                                             : course.ending;
  CourseRecord record{number, course.zone, static_cast<std::int16_t>(course.start_day),
                      0,      0,           static_cast<std::int32_t>(ending)};
  for (std::size_t day = 0; day < cells.size(); ++day) {
    const Period& period = course.periods[day];
    if (period.end_s > period.begin_s) ++record.burn_days;
    record.burn_s += static_cast<std::int32_t>(std::lround(period.end_s - period.begin_s));
    if (options_.products.daily_areas)
      tally.areas.push_back({number, std::llround(period.begin_s / units::day), cells[day]});
  }
  tally.courses.push_back(record);
  if (!options_.products.season_scars) return;
  for (const FireWindow::BurnedTile& tile : fire.window.burned_tiles())
    tally.scars.push_back({course.season, tile.place, tile.rows});
}

std::uint32_t FireRecorder::count_spot_fires(const BurnedFire& fire, const SpreadProblem& problem,
                                             Tally& tally) const {
  std::uint32_t spot_fires = 0;
  for (const PendingIgnition& ember : fire.embers) {
    const bool has_caught =
        fire.window.has_burned(ember.cell) && fire.window.arrival(ember.cell) == ember.tick;
    if (has_caught) ++spot_fires;
    if (options_.products.ember_landings || (has_caught && options_.keep_arrivals))
      tally.embers.push_back({fire.ignition.number, ember.from, ember.cell, problem.minutes_of(ember.launch),
                              problem.minutes_of(ember.tick)});
  }
  return spot_fires;
}

}  // namespace burnscape
