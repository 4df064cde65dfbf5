#include <gtest/gtest.h>

#include <random>

#include "comm/collectives.hpp"
#include "kernels/device/simd_target.hpp"
#include "model/cell_index.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "run/fire_phase.hpp"
#include "solvers/reference/heap_engine.hpp"
#include "tests/support/fires.hpp"
#include "tests/support/thread_ranks.hpp"
#include "tools/synthetic/landscapes.hpp"

namespace burnscape::test {
namespace {

/// Calls `check` under each SIMD target.
void on_every_target(const std::function<void()>& check) {
  for (const std::string& target : simd_targets()) {
    SCOPED_TRACE(target);
    use_simd_target(target);
    check();
  }
  use_simd_target(simd_targets().front());
}

const Products with_flames{{.flames = 0, .count = 3}, {2, {100, 400}}};

TEST(FireEngine, EveryChoiceEqualsTheHeapOnRandomLandscapesAtEveryVectorWidth) {
  std::mt19937 random(3);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const auto landscape =
        synthetic::patchy_landscape({1 + below(160), 1 + below(160), 30, seed, 900, seed % 2 == 0});
    // Every third duration needs wide lanes.
    SpreadProblem problem =
        dry_problem(*landscape, below(70), below(360), seed % 3 == 0 ? 70000 : 600 + below(20000),
                    seed % 4 < 2 ? CrownMethod::finney : CrownMethod::none);
    problem.spotting = {seed % 4 == 1 ? 1U << 28 : 0};
    if (seed >= 7) problem.accelerate();
    const Box grid = landscape->grid().box();
    std::vector<FeatureCell> ignited(60);
    for (FeatureCell& one : ignited) one = {below(40), {below(grid.east), below(grid.south)}};
    const IgnitionList ignitions(ignited);
    const BurnOptions options{1 + below(3), true, seed % 5 == 4 ? Products{} : with_flames};
    const Tally expected = burn_all(*make_heap_engine(problem, options), ignitions);
    EXPECT_GT(burned_cells(expected), 100);
    on_every_target([&] {
      for (const EngineChoice choice : engine_choices)
        EXPECT_EQ(difference(burn_all(*make_cpu_engine(problem, options, choice), ignitions), expected, grid),
                  "")
            << "seed " << seed << ", choice " << static_cast<int>(choice);
    });
  }
}

TEST(FireEngine, CuttingSteadyWeatherIntoPeriodsChangesNothing) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const auto landscape = synthetic::patchy_landscape({120, 90, 30, seed, 600, true});
    const Box grid = landscape->grid().box();
    SpreadProblem steady = dry_problem(*landscape, 15.0 * static_cast<double>(seed + 1), 77, 3 * units::hour,
                                       CrownMethod::finney);
    steady.spotting = {seed % 2 == 1 ? 1U << 28 : 0};
    if (seed >= 2) steady.accelerate();
    const IgnitionLattice ignitions(grid, IgnitionsEvery{23});
    const BurnOptions options{1, true, with_flames};
    const Tally expected = burn_all(*make_heap_engine(steady, options), ignitions);
    for (const EngineChoice choice : {EngineChoice::shared_front, EngineChoice::lone_front})
      EXPECT_EQ(
          difference(burn_all(*make_cpu_engine(with_turning_wind(steady, 17, 0), options, choice), ignitions),
                     expected, grid),
          "")
          << seed;
  }
}

TEST(FireEngine, UnderATurningWindNeitherSharedLinksNorTheCacheNorTheVectorWidthChangesAFire) {
  const auto landscape = synthetic::patchy_landscape({160, 120, 30, 7, 600, true});
  const Box grid = landscape->grid().box();
  SpreadProblem problem =
      with_turning_wind(dry_problem(*landscape, 45, 10, 4 * units::hour, CrownMethod::finney), 7, 55);
  problem.spotting = {1U << 28};
  const IgnitionLattice ignitions(grid, IgnitionsEvery{37});
  const Tally expected =
      burn_all(*make_cpu_engine(problem, {1, true, with_flames}, EngineChoice::lone_front), ignitions);
  EXPECT_GT(burned_cells(expected), 10000);
  on_every_target([&] {
    for (const std::size_t cache_bytes : {4'000'000, 400'000'000}) {
      for (const EngineChoice choice : {EngineChoice::shared_front, EngineChoice::lone_front})
        EXPECT_EQ(difference(burn_all(*make_cpu_engine(problem, {2, true, with_flames, cache_bytes}, choice),
                                      ignitions),
                             expected, grid),
                  "")
            << cache_bytes;
    }
  });
}

TEST(FireEngine, SharedAndLoneLinksGiveTheSameProductsUnderWeatherThatTurnsStallsAndPauses) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    // The last landscape is long enough for a fire to outgrow its first window.
    const auto patchy = synthetic::patchy_landscape({130, 100, 30, seed, 600, true});
    const ComputedLandscape strip({900, 6, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 4}; });
    const LandscapeSource& landscape = *(seed == 7 ? &strip : patchy.get());
    const Box grid = landscape.grid().box();
    SpreadProblem problem = with_turning_wind(
        dry_problem(landscape, 8.0 * static_cast<double>(seed), 270, 5 * units::hour, CrownMethod::finney), 9,
        seed == 7 ? 1 : 50);
    std::vector<Period> periods = problem.periods_to_end(0);
    periods[0].begin_s = 100.0 * static_cast<double>(seed % 2);
    periods[3].weather.perturbation.dead_moisture_factor = 5;
    periods[5].end_s -= 700;
    periods[8].end_s -= 300.0 * static_cast<double>(seed % 3);
    problem.sources = std::make_shared<const FireSources>(FireSources{
        [&](int /*scenario*/) { return periods; }, problem.sources->wind, problem.sources->behavior});
    const CellIndex assets(IgnitionLattice(grid, IgnitionsEvery{5}).cells_within(grid));
    const BurnOptions options{.products = {{.weight = 0, .squares = 1, .flames = 3, .sources = 2, .count = 6},
                                           {2, {60, 300}},
                                           &assets,
                                           {50, 3000, 9001, 18000}}};
    const IgnitionLattice ignitions(grid, seed == 7 ? IgnitionGrid{20, 1} : IgnitionGrid{9, 7});
    const Tally expected = burn_all(*make_cpu_engine(problem, options, EngineChoice::lone_front), ignitions);
    EXPECT_GT(burned_cells(expected), 2000);
    on_every_target([&] {
      EXPECT_EQ(
          difference(burn_all(*make_cpu_engine(problem, options, EngineChoice::shared_front), ignitions),
                     expected, grid),
          "")
          << seed;
    });
  }
}

TEST(FireEngine, AFireThatDrawsItsWeatherIsTheHeapsFireInThatWeather) {
  const auto landscape = synthetic::patchy_landscape({120, 120, 30, 2});
  const SpreadProblem stated = dry_problem(*landscape, 25, 200, 3 * units::hour, CrownMethod::finney);
  SpreadProblem varied = stated;
  varied.vary = {0.3, 40, 0.2};
  const BurnOptions options{.keep_arrivals = true};
  const Tally all = burn_all(*make_cpu_engine(varied, options),
                             IgnitionList({{0, {60, 60}}, {1, {60, 60}}, {2, {60, 60}}}));
  EXPECT_NE(all.fires[0].cells, all.fires[1].cells);
  for (const ArrivalTimes& fire : all.arrivals) {
    Conditions drawn = stated.conditions;
    drawn.perturbation = draw_for_fire(*varied.vary, varied.seed, fire.ignition);
    EXPECT_TRUE(burn_all(*make_heap_engine(stated.under(drawn), options), IgnitionList({{0, Cell{60, 60}}}))
                    .arrivals.at(0)
                    .minutes == fire.minutes);
  }
}

TEST(FireEngine, ChoosesLanesOnlyForOverlappingFiresInSteadyWeather) {
  const auto batch_at = [](int every) {
    return IgnitionLattice({0, 0, 2000, 2000}, IgnitionsEvery{every}).batch(0);
  };
  EXPECT_EQ(choose_engine(batch_at(2), true, 4000), EngineChoice::lanes);
  EXPECT_EQ(choose_engine(batch_at(2), false, 4000), EngineChoice::shared_front);
  EXPECT_EQ(choose_engine(batch_at(200), true, 4000), EngineChoice::lone_front);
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
      EXPECT_EQ(difference(burn_all(*make_cpu_engine(problem, {}, EngineChoice::lanes), ignitions), expected,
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
  for (const EngineChoice choice : engine_choices)
    EXPECT_EQ(difference(burn_all(*make_cpu_engine(problem, {.threads = 2, .cache_bytes = 4 << 20}, choice),
                                  ignitions),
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
    Tally all = burn_all(*make_cpu_engine(problem, {3, false, {}, 8'000'000, window_bytes, 1'000'000, spill},
                                          EngineChoice::lanes),
                         ignitions);
    EXPECT_FALSE(spilled.fires.empty());
    all.add(std::move(spilled));
    all.sort_by_ignition();
    return all;
  };
  // Each refusal says what its fire needs, which a later fire may pass.
  int refusals = 0;
  for (std::size_t bytes = 200'000; refusals < 5; ++refusals) {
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
      burn_all(*make_cpu_engine(dry_problem(landscape, 0, 0, 4 * units::hour), {}), ignitions);
  ASSERT_EQ(tally.fires.size(), 4);
  EXPECT_EQ(tally.fires[0], (FireRecord{0, 0, {5, 5}, false}));
  EXPECT_EQ(tally.fires[1].ignition, 2);
  EXPECT_FALSE(tally.fires[1].reached_edge);
  EXPECT_TRUE(tally.fires[2].reached_edge);
  EXPECT_TRUE(tally.fires[3].reached_edge);
  EXPECT_EQ(burned_cells(burn_all(*make_cpu_engine(dry_problem(landscape, 0, 0, 1), {}), ignitions)), 3);
}

/// Against ticks 64 times finer.
double area_moved_by_rounding(const LandscapeSource& landscape, double wind_kmh, double duration_s,
                              int every) {
  SpreadProblem problem = dry_problem(landscape, wind_kmh, 250, duration_s);
  const IgnitionLattice ignitions(landscape.grid().box(), IgnitionsEvery{every});
  const Tally usual = burn_all(*make_cpu_engine(problem, {}), ignitions);
  problem.cell_per_tick_ms *= 64;
  const Tally fine = burn_all(*make_cpu_engine(problem, {}), ignitions);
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
