#include <random>
#include <set>

#include <gtest/gtest.h>

#include "plan/allocation.hpp"
#include "plan/decomposition.hpp"
#include "plan/ignition_lattice.hpp"
#include "plan/ignition_list.hpp"
#include "plan/listed_fires.hpp"
#include "plan/memory_plan.hpp"
#include "plan/patch_layout.hpp"
#include "run/wind_phase.hpp"
#include "tests/support/replay.hpp"

namespace burnscape {
namespace {

/// Returns (ignition, column, row) for every ignited cell, and expects no batch to be too full or too wide.
std::multiset<std::tuple<std::int64_t, int, int>> ignited_by_batches(const IgnitionSource& source) {
  std::multiset<std::tuple<std::int64_t, int, int>> ignited;
  for (std::int64_t index = 0; index < source.batch_count(); ++index) {
    const FireBatch batch = source.batch(index);
    Box extent;
    for (const Ignition& ignition : batch) {
      extent = hull(extent, Box::of(ignition.origin()));
      for (const Cell cell : ignition.cells) ignited.emplace(ignition.number, cell.column, cell.row);
    }
    EXPECT_TRUE(!batch.empty() && batch.size() <= batch_lanes);
    EXPECT_LE(std::max(extent.width(), extent.height()), max_batch_span + 1);
  }
  return ignited;
}

TEST(IgnitionLattice, EveryNthCellStartsHalfASpacingFromTheEdge) {
  for (const int every : {1, 5, 16, 300}) {
    decltype(ignited_by_batches(IgnitionList({}))) expected;
    for (int row = every / 2; row < 515; row += every) {
      for (int column = every / 2; column < 502; column += every)
        expected.emplace(expected.size(), column, row);
    }
    EXPECT_TRUE(ignited_by_batches(IgnitionLattice({0, 0, 502, 515}, IgnitionsEvery{every})) == expected)
        << every;
  }
}

TEST(IgnitionLattice, GridTakesTheMiddlesOfEqualBlocks) {
  const IgnitionLattice lattice({0, 0, 10, 9}, IgnitionGrid{2, 3});
  const std::vector<FeatureCell> expected{{0, {2, 1}}, {1, {7, 1}}, {2, {2, 4}},
                                          {3, {7, 4}}, {4, {2, 7}}, {5, {7, 7}}};
  EXPECT_EQ(lattice.cells_within({0, 0, 10, 9}), expected);
}

TEST(IgnitionLattice, NumbersFiresPastTwoToThe31) {
  const IgnitionLattice lattice({0, 0, 150000, 100000}, IgnitionsEvery{1});
  EXPECT_EQ(lattice.batch(lattice.batch_count() - 1).back().number, 14'999'999'999);
}

TEST(IgnitionList, PutsEachIgnitionInOneCompactBatch) {
  std::mt19937 random(2);
  for (const int count : {1, 31, 33, 64, 1000}) {
    std::vector<FeatureCell> ignited;
    decltype(ignited_by_batches(IgnitionList({}))) expected;
    for (std::int64_t number = 0; number < count; ++number) {
      ignited.push_back({2 * number, {static_cast<int>(random() % 900), static_cast<int>(random() % 700)}});
      expected.emplace(2 * number, ignited.back().cell.column, ignited.back().cell.row);
    }
    EXPECT_TRUE(ignited_by_batches(IgnitionList(ignited)) == expected) << count;
  }
}

/// Simulates load balancing with these costs, and counts in `taken` how often each batch is burned. Returns
/// the simulated time.
double simulate(const std::vector<double>& costs, int ranks, std::vector<int>& taken) {
  const auto cost = [&](int /*rank*/, std::int64_t batch) {
    ++taken[batch];
    return costs[batch];
  };
  return test::Replay{std::ssize(costs), cost}.seconds_on(ranks);
}

TEST(LoadBalancer, AssignsEachBatchOnceAndEvensOutCostsThatDifferAThousandfold) {
  for (const int ranks : {1, 2, 7, 64}) {
    std::vector<double> costs(100000, 1e-5);
    std::fill(costs.begin() + 20000, costs.begin() + 50000, 1e-2);
    std::vector<int> taken(costs.size());
    const double elapsed = simulate(costs, ranks, taken);
    EXPECT_EQ(std::ranges::count(taken, 1), std::ssize(taken));
    EXPECT_GT(300.7 / ranks / elapsed, 0.8) << ranks << " ranks";
  }
}

TEST(LoadBalancer, KeepsRanksOfUnequalSpeedBusy) {
  // One rank in four has a device that is thirty times as fast.
  const auto speed = [](int rank) { return rank % 4 == 0 ? 30.0 : 1.0; };
  for (const int ranks : {4, 64}) {
    const test::Replay replay{400000, [&](int rank, std::int64_t batch) {
                                return (batch / 5000 % 3 == 0 ? 0.1 : 1e-4) / speed(rank);
                              }};
    EXPECT_GT(13526.5 / (ranks / 4.0 * 33) / replay.seconds_on(ranks), 0.85) << ranks << " ranks";
  }
}

TEST(LoadBalancer, IsNotMisledByBatchesThatStartWithNoLinks) {
  const test::Replay replay{
      1280, [](int rank, std::int64_t batch) { return batch % 640 == 0 ? 0.1 + 0.1 * rank : 0.01; }};
  EXPECT_GT(13.1 / 2 / replay.seconds_on(2), 0.95);
}

TEST(LoadBalancer, ResumesWithExactlyTheWorkLeft) {
  LoadBalancer first({{3, 10}, {20, 21}, {30, 42}}, 3);
  first.end_round(std::vector<RoundReport>{{2, 1}, {3, 1}, {0, 1}});
  std::vector<std::int64_t> left;
  for (const Range& run : LoadBalancer(first.work_left(), 5).work_left()) {
    for (std::int64_t task = run.begin; task < run.end; ++task) left.push_back(task);
  }
  EXPECT_EQ(left, (std::vector<std::int64_t>{5, 6, 7, 8, 9, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41}));
}

TEST(PassPlan, AnyGroupingOfPassesIntoStagesHoldsEachBatchOnce) {
  std::mt19937 random(5);
  for (const std::int64_t batches : {1, 63, 64, 1000, 9001}) {
    const PassPlan plan(batches, 7);
    const auto add = [&](Range stage, std::multiset<std::int64_t>& found) {
      for (std::int64_t task = 0; task < plan.tasks_in(stage); ++task) {
        if (const auto batch = plan.batch_at(stage, task)) found.insert(*batch);
      }
    };
    std::multiset<std::int64_t> by_stage;
    std::multiset<std::int64_t> by_pass;
    for (Range stage; stage.end < plan.passes();) {
      stage = {stage.end,
               std::min<std::int64_t>(stage.end + 1 + static_cast<int>(random() % 40), plan.passes())};
      add(stage, by_stage);
      for (std::int64_t pass = stage.begin; pass < stage.end; ++pass) add({pass, pass + 1}, by_pass);
      ASSERT_EQ(by_stage, by_pass);
    }
    EXPECT_EQ(std::ssize(by_stage), batches);
    EXPECT_EQ(std::ssize(std::set(by_stage.begin(), by_stage.end())), batches);
  }
}

TEST(PassPlan, EveryBatchIsAsLikelyToComeFirst) {
  std::vector<int> times(260);
  for (std::uint64_t seed = 0; seed < 8000; ++seed) {
    const PassPlan plan(std::ssize(times), seed);
    ASSERT_EQ(plan.passes(), 8);
    for (std::int64_t task = 0; task < plan.tasks_in({0, 1}); ++task) {
      if (const auto batch = plan.batch_at({0, 1}, task)) ++times[*batch];
    }
  }
  // Each count is binomial, with a mean of 1,000 and a standard deviation of 30.
  for (const int count : times) EXPECT_NEAR(count, 1000, 120);
}

TEST(PatchLayout, WeightsAddUpToOneAndLieWellWithinTheirPatches) {
  std::mt19937 random(3);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 200; ++trial) {
    const Box mesh{0, 0, 3 + below(120), 3 + below(60)};
    const int widest = 1 + below(70);
    const int margin = 4 + below(12);
    const PatchLayout layout(mesh, widest, margin);
    EXPECT_LE(layout.widest().width(), std::max(widest, 3 * margin));
    for_each_cell(mesh, [&](Cell column) {
      double sum = 0;
      for_each_cell(layout.patches_over(Box::of(column)), [&](Cell patch) {
        if (!layout.weighted_columns_of(patch).contains(column)) return;
        sum += layout.weight(patch, column);
        ASSERT_EQ(hull(layout.columns_of(patch), intersection(Box::of(column).grown(margin / 2), mesh)),
                  layout.columns_of(patch));
      });
      ASSERT_NEAR(sum, 1, 1e-12);
    });
  }
}

TEST(MemoryPlan, SharesFitTheBudgetAndTheAdvisedBudgetSuffices) {
  for (const std::size_t megabytes : {50, 200, 1000, 64000}) {
    const MemoryPlan plan(megabytes * 1'000'000, 3, 5'000'000);
    const std::size_t shared = plan.raster_cache() + plan.links() + plan.tallies() + plan.windows();
    EXPECT_EQ(plan.overhead() + shared, std::max(plan.budget(), plan.overhead()));
    const std::size_t advised = plan.budget_for(&MemoryPlan::windows, 777'000'000);
    EXPECT_GE(MemoryPlan(advised, 3, 5'000'000).windows(), 777'000'000);
    EXPECT_LT(MemoryPlan(advised - 10'000'000, 3, 5'000'000).windows(), 777'000'000);
  }
}

TEST(Allocation, IsTheSmallestThatMeetsTheDeadlineWithItsWait) {
  const auto estimate_s = [](int ranks) { return 100 + 36000.0 / ranks; };
  // Jobs of 10 to 12 ranks wait an hour in the queue, and jobs of over 64 ranks are rejected.
  const Queue queue{256, 86400, [](int ranks, double /*limit_s*/) {
                      return ranks > 64 ? std::nullopt
                                        : std::optional<double>(ranks >= 10 && ranks <= 12 ? 3600 : 0);
                    }};
  const auto choose = [&](double deadline_s) {
    return choose_allocation(queue, estimate_s, deadline_s).value_or(Allocation{0});
  };
  EXPECT_EQ(choose(1e5).size, 1);
  EXPECT_EQ(choose(6100).size, 8);
  EXPECT_EQ(choose(5000).size, 13);
  EXPECT_GE(choose(5000).limit_s, choose(5000).run_s);
  EXPECT_GT(choose(60).finish_s(), 60);
  EXPECT_NEAR(choose(60).size, 60, 4);
  EXPECT_FALSE(choose_allocation({256, 60, queue.wait_for}, estimate_s, 1e5));
}

TEST(LoadBalancer, CopesWithMoreRanksThanBatches) {
  std::vector<int> taken(3);
  EXPECT_DOUBLE_EQ(simulate({5, 5, 5}, 7, taken), 5);
  EXPECT_EQ(taken, std::vector<int>(3, 1));
}

TEST(WindLid, FollowsTheNearbyGroundAndChangesSlowly) {
  const Grid nation{17000, 1024, 270, {}, ""};
  Raster<ElevationRange> tiles(storage_tiling.tiles_over(nation.box()), {100, 300});
  tiles[{0, 0}].highest_m = 4000;
  const auto highest_at = [&](int west) {
    return ground_around(nation.part({west, 0, west + 185, 185}), nation, tiles).highest_m;
  };
  EXPECT_EQ(highest_at(400), 4000);
  EXPECT_EQ(highest_at(4000), 300);
  for (int west = 0; west < 4000; west += 150) EXPECT_LT(highest_at(west) - highest_at(west + 150), 210);
}

}  // namespace
}  // namespace burnscape
