#include <gtest/gtest.h>

#include <random>

#include "plan/ignition_lattice.hpp"
#include "run/affected_fires.hpp"
#include "tests/support/fires.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

std::shared_ptr<ChangedGround> ground_changed_at(Box grid, const std::vector<Cell>& cells, int reach) {
  Raster<std::uint8_t> tiles(storage_tiling.tiles_over(grid));
  for (const Cell cell : cells) tiles[storage_tiling.tile_of(cell)] = 1;
  const auto changed_in = [cells](Box box) {
    return tabulate(box,
                    [&](Cell cell) { return static_cast<std::uint8_t>(std::ranges::count(cells, cell)); });
  };
  return std::make_shared<ChangedGround>(grid, tiles, changed_in, reach);
}

TEST(ChangedGround, IsTheSquareOfTheLongestLinkOrTheReachRoundEachChangedCell) {
  const Box grid{0, 0, 530, 300};
  const std::vector<Cell> changed{{0, 0}, {250, 255}, {256, 100}, {529, 280}};
  for (const int reach : {3, 40}) {
    const auto ground = ground_changed_at(grid, changed, reach);
    for_each_cell(grid, [&](Cell cell) {
      ScarRows rows{};
      rows[cell.row % scar_tiling.side] = 1U << cell.column % scar_tiling.side;
      ASSERT_EQ(ground->is_near(scar_tiling.tile_of(cell), rows), std::ranges::any_of(changed, [&](Cell one) {
                  return Box::of(one).grown(std::max(reach, 24)).contains(cell);
                }));
      ASSERT_EQ(ground->has_changed(cell), std::ranges::count(changed, cell) > 0);
    });
  }
}

/// Returns the footprints, embers and arrival times of some fires.
Tally burn_lattice(const SpreadProblem& problem, const IgnitionLattice& ignitions) {
  BurnOptions options{.keep_arrivals = true};
  options.products.min_footprint_cells = 0;
  options.products.ember_landings = true;
  Tally tally = burn_all(*make_cpu_engine(problem, options), ignitions);
  tally.sort_by_ignition();
  return tally;
}

/// Counts the fires by whether they are taken to be affected, and expects the others to be the same.
void expect_unaffected_fires_alike(const SpreadProblem& base, const SpreadProblem& other,
                                   std::shared_ptr<ChangedGround> changed, int every,
                                   std::map<bool, int>& fires) {
  const IgnitionLattice ignitions(base.landscape->grid().box(), IgnitionsEvery{every});
  const Tally before = burn_lattice(base, ignitions);
  const Tally after = burn_lattice(other, ignitions);
  AffectedFires affected(base, std::move(changed));
  const auto times_in = [](const Tally& tally, const Ignition& fire) {
    return std::ranges::lower_bound(tally.arrivals, fire.number, {}, &ArrivalTimes::ignition)
        ->minutes.values();
  };
  for (std::int64_t batch = 0; batch < ignitions.batch_count(); ++batch) {
    for (const Ignition& fire : ignitions.batch(batch)) {
      const bool is_affected = affected.contains(fire, records_of(before.footprints, fire.number),
                                                 records_of(before.embers, fire.number), base);
      ++fires[is_affected];
      ASSERT_TRUE(is_affected || std::ranges::equal(times_in(before, fire), times_in(after, fire)))
          << fire.number;
    }
  }
}

TEST(AffectedFires, EveryOtherFireHasTheSameArrivalTimesOnChangedGround) {
  std::mt19937 random(8);
  std::map<bool, int> fires;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    const auto land = synthetic::patchy_landscape({150, 130, 30, seed, 700});
    const Box grid = land->grid().box();
    std::vector<Cell> cells(12);
    for (Cell& cell : cells) cell = grid.cell_at(static_cast<std::int64_t>(random() % grid.area()));
    const Raster<LandCell> original = land->read(grid);
    // Cells turn to the fastest grass or to rock, in turn.
    const ComputedLandscape treated(land->grid(), [&](Cell cell) {
      LandCell here = original[cell];
      if (const auto place = std::ranges::find(cells, cell); place != cells.end())
        here.fuel = (place - cells.begin()) % 2 == 0 ? 109 : 99;
      return here;
    });
    const auto wind_from = static_cast<double>(random() % 360);
    const auto problem_on = [&](const LandscapeSource& ground) {
      SpreadProblem problem = dry_problem(ground, 5.0 * static_cast<double>(seed + 1), wind_from,
                                          units::hour / 2, CrownMethod::finney);
      problem.spotting = {seed % 3 == 1 ? 1U << 28 : 0};
      if (seed % 2 == 1) problem.accelerate();
      return seed % 5 == 4 ? with_turning_wind(problem, 3, 70) : problem;
    };
    expect_unaffected_fires_alike(problem_on(*land), problem_on(treated), ground_changed_at(grid, cells, 0),
                                  9, fires);
  }
  EXPECT_GT(fires[true], 500);
  EXPECT_GT(fires[false], 500);
}

// A young, slender fire burns only scattered cells, so its links cross ground that has no burned neighbour.
TEST(AffectedFires, ALongLinkOverUnburnedGroundCounts) {
  const Grid grid{.columns = 41, .rows = 41, .cell_m = 30};
  constexpr Cell middle{20, 20};
  const auto grass_with = [&](int fuel) {
    return ComputedLandscape(
        grid, [=](Cell cell) { return LandCell{Ground::mapped, cell == middle ? fuel : 109}; });
  };
  const auto grass = grass_with(109);
  const auto with_rock = grass_with(99);
  std::map<bool, int> fires;
  for (int wind_from = 5; wind_from < 360; wind_from += 23) {
    SCOPED_TRACE(wind_from);
    const double duration_s =
        duration_of_run(dry_problem(grass, 120, wind_from, 1), middle, 6 + wind_from % 9);
    const SpreadProblem open = dry_problem(grass, 120, wind_from, duration_s);
    const SpreadProblem barred = dry_problem(with_rock, 120, wind_from, duration_s);
    expect_unaffected_fires_alike(open, barred, ground_changed_at(grid.box(), {middle}, 0), 1, fires);
    expect_unaffected_fires_alike(barred, open, ground_changed_at(grid.box(), {middle}, 0), 1, fires);
  }
  EXPECT_GT(fires[false], 4 * fires[true]);
}

}  // namespace
}  // namespace burnscape::test
