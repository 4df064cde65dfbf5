#include "solvers/spread/period_accumulation.hpp"

#include <bit>

#include "solvers/spread/batch_outcome.hpp"

namespace burnscape {
namespace {

class PeriodAccumulator : GrownBatch {
 public:
  PeriodAccumulator(const GrownBatch& grown, Tally& tally) : GrownBatch(grown), tally_(tally) {}

  void gather() {
    Box extent;
    for (const GrowingFire& fire : fires) extent = hull(extent, extent_of(fire));
    Raster<std::uint32_t> lanes(extent);
    for (int lane = 0; lane < std::ssize(batch); ++lane) {
      const auto is_mapped = [&](Cell cell) {
        return land.get(land_tile_of(cell))->at(cell).ground != Ground::no_data;
      };
      if (std::ranges::none_of(batch[lane].cells, is_mapped)) continue;
      outcome_.is_fire |= 1U << lane;
      for (const BurnedCell& burned : fires[lane].burned) {
        const Cell cell = cell_of(burned);
        outcome_.add_one(lane, cell, burned.tick, burned.flame_cm,
                         products_.layers.squares >= 0 ? std::popcount(lanes[cell]) : 0);
        lanes[cell] |= 1U << lane;
      }
      if (options.keep_arrivals) keep_arrivals(lane);
      if (problem.spots()) count_spot_fires(lane);
    }
    for_each_cell(land_tiling.tiles_over(extent), [&](Cell tile) { find_edges(lanes, tile); });
    for (const FeatureCell& asset :
         products_.assets != nullptr ? products_.assets->cells_within(extent) : std::vector<FeatureCell>()) {
      if (lanes[asset.cell] != 0) outcome_.assets_hit[asset.ignition] |= lanes[asset.cell];
    }
    outcome_.finish(batch);
  }

 private:
  [[nodiscard]] Cell cell_of(const BurnedCell& cell) const {
    const auto width = static_cast<std::uint32_t>(window.width());
    return {window.west + static_cast<int>(cell.place % width),
            window.north + static_cast<int>(cell.place / width)};
  }

  [[nodiscard]] Box extent_of(const GrowingFire& fire) const {
    Box extent;
    for (const BurnedCell& cell : fire.burned) extent = hull(extent, Box::of(cell_of(cell)));
    return extent;
  }

  void keep_arrivals(int lane) {
    Raster<float> minutes(extent_of(fires[lane]), no_data_value);
    for (const BurnedCell& cell : fires[lane].burned) minutes[cell_of(cell)] = problem.minutes_of(cell.tick);
    tally_.arrivals.push_back(problem.arrival_times(batch[lane], std::move(minutes)));
  }

  void count_spot_fires(int lane) {
    std::vector<PendingIgnition>& embers = fires[lane].landed;
    const auto key_of = [&](const PendingIgnition& ember) {
      return std::pair(window.index_of(ember.cell), ember.tick);
    };
    std::ranges::sort(embers, {}, key_of);
    for (const BurnedCell& cell : fires[lane].burned) {
      for (const PendingIgnition& ember :
           std::ranges::equal_range(embers, std::pair(std::int64_t{cell.place}, cell.tick), {}, key_of)) {
        ++outcome_.spot_fires[lane];
        if (options.keep_arrivals)
          tally_.embers.push_back({batch[lane].number, ember.from, ember.cell,
                                   problem.minutes_of(ember.launch), problem.minutes_of(ember.tick)});
      }
    }
  }

  void find_edges(const Raster<std::uint32_t>& lanes, Cell tile) {
    std::shared_ptr<const LandTile> ground;
    for_each_cell(intersection(land_tiling.cells_of(tile), lanes.box()), [&](Cell cell) {
      if (lanes[cell] == 0) return;
      if (!ground) ground = land.get(tile);
      if ((ground->on_edge[cell.row % land_tile_side] >> (cell.column % land_tile_side) & 1) != 0)
        outcome_.reached_edge |= lanes[cell];
    });
  }

  Tally& tally_;
  const Products& products_ = options.products;
  BatchOutcome outcome_{problem, products_, tally_};
};

}  // namespace

void accumulate(const GrownBatch& grown, Tally& tally) { PeriodAccumulator(grown, tally).gather(); }

}  // namespace burnscape
