#include "solvers/level_set/level_set_engine.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "base/threads.hpp"
#include "solvers/level_set/level_set_front.hpp"
#include "solvers/spread/batch_outcome.hpp"

namespace burnscape {
namespace {

/// CellSpreads work out the ellipses of one weather, a tile at a time, as the front comes to them.
class CellSpreads {
 public:
  explicit CellSpreads(SpreadProblem steady) : problem_(std::move(steady)) {}

  const CellSpread& at(Cell cell) {
    if (last_ == nullptr || !last_->box().contains(cell)) last_ = &tile_at(tiling.tile_of(cell));
    return (*last_)[cell];
  }
  [[nodiscard]] std::size_t bytes() const {
    return tiles_.size() * tiling.cells_of(Cell{}).area() * sizeof(CellSpread);
  }

 private:
  static constexpr Tiling tiling{16};

  const Raster<CellSpread>& tile_at(Cell place) {
    const auto [entry, is_new] = tiles_.try_emplace({place.row, place.column}, tiling.cells_of(place));
    Raster<CellSpread>& tile = entry->second;
    const Grid& grid = problem_.landscape->grid();
    const Box cells = intersection(tile.box(), grid.box());
    if (!is_new || cells.empty()) return tile;
    problem_.for_each_head_fire(
        problem_.landscape->read(cells), cells, [&](const CellSite& site, const HeadFire& fire) {
          tile[site.cell] = {fire.burnable,
                             {fire, site.land.gradient, grid.cell_m / LevelSetFront::nodes_per_cell}};
        });
    return tile;
  }

  SpreadProblem problem_;
  std::map<std::pair<int, int>, Raster<CellSpread>> tiles_;
  const Raster<CellSpread>* last_ = nullptr;
};

/// Returns the minutes at which one fire reaches each cell.
Raster<float> burn_fire(const SpreadProblem& problem, const Ignition& ignition, const BurnOptions& options) {
  std::vector<std::size_t> waiting(ignition.cells.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::ranges::sort(waiting, std::greater<>(), [&](std::size_t cell) { return ignition.delay_s(cell); });
  const auto next_ignition_s = [&] { return waiting.empty() ? INFINITY : ignition.delay_s(waiting.back()); };

  std::unique_ptr<CellSpreads> spreads;
  LevelSetFront front([&](Cell cell) -> const CellSpread& { return spreads->at(cell); });
  for (const Period& period : problem.periods_to_end(ignition.number)) {
    spreads = std::make_unique<CellSpreads>(problem.under(period.weather));
    for (double now_s = period.begin_s;;
         now_s = front.step(now_s, std::min(period.end_s, next_ignition_s()))) {
      for (; next_ignition_s() <= now_s; waiting.pop_back())
        front.ignite(ignition.cells[waiting.back()], next_ignition_s());
      if (now_s >= period.end_s) break;
      options.heartbeat(0);
      // The field is held twice while it grows. Area grows as the square of time.
      const std::size_t bytes = (2 * front.bytes() + spreads->bytes()) * options.threads;
      if (bytes <= options.window_bytes) continue;
      const double growth = std::min(problem.duration_s / now_s, 10.0);
      throw OverBudget("a level-set fire on each thread",
                       static_cast<std::size_t>(static_cast<double>(bytes) * growth * growth));
    }
  }
  return tabulate_burned(front.minutes().box(), [&](Cell cell) { return front.minutes()[cell]; });
}

void add_fire(const SpreadProblem& problem, const Ignition& ignition, const BurnOptions& options,
              Tally& tally) {
  Raster<float> minutes = burn_fire(problem, ignition, options);
  const Raster<LandCell> land = problem.landscape->read(hull(minutes.box(), extent_of({ignition})).grown(1));
  const auto is_void = [&](int column, int row) { return land[{column, row}].ground == Ground::no_data; };
  if (std::ranges::all_of(ignition.cells, [&](Cell cell) { return is_void(cell.column, cell.row); })) return;
  BatchOutcome outcome(problem, options.products, tally);
  outcome.is_fire = 1;
  for_each_cell(minutes.box(), [&](Cell cell) {
    if (minutes[cell] == no_data_value) return;
    // No product of this engine reads the arrival's tick.
    outcome.add_one(0, cell, 0, 0, 0);
    const auto [column, row] = cell;
    if (is_void(column - 1, row) || is_void(column + 1, row) || is_void(column, row - 1) ||
        is_void(column, row + 1))
      outcome.reached_edge = 1;
  });
  outcome.finish({&ignition, 1});
  if (options.keep_arrivals) tally.arrivals.push_back({ignition.number, std::move(minutes)});
}

class LevelSetEngine final : public SpreadEngine {
 public:
  LevelSetEngine(SpreadProblems problems, BurnOptions options)
      : problems_(std::move(problems)), options_(std::move(options)) {}

  void burn(const NextBatch& next) override {
    on_threads(options_.threads, [&](int thread) {
      while (const std::optional<FireBatch> batch = next()) {
        const SpreadProblem problem = problems_.of(*batch);
        for (const Ignition& ignition : *batch) {
          add_fire(problem, ignition, options_, tallies_[thread]);
          options_.spill_if_full(tallies_[thread]);
        }
      }
    });
  }

  Tally take_tally() override {
    Tally sum;
    for (Tally& tally : tallies_) sum.add(std::exchange(tally, {}));
    return sum;
  }

 private:
  SpreadProblems problems_;
  BurnOptions options_;
  std::vector<Tally> tallies_ = std::vector<Tally>(options_.threads);
};

}  // namespace

std::unique_ptr<SpreadEngine> make_level_set_engine(const SpreadProblems& problems, BurnOptions options) {
  return std::make_unique<LevelSetEngine>(problems, std::move(options));
}

}  // namespace burnscape
