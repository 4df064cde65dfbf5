#include "solvers/spread/front_burner.hpp"

namespace burnscape {
namespace {

/// A fire that shares no links needs only those along its front, and this holds a front of 100 km at 30 m.
constexpr std::size_t lone_field_bytes = 64'000'000;
/// The window of a fire this large goes back to the system.
constexpr std::size_t kept_window_bytes = 32'000'000;

}  // namespace

void FrontBurner::begin_batch() {
  fires_done_ = 0;
  recorder_.begin_batch();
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
  const auto has_data = [&](Cell cell) {
    return front_->field().land_at(cell).at(cell).ground != Ground::no_data;
  };
  if (std::ranges::none_of(ignition.cells, has_data)) return;
  std::uint32_t on_edge = 0;
  for (const FireWindow::BurnedTile& tile : front_->window().burned_tiles()) {
    const std::shared_ptr<const LandTile> land = land_.get(tile.place);
    for (int row = 0; row < land_tile_side; ++row) on_edge |= tile.rows[row] & land->on_edge[row];
  }
  recorder_.add({ignition, front_->window(), front_->embers(), front_->daily_cells(), on_edge != 0}, problem,
                tally);
}

}  // namespace burnscape
