#include <gtest/gtest.h>

#include <random>

#include "comm/collectives.hpp"
#include "kernels/device/simd_target.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "run/fire_phase.hpp"
#include "solvers/reference/heap_engine.hpp"
#include "tests/support/fires.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

TEST(FireEngine, EqualsTheHeapOnRandomLandscapes) {
  std::mt19937 random(3);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const auto landscape =
        synthetic::patchy_landscape({1 + below(200), 1 + below(200), 30, seed, 900, seed % 2 == 0});
    // Every third duration needs wide lanes.
    SpreadProblem problem =
        dry_problem(*landscape, below(70), below(360), seed % 3 == 0 ? 70000 : 600 + below(20000),
                    seed % 4 == 0 ? CrownMethod::finney : CrownMethod::none);
    const Box grid = landscape->grid().box();
    std::vector<FeatureCell> ignited(90);
    for (FeatureCell& one : ignited) one = {below(60), {below(grid.east), below(grid.south)}};
    const IgnitionList ignitions(ignited);
    const BurnOptions options{.threads = 1 + below(3), .keep_arrivals = true};
    const Tally expected = burn_all(*make_heap_engine(problem, options), ignitions);
    EXPECT_GT(burned_cells(expected), 100);
    EXPECT_EQ(difference(burn_all(*make_cpu_lanes_engine(problem, options), ignitions), expected, grid), "")
        << "seed " << seed;
  }
}

TEST(FireEngine, EverySimdTargetEqualsTheHeapInBothLaneWidths) {
  const auto landscape = synthetic::patchy_landscape({150, 90, 30, 5, 500, true});
  const IgnitionLattice ignitions(landscape->grid().box(), IgnitionsEvery{14});
  // The longest duration that fits 16 bits, and the shortest that does not.
  for (const double duration_s : {65534, 65535}) {
    const SpreadProblem problem = dry_problem(*landscape, 6, 100, duration_s);
    ASSERT_EQ(problem.fits_narrow_lanes(), duration_s == 65534);
    const Tally expected = burn_all(*make_heap_engine(problem, {}), ignitions);
    for (const std::string& target : simd_targets()) {
      use_simd_target(target);
      EXPECT_EQ(difference(burn_all(*make_cpu_lanes_engine(problem, {}), ignitions), expected,
                           landscape->grid().box()),
                "")
          << target;
    }
  }
  use_simd_target(simd_targets().front());
}

TEST(FireEngine, NeitherACacheOfOneTileNorAGrowingWindowChangesAFire) {
  const auto landscape = synthetic::patchy_landscape({700, 200, 30, 6});
  const SpreadProblem problem = dry_problem(*landscape, 60, 275, 17 * units::hour);
  const IgnitionLattice ignitions(landscape->grid().box(), IgnitionsEvery{90});
  const Tally expected = burn_all(*make_heap_engine(problem, {}), ignitions);
  EXPECT_GT(std::ranges::max(expected.fires, {}, &FireRecord::cells).cells, 20000);
  EXPECT_EQ(
      difference(burn_all(*make_cpu_lanes_engine(problem, {.threads = 2, .cache_bytes = 1 << 20}), ignitions),
                 expected, landscape->grid().box()),
      "");
}

TEST(FireEngine, AnyMemoryThatHoldsOneFireGivesTheSameTally) {
  const auto landscape = synthetic::patchy_landscape({700, 300, 30, 8, 300, true});
  const Box grid = landscape->grid().box();
  const SpreadProblem problem = dry_problem(*landscape, 40, 250, 8 * units::hour);
  const IgnitionLattice ignitions(grid, IgnitionsEvery{35});
  const Tally expected = burn_all(*make_heap_engine(problem, {}), ignitions);
  const auto burn_in = [&](std::size_t window_bytes) {
    std::mutex mutex;
    Tally spilled;
    const auto spill = [&](const Tally& tally) {
      const std::scoped_lock lock(mutex);
      spilled.add(Tally(tally));
    };
    Tally all =
        burn_all(*make_cpu_lanes_engine(problem, {3, false, {}, 8'000'000, window_bytes, 1'000'000, spill}),
                 ignitions);
    EXPECT_FALSE(spilled.fires.empty());
    all.add(std::move(spilled));
    all.sort_by_ignition();
    return all;
  };
  // Each refusal says what its fire needs, which a later fire may pass.
  int refusals = 0;
  for (std::size_t bytes = 4'000'000; refusals < 5; ++refusals) {
    try {
      EXPECT_EQ(difference(burn_in(bytes), expected, grid), "") << bytes;
      break;
    } catch (const OverBudget& over) {
      EXPECT_GT(over.bytes_needed(), bytes);
      bytes = over.bytes_needed();
    }
  }
  EXPECT_GT(refusals, 0);
  EXPECT_LT(refusals, 4);
}

TEST(FireEngine, FollowsTheRulesOnIgnitionsAndEdges) {
  // Grass, with a lake at (5, 5) and no data from column 90.
  const ComputedLandscape landscape({100, 60, 30, {}, ""}, [](Cell cell) {
    return cell.column >= 90 ? LandCell{} : LandCell{Ground::mapped, cell == Cell{5, 5} ? 98 : 102};
  });
  const IgnitionList ignitions({{0, {5, 5}}, {1, {95, 30}}, {2, {40, 30}}, {3, {40, 1}}, {4, {88, 30}}});
  const Tally tally =
      burn_all(*make_cpu_lanes_engine(dry_problem(landscape, 0, 0, 4 * units::hour), {}), ignitions);
  ASSERT_EQ(tally.fires.size(), 4);
  EXPECT_EQ(tally.fires[0], (FireRecord{0, 0, {5, 5}, false}));
  EXPECT_EQ(tally.fires[1].ignition, 2);
  EXPECT_FALSE(tally.fires[1].reached_edge);
  EXPECT_TRUE(tally.fires[2].reached_edge);
  EXPECT_TRUE(tally.fires[3].reached_edge);
  EXPECT_EQ(burned_cells(burn_all(*make_cpu_lanes_engine(dry_problem(landscape, 0, 0, 1), {}), ignitions)),
            3);
}

/// Against ticks 64 times finer.
double area_moved_by_rounding(const LandscapeSource& landscape, double wind_kmh, double duration_s,
                              int every) {
  SpreadProblem problem = dry_problem(landscape, wind_kmh, 250, duration_s);
  const IgnitionLattice ignitions(landscape.grid().box(), IgnitionsEvery{every});
  const Tally usual = burn_all(*make_cpu_lanes_engine(problem, {}), ignitions);
  problem.cell_per_tick_ms *= 64;
  const Tally fine = burn_all(*make_cpu_lanes_engine(problem, {}), ignitions);
  EXPECT_TRUE(std::ranges::count(fine.fires, false, &FireRecord::reached_edge) > 0)
      << "every fire was cut short";
  return std::fabs(static_cast<double>(burned_cells(usual)) / static_cast<double>(burned_cells(fine)) - 1);
}

TEST(Ticks, RoundingMovesAreaByUnderHalfAPercent) {
  for (const double wind_kmh : {10, 30, 70}) {
    EXPECT_LT(area_moved_by_rounding(*synthetic::patchy_landscape({300, 300}), wind_kmh, 2 * units::hour, 25),
              0.005)
        << wind_kmh;
  }
}

TEST(Ticks, RoundingMovesAreaByUnderHalfAPercentInFiveDaysOnTenMetreCells) {
  const auto hills = synthetic::patchy_landscape({900, 900, 10, 2, 100});
  const Raster<LandCell> land = hills->read(hills->grid().box());
  // Litter, in which five days' fire stays on the map, and where some links take over 2^16 ticks.
  const ComputedLandscape litter(hills->grid(), [&](Cell cell) {
    LandCell here = land[cell];
    here.fuel = std::array{181, 182, 183, 184}[here.fuel % 4];
    return here;
  });
  EXPECT_LT(area_moved_by_rounding(litter, 12, 5 * units::day, 300), 0.005);
}

}  // namespace
}  // namespace burnscape::test
