#include "solvers/spread/front_burner.hpp"

#include "model/fire_course.hpp"
#include "solvers/spread/batch_outcome.hpp"

namespace burnscape {
namespace {

/// A fire that shares no links needs only those along its front, and this holds a front of 100 km at 30 m.
constexpr std::size_t lone_field_bytes = 64'000'000;
/// The window of a fire this large goes back to the system.
constexpr std::size_t kept_window_bytes = 32'000'000;

}  // namespace

void FrontBurner::begin_batch() {
  fires_done_ = 0;
  batch_counts_ = {};
}

bool FrontBurner::burn(const SpreadProblem& problem, const FireBatch& batch, bool shares_links,
                       std::size_t max_bytes, Tally& tally) {
  if (problem.changes) problem.require_few_enough_ticks();
  if (std::exchange(linked_scenario_, problem.links_from) != problem.links_from && front_)
    front_->field().clear();
  const FireFront::Limits limits{
      max_bytes, shares_links ? cache_bytes_ : std::min(cache_bytes_, lone_field_bytes), shares_links};
  std::vector<Period> periods;
  while (fires_done_ < batch.size()) {
    const Ignition& ignition = batch[fires_done_];
    if (periods.empty() || problem.varies()) periods = problem.periods_of(ignition);
    if (!front_) front_ = std::make_unique<FireFront>(settings_, land_, options_);
    if (const std::optional<double> share = front_->burn(problem, periods, ignition, limits)) {
      share_burned_ = *share;
      release();
      return false;
    }
    add_to(tally, problem, ignition);
    ++fires_done_;
    FireWindow& window = front_->window();
    window.bytes() > std::min(kept_window_bytes, max_bytes / 8) ? window.release() : window.clear();
    if (front_->borrowed_bytes() > max_bytes / 8) release();
    options_.spill_if_full(tally);
  }
  return true;
}

OverBudget FrontBurner::over_budget(const FireBatch& batch, std::size_t max_bytes) const {
  const Grid& grid = settings_.landscape->grid();
  const Vec2 place = grid.centre_of(batch[fires_done_].origin());
  // Area grows as the square of time, but not beyond the grid.
  const double bytes = std::min(2 * static_cast<double>(max_bytes) / (share_burned_ * share_burned_),
                                2 * static_cast<double>(FireWindow::bytes_for_whole(grid.box()) + max_bytes));
  return {concat("the fire from x ", place.x, ", y ", place.y), static_cast<std::size_t>(bytes)};
}

void FrontBurner::add_to(Tally& tally, const SpreadProblem& problem, const Ignition& ignition) {
  MetricField& field = front_->field();
  const FireWindow& window = front_->window();
  const Products& products = options_.products;
  const auto has_data = [&](Cell cell) { return field.land_at(cell).at(cell).ground != Ground::no_data; };
  if (std::ranges::none_of(ignition.cells, has_data)) return;
  BatchOutcome outcome(problem, products, tally);
  outcome.is_fire = 1;
  for (const FireWindow::BurnedTile& tile : window.burned_tiles()) {
    const Box cells = land_tiling.cells_of(tile.place);
    CountTiles::Tile* earlier =
        products.layers.squares >= 0 ? &batch_counts_.around({cells.west, cells.north}) : nullptr;
    tile.for_each_burned([&](Cell cell) {
      outcome.add_one(0, cell, window.arrival(cell),
                      products.has_flames() ? window.flames(cell).mean_cm() : 0,
                      earlier != nullptr ? (*earlier)[cell]++ : 0);
    });
    const std::shared_ptr<const LandTile> land = land_.get(tile.place);
    for (int row = 0; row < land_tile_side; ++row)
      outcome.reached_edge |= (tile.rows[row] & land->on_edge[row]) != 0 ? 1 : 0;
    if (products.assets == nullptr) continue;
    for (const FeatureCell& asset : products.assets->cells_within(cells)) {
      if (window.has_burned(asset.cell)) outcome.assets_hit[asset.ignition] = 1;
    }
  }
  outcome.spot_fires[0] = count_spot_fires(tally, problem, ignition.number);
  if (options_.keep_arrivals) keep_arrivals(tally, problem, ignition);
  if (ignition.course) add_course(tally, ignition.number, *ignition.course);
  outcome.finish({&ignition, 1});
}

void FrontBurner::add_course(Tally& tally, std::int64_t fire, const FireCourse& course) const {
  static_assert(scar_tiling.side == land_tile_side);
  const std::span<const std::int64_t> cells = front_->daily_cells();
  const FireEnding ending = cells.back() >= course.max_cells                 ? FireEnding::size_limit
                            : course.is_held(cells.size() - 1, cells.back()) ? FireEnding::contained
                                                                             : course.ending;
  CourseRecord record{fire, course.zone, static_cast<std::int16_t>(course.start_day),
                      0,    0,           static_cast<std::int32_t>(ending)};
  for (std::size_t day = 0; day < cells.size(); ++day) {
    const Period& period = course.periods[day];
    if (period.end_s > period.begin_s) ++record.burn_days;
    record.burn_s += static_cast<std::int32_t>(std::lround(period.end_s - period.begin_s));
    if (options_.products.daily_areas)
      tally.areas.push_back({fire, std::llround(period.begin_s / units::day), cells[day]});
  }
  tally.courses.push_back(record);
  if (!options_.products.season_scars) return;
  for (const FireWindow::BurnedTile& tile : front_->window().burned_tiles())
    tally.scars.push_back({course.season, tile.place, tile.rows});
}

std::uint32_t FrontBurner::count_spot_fires(Tally& tally, const SpreadProblem& problem,
                                            std::int64_t fire) const {
  const FireWindow& window = front_->window();
  std::uint32_t spot_fires = 0;
  for (const PendingIgnition& ember : front_->embers()) {
    const bool has_caught = window.has_burned(ember.cell) && window.arrival(ember.cell) == ember.tick;
    if (has_caught) ++spot_fires;
    if (options_.products.ember_landings || (has_caught && options_.keep_arrivals))
      tally.embers.push_back(
          {fire, ember.from, ember.cell, problem.minutes_of(ember.launch), problem.minutes_of(ember.tick)});
  }
  return spot_fires;
}

void FrontBurner::keep_arrivals(Tally& tally, const SpreadProblem& problem, const Ignition& ignition) const {
  const FireWindow& window = front_->window();
  Box extent;
  for (const FireWindow::BurnedTile& tile : window.burned_tiles())
    tile.for_each_burned([&](Cell cell) { extent = hull(extent, Box::of(cell)); });
  Raster<float> minutes(extent, no_data_value);
  for (const FireWindow::BurnedTile& tile : window.burned_tiles())
    tile.for_each_burned([&](Cell cell) { minutes[cell] = problem.minutes_of(window.arrival(cell)); });
  tally.arrivals.push_back(problem.arrival_times(ignition, std::move(minutes)));
}

}  // namespace burnscape
