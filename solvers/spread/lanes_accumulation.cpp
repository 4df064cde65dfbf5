#include "solvers/spread/lanes_accumulation.hpp"

#include "kernels/device/simd_target.hpp"
#include "solvers/spread/batch_outcome.hpp"

namespace burnscape {
namespace {

template <class Tick>
class LanesAccumulator : SettledBatch<Tick> {
 public:
  LanesAccumulator(const SettledBatch<Tick>& settled, Tally& tally)
      : SettledBatch<Tick>(settled), tally_(tally) {}

  void gather() {
    outcome_.is_fire = this->is_fire;
    if (options.keep_arrivals) keep_arrivals();
    if (problem.spots()) count_spot_fires();
    if (products_.assets != nullptr) find_assets_hit();
    if (products_.has_flames()) trace_flames();
    count_and_clear();
    outcome_.finish(batch);
  }

 private:
  using SettledBatch<Tick>::batch, SettledBatch<Tick>::problem, SettledBatch<Tick>::options,
      SettledBatch<Tick>::window, SettledBatch<Tick>::kernels;
  using Links = LinkTile<Tick>;

  [[nodiscard]] Box visited() const { return link_tiling.cells_of(window.visited_tiles()); }
  [[nodiscard]] float minutes_of(Tick left) const { return problem.minutes_of(at_ignition_ - left); }

  void keep_arrivals() {
    for (int lane = 0; lane < std::ssize(batch); ++lane) {
      if ((outcome_.is_fire >> lane & 1) == 0) continue;
      const auto minutes_at = [&](Cell cell) {
        const Tick left = window.lanes_at(cell)->left[lane];
        return left > 0 ? minutes_of(left) : no_data_value;
      };
      tally_.arrivals.push_back(problem.arrival_times(batch[lane], tabulate_burned(visited(), minutes_at)));
    }
  }

  void count_spot_fires() {
    const auto count = [&](int lane, Cell from, Ember ember, Tick left) {
      const bool has_caught = window.lanes_at(ember.landing)->left[lane] == left;
      if (has_caught) ++outcome_.spot_fires[lane];
      if (products_.ember_landings || (has_caught && options.keep_arrivals))
        tally_.embers.push_back(
            {batch[lane].number, from, ember.landing, minutes_of(left + ember.ticks), minutes_of(left)});
    };
    window.for_each_burned_row([&](Cell west_end, std::uint64_t burned, const Links& links) {
      window.for_each_ember(west_end, burned, links, kernels, this->ember_keys, count);
    });
  }

  void find_assets_hit() {
    for (const FeatureCell& asset : products_.assets->cells_within(visited())) {
      std::uint32_t fires = 0;
      for (int lane = 0; lane < batch_lanes; ++lane)
        fires |= window.lanes_at(asset.cell)->left[lane] != 0 ? 1U << lane : 0;
      if (fires != 0) outcome_.assets_hit[asset.ignition] |= fires;
    }
  }

  void trace_flames() {
    window.for_each_burned_row([&](Cell west_end, std::uint64_t burned, const Links& links) {
      kernels.trace(window.segment_at(west_end, links),
                    {window.flames_at(west_end), links.link_flames_cm.data()}, burned);
    });
  }

  /// Shows each burned cell of a row to `accumulate`, and clears its flames.
  void sum_row(Cell west_end, std::uint64_t burned, const Links& links) {
    for (; burned != 0; burned &= burned - 1) {
      const Cell cell{west_end.column + std::countr_zero(burned), west_end.row};
      const Lanes<Tick> lanes = *window.lanes_at(cell);
      Tick fires = 0;
      for (const Tick left : lanes.left) fires += left != 0 ? 1 : 0;
      FlameLanes<Tick> flames;
      if (products_.has_flames()) {
        flames = std::exchange(*window.flames_at(cell), {});
        settle_flames<Tick>(lanes, flames, links.head_flames_cm[Links::index_of(cell)]);
      }
      outcome_.add(CellBurn<Tick, batch_lanes>{cell, lanes.left, flames.longest.left, at_ignition_, fires});
    }
  }

  void count_and_clear() {
    LaneTotals totals;
    window.for_each_burned_row([&](Cell west_end, std::uint64_t burned, const Links& links) {
      outcome_.move_to(west_end);
      if (outcome_.wants_cells()) run_vectorised([&] { sum_row(west_end, burned, links); });
      kernels.count(window.lanes_at(west_end), burned, links.on_edge[west_end.row % link_tile_side],
                    outcome_.count_at(west_end), totals);
    });
    for (int lane = 0; lane < batch_lanes; ++lane) {
      outcome_.cells[lane] = totals.cells[lane];
      outcome_.reached_edge |= totals.reached_edge[lane] != 0 ? 1U << lane : 0;
    }
  }

  Tally& tally_;
  const Products& products_ = options.products;
  std::uint32_t at_ignition_ = problem.duration_ticks() + 1;
  BatchOutcome outcome_{problem, products_, tally_};
};

}  // namespace

template <class Tick>
void accumulate(const SettledBatch<Tick>& settled, Tally& tally) {
  LanesAccumulator<Tick>(settled, tally).gather();
}

template void accumulate(const SettledBatch<std::uint16_t>& settled, Tally& tally);
template void accumulate(const SettledBatch<std::uint32_t>& settled, Tally& tally);

}  // namespace burnscape
